import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import joblib
import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose
from tiny_models import SMALL, tiny_model, tiny_preset

from glyphvae import modelfile
from glyphvae.errors import InputError
from glyphvae.model import saving
from glyphvae.model.lanes import open_lanes
from glyphvae.presets import PRESETS
from glyphvae.run_settings import RunSettings
from glyphvae.training.batches import Batches
from glyphvae.training.cluster import Cluster
from glyphvae.training.optimizers import make_optimizer
from glyphvae.training.trainer import train

ROOT = Path(__file__).parents[2]


def flat(model):
    return np.hstack([array.ravel() for array in model.get_weights()])


def one_update(strategy, name, corpus, optimizer, lanes=1, **changes):
    cluster = Cluster(strategy)
    keras.utils.set_random_seed(0)
    with cluster.strategy.scope():
        model = tiny_model(name, corpus, **changes)
        model.compile(optimizer(model.preset))
        model.optimizer.build(model.trainable_weights)
    model.lanes, before = lanes, flat(model)
    batches = Batches(corpus, corpus.split("train"), model.preset, seed=0)
    terms = cluster.stepper(model, batches.dataset())()
    return flat(model) - before, float(terms["loss"])


@pytest.mark.parametrize(
    ("name", "fonts", "ways"),
    [("default", 4, [("mirrored", 1), ("single", 2)]), ("paper", 3, [("mirrored", 1)])],
)
def test_two_replicas_or_lanes_make_one_devices_clipped_update(name, fonts, ways, corpus):
    # Plain descent, because Adam's and Muon's first step would hide a wrongly scaled gradient.
    (one, loss), *shared = (
        one_update(
            strategy,
            name,
            corpus,
            lambda _: keras.optimizers.SGD(1.0),
            lanes,
            clip_norm=0.5,
            fonts_per_batch=fonts,
        )
        for strategy, lanes in [("single", 1), *ways]
    )
    assert np.linalg.norm(one) == pytest.approx(0.5, rel=1e-3)
    for two, shared_loss in shared:
        assert np.linalg.norm(one - two) < 0.005
        assert shared_loss == pytest.approx(loss, rel=1e-5)


def test_lanes_open_only_where_they_help_and_before_tensorflow_runs(monkeypatch):
    threads = Mock()
    monkeypatch.setattr(tf.config.threading, "set_intra_op_parallelism_threads", threads)
    for cores, name in (5, "default"), (24, "default"), (2, "paper"):
        monkeypatch.setattr(joblib, "cpu_count", Mock(return_value=cores))
        assert open_lanes(PRESETS[name]) == 1
    assert not threads.called
    assert open_lanes(PRESETS["default"].changed({"fonts_per_batch": 3})) == 1
    assert open_lanes(PRESETS["default"]) == 2
    threads.assert_called_once_with(1)
    threads.side_effect = RuntimeError
    assert open_lanes(PRESETS["default"]) == 1


def test_train_py_opens_its_lanes_in_time(corpus_folder, tmp_path):
    code = "import joblib, runpy; joblib.cpu_count = lambda: 2\n"
    code += "runpy.run_path('train.py', run_name='__main__')"
    command = [sys.executable, "-c", code, f"--data={corpus_folder}", f"--model_dir={tmp_path}"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as run:
        said = next((line for line in run.stderr if line.startswith("Training")), "")
        run.kill()
    assert "of 2 lane(s)" in said


def test_muon_keeps_two_replicas_alike():
    strategy = Cluster("mirrored").strategy
    with strategy.scope():
        layer, muon = keras.layers.Dense(8), make_optimizer(tiny_preset("default"))
        layer.build((None, 8))
        muon.build(layer.weights)
    before = layer.get_weights()
    gradients = [tf.ones(weight.shape) for weight in layer.weights]
    tf.function(lambda: strategy.run(lambda: muon.apply(gradients, layer.weights)))()
    for weight, start in zip(layer.weights, before, strict=True):
        first, second = (copy.numpy() for copy in strategy.experimental_local_results(weight.value))
        assert np.array_equal(first, second) and first.sum() < start.sum()


def test_glyphnet_trains_on_two_replicas(corpus):
    update, loss = one_update("mirrored", "glyphnet", corpus, make_optimizer)
    assert np.isfinite(update).all() and update.any() and loss > 0


def test_replicas_draw_different_noise_and_masks(corpus):
    strategy = Cluster("mirrored").strategy
    same_font = Batches(corpus, np.array([0]), tiny_preset("paper"), seed=0).dataset()
    batch = next(iter(strategy.experimental_distribute_dataset(same_font)))
    for name in ("noise", "ids"):
        first, second = strategy.experimental_local_results(batch[name])
        assert first.shape == second.shape and not np.array_equal(first, second)


def test_many_workers_need_tf_config(monkeypatch):
    monkeypatch.setenv("TF_CONFIG", "{}")
    with pytest.raises(InputError, match="TF_CONFIG"):
        Cluster("multi_worker")


def start_workers(arguments):
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        cluster = {"worker": [f"127.0.0.1:{server.getsockname()[1]}" for server in (a, b)]}
    return [
        subprocess.Popen(
            [sys.executable, "train.py", "--strategy=multi_worker", *arguments],
            env=os.environ | {"TF_CONFIG": json.dumps({"cluster": cluster, "task": task})},
            cwd=ROOT,
            stderr=subprocess.PIPE,
            text=True,
        )
        for task in ({"type": "worker", "index": index} for index in (0, 1))
    ]


def test_two_processes_one_killed_and_restarted_end_as_one_process_does(
    corpus, corpus_folder, tmp_path
):
    changes = {"optimizer": "adam", "learning_rate": 1e-4, "warmup_steps": 0, "cauchy_scale": 10}
    arguments = [f"--set={name}={value}" for name, value in (SMALL | changes).items()]
    arguments += [f"--data={corpus_folder}", f"--model_dir={tmp_path / 'two'}", "--preset=paper-fc"]
    arguments += ["--steps=40", "--validate_every=10", "--precision=float32"]
    started = workers = start_workers(arguments)
    try:
        deadline = time.monotonic() + 180
        while not (tmp_path / "two" / "model.keras").exists():
            assert time.monotonic() < deadline and workers[0].poll() is None
            time.sleep(0.01)
        workers[1].kill()
        assert "lost a worker" in workers[0].communicate(timeout=180)[1]
        started = started + (workers := start_workers(arguments))
        for worker in workers:
            assert "Resuming" in worker.communicate(timeout=180)[1] and worker.returncode == 0
    finally:
        for worker in started:
            worker.kill()
            worker.communicate()

    run = RunSettings(tmp_path / "one", steps=40, validate_every=10, precision="float32")
    train(corpus, tiny_preset("paper-fc", **changes), run)
    one, two = (modelfile.inspect(tmp_path / name) for name in ("one", "two"))
    assert one.record["step"] == two.record["step"] == 40
    assert_allclose(flat(saving.load(two)), flat(saving.load(one)), atol=2e-5)
