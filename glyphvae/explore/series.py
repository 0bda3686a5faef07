"""Runs of new fonts: between two others (Figure 6), or drawn from the learned distribution."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from glyphvae.completion import pipeline, repertoire
from glyphvae.completion.controls import MOST_FONTS, require_within
from glyphvae.completion.design import Design
from glyphvae.completion.drawing import Drawer
from glyphvae.completion.generator import for_setting_fonts
from glyphvae.completion.outlining import traced
from glyphvae.fontfile import original
from glyphvae.fontfile.destination import check_writable, writing
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.naming import check_name
from glyphvae.fontfile.specimen import INK, PAPER
from glyphvae.model import generators, manifold
from glyphvae.sources import reading
from glyphvae.sources.source import Source

PICTURE = "overview.png"
_UNITS_PER_EM = 1000
_SAMPLE_TEXT = "Hamburgefonstiv RAG 123"
_SIZE, _LINE, _MARGIN = 72, 96, 40


@dataclass(frozen=True)
class Series:
    """Fonts in order, each with its own `save` and `specimen`."""

    fonts: list[Font]

    def save(self, folder: str | Path, suffix: str = ".ttf") -> None:
        """Writes 01.ttf and so on, and overview.png, to a new or empty folder."""
        check_writable(Path(folder), None, folder=True)
        with writing(Path(folder)) as draft:
            for number, font in enumerate(self.fonts, 1):
                font.save(draft / f"{number:02}{suffix}")
            self.picture().save(draft / PICTURE)

    def picture(self) -> Image.Image:
        return overview(font.tables() for font in self.fonts)


def overview(fonts: Iterable[TTFont]) -> Image.Image:
    """One line of text in each font, set from its file."""
    lines = []
    for tables in fonts:
        chars = original.characters(tables)
        can_set = chars.keys() >= set(_SAMPLE_TEXT)
        text = _SAMPLE_TEXT if can_set else "".join(chars).strip()[: len(_SAMPLE_TEXT)]
        lines.append((text, ImageFont.truetype(io.BytesIO(original.dump(tables)), _SIZE)))
    width = round(max(face.getlength(text) for text, face in lines))
    page = Image.new("RGB", (width + 2 * _MARGIN, _LINE * len(lines) + _MARGIN), PAPER)
    for row, (text, face) in enumerate(lines, 1):
        ImageDraw.Draw(page).text((_MARGIN, row * _LINE), text, INK, face, "ls")
    return page


def interpolate(
    first: str | Path,
    second: str | Path,
    steps: int = 5,
    *,
    texts: tuple[str | None, str | None] = (None, None),
    name: str = "Blend",
    model: str | Path | None = None,
) -> Series:
    """`steps` fonts from the style of `first` to that of `second`, both ends included.

    The two are anything that `complete` takes, and `texts` are what they say if they are pictures.
    """
    require_within("steps", steps, 2, MOST_FONTS)
    names = _numbered(name, steps)
    file = generators.inspect(model)
    start, end = (
        reading.read(Path(path), file.sight, text)
        for path, text in zip((first, second), texts, strict=True)
    )
    fonts = []
    for share, family in zip(np.linspace(0, 1, steps).tolist(), names, strict=True):
        fonts.append(pipeline.finish(file, start, Design(other=end, blend=share), family).font)
    return Series(fonts)


def sample(
    count: int = 8,
    seed: int = 0,
    *,
    spread: float = 0.8,
    name: str = "Sample",
    model: str | Path | None = None,
) -> Series:
    """New fonts. A seed's first fonts are the same whatever the count.

    A `spread` of 1 is that of the training fonts; less gives plainer and cleaner ones.
    """
    require_within("count", count, 1, MOST_FONTS)
    require_within("seed", seed, 0, 2**32 - 1)
    require_within("spread", spread, 0, 2)
    names = _numbered(f"{name} {seed}", count)
    file = generators.inspect(model)
    fitted, rng = manifold.read(file), np.random.default_rng(seed)

    generator = for_setting_fonts(file)
    blank = Source(Path(name), _UNITS_PER_EM, {}, family=name)
    scripts = set(repertoire.scripts_in(file.charset)[:1])
    wanted = repertoire.wanted(blank, Design(), file.charset, scripts)
    fonts = []
    for family in names:
        style = generator.style_at(fitted.draw_z(rng, spread), _UNITS_PER_EM)
        made = Drawer(generator, style).draw(wanted, {}, {})
        fonts.append(Font.new(traced(made, _UNITS_PER_EM), family, _UNITS_PER_EM))
    return Series(fonts)


def _numbered(name: str, count: int) -> list[str]:
    """Family names that differ, so that the fonts can be installed side by side."""
    return [check_name(f"{name} {number:02}") for number in range(1, count + 1)]
