"""The best way to deal runs of pieces out to characters, both in order.

`runs` has the start and stop of each run, `table` each character's score for each run, and `skips`
the cost of leaving each piece out.
"""

import numpy as np

_MISSING_COST = 12.0  # For a character with no ink.


def best_path(runs: np.ndarray, table: np.ndarray, skips: np.ndarray) -> list[int | None]:
    """The Viterbi path: a run or none for each character."""
    starts, stops = runs.T
    gains = _gains(runs, table, skips)
    chosen: list[int | None] = []
    end = len(skips)
    for best, scores in zip(_forward(runs, gains, len(skips))[::-1], gains[::-1], strict=True):
        arrivals = best[starts] + scores
        run = int(np.where(stops <= end, arrivals, -np.inf).argmax())
        is_found = stops[run] <= end and arrivals[run] > best[end] - _MISSING_COST
        chosen.append(run if is_found else None)
        end = starts[run] if is_found else end
    return chosen[::-1]


def promise(runs: np.ndarray, table: np.ndarray, skips: np.ndarray) -> np.ndarray:
    """For each run, the score of the best path that takes it."""
    count, gains = len(skips), _gains(runs, table, skips)
    before = _forward(runs, gains, count)
    after = _forward(count - runs[:, ::-1], gains[::-1], count)[::-1, ::-1]
    return (before[:, runs[:, 0]] + gains + after[:, runs[:, 1]]).max(0)


def _gains(runs: np.ndarray, table: np.ndarray, skips: np.ndarray) -> np.ndarray:
    """What taking a run is worth, over leaving its pieces out."""
    return table + np.diff(np.append(0, skips.cumsum())[runs])[:, 0]


def _forward(runs: np.ndarray, gains: np.ndarray, count: int) -> np.ndarray:
    """[characters, count + 1]: the best that those before each can do with so many pieces."""
    best = np.zeros((len(gains), count + 1))
    for last, following, scores in zip(best, best[1:], gains, strict=False):
        ending = last - _MISSING_COST
        np.maximum.at(ending, runs[:, 1], last[runs[:, 0]] + scores)
        following[:] = np.maximum.accumulate(ending)
    return best
