"""The jobs that run a model as users do. None imports TensorFlow unless the model needs it."""

from pathlib import Path
from statistics import median

import numpy as np
from timing import seconds, serve

import glyphvae
from glyphvae.glyphs.charsets import CAPITALS, LATIN
from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.model import generators
from glyphvae.model.styles import Planned
from glyphvae.sources import reading


def complete_warm(folder: str, model: str, *sources: str) -> dict:
    def complete(source: str) -> None:
        glyphvae.complete(source, model=model or None).save(f"{folder}/warm.ttf")

    complete(sources[0])
    times = [seconds(lambda source=source: complete(source), 1, 0) for source in sources[1:]]
    return {"seconds": median(times), "slowest": max(times)}


def draw_capitals(folder: str) -> dict:
    font, generator = np.load(f"{folder}/font.npz"), generators.load(generators.inspect(folder))
    glyphs = zip(CAPITALS, font["rasters"][0], font["metrics"][0], strict=False)
    given = {char: Glyph(raster, Metrics(*box)) for char, raster, box in glyphs}

    def draw() -> list[np.ndarray]:
        style = generator.style_of(given)
        return [glyph.raster for _, glyph in generator.draw(style, generator.plan(style, CAPITALS))]

    np.save(f"{folder}/keras.npy", [draw()])
    return {"seconds": seconds(draw, 9)}


def draw_flow(folder: str) -> dict:
    """What `torch_jobs.draw_flow` draws, from the same glyphs and into the same boxes."""
    job, generator = np.load(f"{folder}/flow.npz"), generators.load(generators.inspect(folder))
    given = zip(str(job["given"]), job["rasters"], job["metrics"], strict=True)
    style = generator.style_of({char: Glyph(ink, Metrics(*box)) for char, ink, box in given})
    boxes = (Planned(Metrics(*box)) for box in job["boxes"] * style["unit"])
    plans = dict(zip(str(job["wanted"]), boxes, strict=True))

    def draw() -> list[np.ndarray]:
        # A copy, so that each time pays for the given glyphs' keys.
        fresh = style | {"tokens": style["tokens"].copy()}
        return [field.values for _, field in generator.draw(fresh, plans)]

    np.save(f"{folder}/ours.npy", draw())
    return {"seconds": seconds(draw, 3, 0)}


def draw_latin(model: str, source: str) -> dict:
    """The model's part of a cold font. Random weights draw noise, so nothing is traced."""
    file = generators.inspect(model)
    generator, given = generators.load(file), reading.read(Path(source), file.sight, None).glyphs
    style, wanted = generator.style_of(given), "".join(c for c in LATIN if c not in given)
    return {"glyphs": len(dict(generator.draw(style, generator.plan(style, wanted))))}


if __name__ == "__main__":
    serve(complete_warm, draw_capitals, draw_flow, draw_latin)
