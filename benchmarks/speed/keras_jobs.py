"""glyphvae's side of the benchmark. Each job runs in a process of its own."""

import dataclasses
import functools
import time
from pathlib import Path

import numpy as np
from timing import seconds, serve

import glyphvae
from glyphvae import modelfile
from glyphvae.corpus import loading
from glyphvae.glyphs.charsets import CAPITALS
from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.model import drawing, saving
from glyphvae.model.font_model import FontModel
from glyphvae.model.lanes import open_lanes
from glyphvae.presets import DEFAULT, PAPER, Preset
from glyphvae.training.batches import Batches
from glyphvae.training.optimizers import make_optimizer
from glyphvae.training.precision import precision

# glyphvae.model has started TensorFlow with the settings that users get.
import keras  # isort: skip
import tensorflow as tf  # isort: skip
from torch_weights import parameters  # isort: skip

_PRODUCTS = ("MatMul", "BatchMatMulV2", "Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter")
_UPDATES = ("Assign", "ResourceApply")
_TIMED_STEPS = 60


def write_paper(folder: str, data: str) -> dict:
    """An untrained `paper` model for both sides, a training batch, and a font to complete."""
    corpus = loading.load(Path(data))
    columns = [corpus.charset.index(char) for char in CAPITALS]
    rows = np.flatnonzero(corpus.present[:, columns].all(axis=1))[::100]
    arrays = ("rasters", "metrics", "present")
    capitals = {name: getattr(corpus, name)[rows[:, None], columns] for name in arrays}
    corpus = dataclasses.replace(corpus, charset=CAPITALS, **capitals)
    np.savez(f"{folder}/batch.npz", **Batches(corpus, np.arange(len(rows)), PAPER, 0)[0])
    given = {"rasters": corpus.ink([0], slice(8)), "metrics": corpus.metrics[:1, :8]}
    np.savez(f"{folder}/font.npz", **given, ids=np.arange(8)[None], wanted=np.arange(26)[None])
    keras.utils.set_random_seed(0)
    model = saving.create(PAPER, CAPITALS)
    saving.save(model, Path(folder) / modelfile.MODEL_FILE, {})
    for number, array in enumerate(parameters(model)):
        np.save(f"{folder}/parameter-{number:03}.npy", array)
    return {}


def draw_capitals(folder: str, model_path: str = "") -> dict:
    font, model = np.load(f"{folder}/font.npz"), saving.load(modelfile.inspect(model_path))
    glyphs = zip(CAPITALS, font["rasters"][0], font["metrics"][0], strict=False)
    given = {char: Glyph(raster, Metrics(*box)) for char, raster, box in glyphs}
    made, _ = drawing.draw(model, given, CAPITALS)
    np.save(f"{folder}/keras.npy", [[glyph.raster for glyph in made.values()]])
    return {"seconds": seconds(lambda: drawing.draw(model, given, CAPITALS), 9)}


def train_paper(folder: str) -> dict:
    batch, losses = dict(np.load(f"{folder}/batch.npz")), []
    with precision("auto", PAPER):
        model = saving.create(PAPER, CAPITALS)
    saving.load_weights(model, modelfile.inspect(folder))
    step = tf.function(_compiled(model, PAPER).train_step)
    return {
        "seconds": seconds(lambda: losses.append(float(step(batch)["loss"])), 2),
        "losses": losses,
    }


def train_default(data: str, dtype: str) -> dict:
    """The rate of a real run's matrix products and convolutions."""
    corpus = loading.load(Path(data))
    batches, lanes = Batches(corpus, corpus.split("train"), DEFAULT, 0), open_lanes(DEFAULT)
    with precision(dtype):
        model = _compiled(saving.load(modelfile.inspect()), DEFAULT)
    model.lanes = lanes
    step = tf.function(
        model.train_step, input_signature=[batches.signature(DEFAULT.fonts_per_batch)]
    )
    queue, laps, observed = iter(batches.dataset()), [], []
    for _ in range(2 * _TIMED_STEPS):
        started = time.perf_counter()
        batch = next(queue)
        fetched = time.perf_counter()
        float(step(batch)["loss"])
        laps.append((fetched - started, time.perf_counter() - started))
        observed.append(batch["ids"].shape[1])
    waited, taken = np.mean(laps[-_TIMED_STEPS:], axis=0)
    # The work is linear in the number of glyphs observed.
    ends = min(observed), max(observed)
    flops = np.interp(observed[-_TIMED_STEPS:], ends, [_step_flops(batches, n) for n in ends])
    return {
        "seconds": taken,
        "wait": waited / taken,
        "gflops": flops.mean() / taken / 1e9,
        "dtype": model.embedding.compute_dtype,
    }


def multiply(dtype: str) -> dict:
    """The rate of one large product, which every core shares."""
    square, product = tf.cast(tf.random.normal((2048, 2048)), dtype), tf.function(tf.matmul)
    return {"gflops": 2 * 2048**3 / seconds(lambda: product(square, square), 30) / 1e9}


def _step_flops(batches: Batches, observed: int) -> int:
    """Of the products that the updates depend on. A gradient tape also records unused ones."""
    from tensorflow.python.framework.ops import get_stats_for_node_def

    preset = DEFAULT.changed({"observed_counts": (observed,)})
    step = tf.function(_compiled(saving.create(preset, batches.corpus.charset), preset).train_step)
    graph = step.get_concrete_function(Batches(batches.corpus, batches.rows, preset, 0)[0]).graph
    pending = [op for op in graph.get_operations() if op.type.startswith(_UPDATES)]
    needed = set()
    while pending:
        if (op := pending.pop()) not in needed:
            needed.add(op)
            pending += [tensor.op for tensor in op.inputs]
    products = (op for op in needed if op.type in _PRODUCTS)
    return sum(get_stats_for_node_def(graph, op.node_def, "flops").value for op in products)


def _compiled(model: FontModel, preset: Preset) -> FontModel:
    model.compile(make_optimizer(preset), auto_scale_loss=False)
    model.optimizer.build(model.trainable_weights)
    return model


def complete_warm(folder: str, *sources: str) -> dict:
    glyphvae.complete(sources[0]).save(f"{folder}/warm.ttf")
    times = [
        seconds(lambda source=source: glyphvae.complete(source).save(f"{folder}/warm.ttf"), 1, 0)
        for source in sources[1:]
    ]
    return {"seconds": np.median(times), "slowest": max(times)}


def serve_batch(folder: str, size: str, exported: str = "") -> dict:
    """Every character of `size` fonts, from a SavedModel or else from the model as a graph."""
    font, file = np.load(f"{folder}/font.npz"), modelfile.inspect()

    def batched(array: np.ndarray) -> tf.Tensor:
        return tf.constant(np.repeat(array, int(size), axis=0))

    inputs = {name: batched(font[name]) for name in ("rasters", "metrics")}
    if exported:
        served = tf.saved_model.load(exported)
        inputs["characters"] = batched([list(CAPITALS[:8])])
        work = functools.partial(served.signatures["serving_default"], **inputs)
    else:
        model = saving.load(file)
        graph = tf.function(model, input_signature=[model.input_signature])
        inputs["ids"] = batched(np.int32([[file.charset.index(char) for char in CAPITALS[:8]]]))
        inputs["wanted"] = batched(np.int32([range(len(file.charset))]))
        work = functools.partial(graph, inputs)
    return {"seconds": seconds(work, max(2, 30 // int(size)))}


if __name__ == "__main__":
    serve(
        write_paper, draw_capitals, train_paper, train_default, multiply, complete_warm, serve_batch
    )
