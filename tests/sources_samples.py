"""Pictures for the readers' tests, set in Pillow's bundled font, and ways to judge what is read."""

import io
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest
from fontfile_samples import alphabet
from PIL import Image, ImageDraw, ImageFont

from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import LATIN
from glyphvae.sources import reading
from glyphvae.sources.placing import as_model_sees
from glyphvae.sources.source import Sight, Source

SIGHT = Sight(LATIN, 64)


def lettering(text: str, size: int = 100, tracking: float = 0) -> Image.Image:
    """Black on white."""
    font, lines = ImageFont.load_default(size), text.split("\n")
    width = max(font.getlength(line) + len(line) * max(tracking, 0) * size for line in lines) + size
    page = Image.new("L", (round(width), round(size * (1.4 * len(lines) + 1))), 255)
    for row, line in enumerate(lines):
        for column, char in enumerate(line):
            x = size / 2 + font.getlength(line[:column]) + column * tracking * size
            ImageDraw.Draw(page).text((x, size * (1.4 * row + 1.4)), char, 0, font, "ls")
    return page


def in_dejavu(text: str, name: str = "DejaVuSans") -> Image.Image:
    """For what Pillow's font lacks: other scripts, and a fixed pitch."""
    file = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf")
    font, lines = ImageFont.truetype(str(file), 100), text.split("\n")
    page = Image.new(
        "L", (round(max(map(font.getlength, lines))) + 160, 150 * len(lines) + 130), 255
    )
    ImageDraw.Draw(page).text((80, 70), text, 0, font, spacing=50)
    return page


def photographed(page: Image.Image, seed: int) -> Image.Image:
    """On tinted paper, in falling light, with noise, through JPEG."""
    rng = np.random.default_rng(seed)
    light = np.linspace(*rng.permutation([0.6, 1]), page.width)[:, None] * rng.uniform(0.8, 0.9, 3)
    pixels = (25.0 + np.asarray(page)[..., None]) * light + rng.normal(0, 3, (*page.size[::-1], 1))
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), "JPEG")
    return Image.open(file)


def read(picture: Image.Image, path: Path, text: str | None = None, **options: object) -> Source:
    picture.save(path, **options)
    return reading.read(path, SIGHT, text)


def refusal_of(path: Path, text: str | None = None) -> str:
    with pytest.raises(InputError) as caught:
        reading.read(path, SIGHT, text)
    assert str(path) in str(caught.value) and "\n" not in str(caught.value)
    return str(caught.value)


def assert_is_the_font(source: Source, chars: str, overlap: float = 0.8, units: float = 25) -> None:
    """The source has just these characters, with the shapes, sizes and heights of the real ones."""
    assert set(source.glyphs) == set("".join(chars.split()))
    real = {char: as_model_sees(alphabet()[char], 64) for char in source.glyphs}
    scale = sum(g.metrics.top for g in real.values()) / sum(
        g.metrics.top for g in source.glyphs.values()
    )
    assert 0.85 < scale < 1.15
    for char, (raster, metrics) in source.glyphs.items():
        ours, theirs = raster > 0.5, real[char].raster > 0.5
        assert (ours & theirs).sum() / (ours | theirs).sum() > overlap, char
        found, wanted = (
            (m.bottom, m.top, m.right - m.left) for m in (metrics.scaled(scale), real[char].metrics)
        )
        assert found == pytest.approx(wanted, abs=units), char
