"""The training loop."""

import dataclasses
import hashlib
import json
import logging
import math
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock
import keras
import numpy as np
import tensorflow as tf
from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from glyphvae import modelfile
from glyphvae.corpus.corpus import Corpus
from glyphvae.corpus.neighbours import hard_subset
from glyphvae.errors import InputError
from glyphvae.model import saving
from glyphvae.model.font_model import FontModel
from glyphvae.model.tensors import Tensors
from glyphvae.presets import Preset
from glyphvae.run_settings import RunSettings
from glyphvae.training import devices
from glyphvae.training.batches import Batches
from glyphvae.training.checkpoints import Checkpoints
from glyphvae.training.muon import Muon
from glyphvae.training.progress import Progress
from glyphvae.training.validation import Validation

_CHECKPOINT_SECONDS = 45
_LOG_EVERY = 20
_TYPICAL_METRICS_FONTS = 5000
_log = logging.getLogger(__name__)


def train(corpus: Corpus, preset: Preset, run: RunSettings) -> Path:
    """Trains, or resumes the run in `run.model_dir`, and returns the path of the best model."""
    run.model_dir.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(run.model_dir / ".lock", blocking=False):
            Trainer(corpus, preset, run).train()
    except filelock.Timeout as error:
        raise InputError(f"{run.model_dir}: another run is training in this folder") from error
    return run.model_dir / modelfile.MODEL_FILE


def make_optimizer(preset: Preset) -> keras.Optimizer:
    decay = preset.weight_decay or None
    if preset.optimizer == "muon":
        optimizer = Muon(preset.learning_rate, weight_decay=decay)
    else:
        beta_1 = 0.5 if preset.architecture == "glyphnet" else 0.9
        optimizer = keras.optimizers.Adam(
            preset.learning_rate, beta_1, epsilon=1e-8, weight_decay=decay
        )
    optimizer.exclude_from_weight_decay(var_names=["bias", "scale", "embeddings"])
    return optimizer


def distributed_step(
    model: FontModel, strategy: tf.distribute.Strategy, dataset: tf.data.Dataset
) -> Callable[[], Tensors]:
    """A function that trains on the dataset's next batch, split among the replicas."""
    batches = iter(strategy.experimental_distribute_dataset(dataset))

    @tf.function
    def step() -> Tensors:
        shares = strategy.run(model.train_step, (next(batches),))
        return strategy.reduce("SUM", shares, axis=None)

    return step


class Trainer:
    def __init__(self, corpus: Corpus, preset: Preset, run: RunSettings) -> None:
        self.preset, self.run = preset, run
        train_rows, dev_rows = corpus.split("train"), corpus.split("dev")
        if not len(train_rows):
            raise InputError("the data has no font in its train split")
        if not len(dev_rows):
            _log.warning("The data has no dev split, so training fonts stand in for it.")
            dev_rows = train_rows
        self.checkpoints = Checkpoints(run.model_dir / "checkpoints")
        origin = _origin(corpus, run)
        start = None
        if checkpoint := self.checkpoints.latest():
            _require_same_run(checkpoint, preset, origin)
            self.progress = Progress(**checkpoint.record)
            _log.info("Resuming %s from step %d.", run.model_dir, self.progress.step)
        else:
            start = _first_weights(corpus, run)
            self.progress = Progress(origin, hard_subset(corpus, dev_rows).tolist())

        keras.utils.set_random_seed(run.seed)
        self.strategy = devices.make_strategy(run.strategy)
        with self.strategy.scope(), devices.precision(run.precision):
            self.model = saving.create(preset, corpus.charset)
            if start:
                saving.load_weights(self.model, start)
            else:
                stride = math.ceil(len(train_rows) / _TYPICAL_METRICS_FONTS)
                self.model.scaler.adapt(corpus.metrics[train_rows[::stride]])
            self.model.compile(make_optimizer(preset), auto_scale_loss=False)
            self.model.optimizer.build(self.model.trainable_weights)
            if checkpoint:
                saving.load_weights(self.model, checkpoint)
        # What is validated and saved is the model as users load it: float32, on one device.
        self.plain = saving.create(preset, corpus.charset)
        self.validation = Validation(self.plain, corpus, dev_rows, np.array(self.progress.hard_dev))
        self.batches = Batches(corpus, train_rows, preset, run.seed)
        self.board = tf.summary.create_file_writer(str(run.model_dir / "tensorboard"))
        _log.info(
            "Training %s (%.1f M parameters) on %d fonts, with %d replica(s).",
            preset.name,
            self.model.count_params() / 1e6,
            len(train_rows),
            self.strategy.num_replicas_in_sync,
        )

    def train(self) -> None:
        progress = self.progress
        if not progress.step:
            self._save_checkpoint()
        step = distributed_step(self.model, self.strategy, self.batches.dataset(progress.step))
        bar = tqdm(
            desc="Training",
            total=1.0,
            initial=self._share_done(),
            bar_format="{l_bar}{bar}| {elapsed}, {remaining} left{postfix}",
            smoothing=0.02,
            disable=None,
        )
        recent: dict[str, list[float]] = defaultdict(list)
        save_at, validated = time.monotonic() + _CHECKPOINT_SECONDS, True
        with bar, logging_redirect_tqdm(), _stop_requests() as stop:
            while not stop and self._share_done() < 1 and not self._out_of_patience():
                with self._timed():
                    for name, value in self._take(step).items():
                        recent[name].append(value)
                    if progress.step % _LOG_EVERY == 0:
                        bar.set_postfix(step=progress.step, loss=f"{np.mean(recent['loss']):.5g}")
                        self._write_scalars("train", {k: np.mean(v) for k, v in recent.items()})
                        recent.clear()
                if validated := progress.step % self.run.validate_every == 0:
                    with self._timed():
                        self._validate()
                if time.monotonic() > save_at:
                    save_at = self._save_checkpoint()
                bar.update(self._share_done() - bar.n)
            if not stop and not validated:
                self._write_scalars("train", {k: np.mean(v) for k, v in recent.items()})
                self._validate()
            self._save_checkpoint()
        self.board.close()
        if stop:
            _log.info("Saved step %d. Run the same command to resume.", progress.step)
            raise KeyboardInterrupt
        if self._out_of_patience():
            _log.info("Stopped early: no gain in %d validations.", self.run.patience)

    def _take(self, step: Callable[[], Tensors]) -> dict[str, float]:
        started = time.perf_counter()
        rate = self.progress.learning_rate(self.preset, self.run)
        self.model.optimizer.learning_rate = rate
        terms = {name: float(value) for name, value in step().items()}
        if not math.isfinite(terms["loss"]):
            raise self._diverged()
        self.progress.step += 1
        throughput = self.preset.fonts_per_batch / (time.perf_counter() - started)
        return terms | {"learning_rate": rate, "fonts_per_second": throughput}

    def _validate(self) -> None:
        progress = self.progress
        self.plain.set_weights(self._finite_weights())
        scores = self.validation.scores()
        self._write_scalars("dev", scores)
        with self.board.as_default(progress.step):
            tf.summary.image("dev/completions", self.validation.picture()[None])
        clock = {"step": progress.step, "seconds": progress.seconds}
        progress.history.append(clock | {"cpu_seconds": progress.cpu_seconds} | scores)
        figures = ", ".join(f"{name} {value:.1f}" for name, value in scores.items())
        _log.info("Step %d, dev: %s", progress.step, figures)
        if progress.validations_since_best() == 0:
            best = self.run.model_dir / modelfile.MODEL_FILE
            saving.save(self.plain, best, dataclasses.asdict(progress))

    def _save_checkpoint(self) -> float:
        """Returns when the next is due. A large model's come less often, to keep them cheap."""
        started = time.monotonic()
        self._finite_weights()
        self.checkpoints.save(self.model, self.progress.step, dataclasses.asdict(self.progress))
        return started + max(_CHECKPOINT_SECONDS, 30 * (time.monotonic() - started))

    def _finite_weights(self) -> list[np.ndarray]:
        weights = self.model.get_weights()
        if not all(np.isfinite(array).all() for array in weights):
            raise self._diverged()
        return weights

    def _diverged(self) -> InputError:
        return InputError(
            f"{self.run.model_dir}: training diverged at step {self.progress.step}; "
            "earlier checkpoints are intact, and a lower learning_rate may help"
        )

    def _write_scalars(self, group: str, values: dict[str, Any]) -> None:
        with self.board.as_default(self.progress.step):
            for name, value in values.items():
                tf.summary.scalar(f"{group}/{name}", value)

    def _share_done(self) -> float:
        return self.progress.share_done(self.preset, self.run)

    def _out_of_patience(self) -> bool:
        return self.progress.validations_since_best() >= self.run.patience

    @contextmanager
    def _timed(self) -> Iterator[None]:
        wall, cpu = time.monotonic(), time.process_time()
        yield
        self.progress.seconds += time.monotonic() - wall
        self.progress.cpu_seconds += time.process_time() - cpu


@contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """Collects SIGINT and SIGTERM, so that the loop can finish its step and save."""
    received: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _origin(corpus: Corpus, run: RunSettings) -> dict[str, Any]:
    """What, beside the preset, must stay the same for a run to be resumed."""
    listing = json.dumps([corpus.charset, [(f["file"], f["split"]) for f in corpus.fonts]])
    return {
        "data": hashlib.sha256(listing.encode()).hexdigest()[:16],
        "seed": run.seed,
        "start_from": run.start_from and run.start_from.name,
    }


def _require_same_run(start: modelfile.ModelFile, preset: Preset, origin: dict[str, Any]) -> None:
    before = dataclasses.asdict(start.preset) | start.record["origin"]
    for name, value in (dataclasses.asdict(preset) | origin).items():
        if before[name] != value:
            raise InputError(
                f"{start.path.parent.parent}: this run has {name} {before[name]}, not {value}; "
                "repeat its settings to resume it, or choose another --model_dir"
            )


def _first_weights(corpus: Corpus, run: RunSettings) -> modelfile.ModelFile | None:
    existing = run.model_dir / modelfile.MODEL_FILE
    if existing.exists():
        raise InputError(f"{existing}: exists, with no checkpoint; choose another --model_dir")
    if run.start_from is None:
        return None
    start = modelfile.inspect(run.start_from)
    start.require_charset(corpus.charset)
    return start
