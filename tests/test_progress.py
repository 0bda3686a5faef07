import pytest

from glyphvae import progress


def test_stages_share_their_task_and_tasks_share_the_whole():
    seen = []
    with progress.watched(lambda stage, done: seen.append((stage, done))):
        for _ in progress.counted("ab", "Styles"):
            progress.begin("Drawing", 0, 0.5)
            assert list(progress.counted(iter("xy"))) == ["x", "y"]
            progress.begin("Building", 0.5, 1)
    assert [done for stage, done in seen if stage == "Building"] == [0.25, 0.75]
    assert [done for stage, done in seen if stage == "Drawing"] == [0, 0, 0.125, 0.5, 0.5, 0.625]


def test_a_watcher_ends_the_work_by_raising_and_is_then_forgotten():
    def watcher(stage, done):
        if done >= 0.5:
            raise TimeoutError

    made = []
    with pytest.raises(TimeoutError), progress.watched(watcher):
        made.extend(progress.counted(range(4)))
    assert made == [0, 1] and list(progress.counted(range(4))) == [0, 1, 2, 3]
