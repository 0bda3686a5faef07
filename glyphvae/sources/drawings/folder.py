"""A folder with one picture or SVG a character, or with photos of lettering or a template."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from glyphvae import progress
from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import MAX_CHARACTERS
from glyphvae.glyphs.outline import Outline
from glyphvae.sources import placing
from glyphvae.sources.drawings.frames import without_frame
from glyphvae.sources.drawings.svg import read_svg
from glyphvae.sources.names import characters_named
from glyphvae.sources.pictures import decoding
from glyphvae.sources.pictures.ink import coverage, shrunk
from glyphvae.sources.pictures.kinds import MAX_PICTURES, read_pictures, shows_lettering
from glyphvae.sources.placing import UNITS_PER_EM, Drawing
from glyphvae.sources.source import Source

_LARGEST_SIDE = 2000
_SAME_SCALE = 0.15  # The most by which crops from one page differ from the usual proportions.
_SAME_BASELINE = 0.06  # In ems.
_LINE_HEIGHTS = 0.8, 2.0  # In ems. A canvas this tall in font units is taken to be in them.
_log = logging.getLogger(__name__)


class _Canvas(NamedTuple):
    """`height` is None if the drawing is cropped so closely that its canvas says nothing."""

    drawing: Drawing
    height: float | None
    states_baseline: bool = False


def read_folder(folder: Path) -> Source:
    named = _named_pictures(folder)
    if photos := _photos_of_lettering(named):
        source = read_pictures(photos, [None] * len(photos))
        return replace(source, path=folder, others=tuple(photos), family=placing.family_of(folder))
    # SVGs and pictures have units of their own, so each kind is placed by itself.
    kinds: dict[bool, dict[str, _Canvas]] = {}
    for char, path in progress.counted(_drawing_files(folder, named).items()):
        is_vector = path.suffix.lower() == ".svg"
        canvas = _read_vector(path, char) if is_vector else _read_bitmap(path)
        if canvas is None:
            raise InputError(f"{path}: the picture is blank")
        kinds.setdefault(is_vector, {})[char] = canvas
    if not kinds:
        raise InputError(
            f"{folder}: no picture here is named for a character, as A.png or b.svg is"
        )
    own = {char: drawing for kind in kinds.values() for char, drawing in _placed(kind).items()}
    return placing.source_of(folder, own)


def _named_pictures(folder: Path) -> dict[Path, str | None]:
    paths = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in {".svg", *decoding.SUFFIXES}
        and (not path.name.startswith(".") or path.stem == ".")
    ]
    return dict(zip(paths, characters_named([path.stem for path in paths]), strict=True))


def _photos_of_lettering(named: Mapping[Path, str | None]) -> list[Path]:
    """If the folder holds words or a template. `1.jpg` is then a page, and not a digit."""
    paths = [path for path, char in named.items() if char] or list(named)
    # Among many drawings only the first is looked at, which tells a long scan from an alphabet.
    photos = [
        path
        for path in paths[: MAX_PICTURES if len(paths) <= MAX_PICTURES else 1]
        if shows_lettering(path)
    ]
    if not photos:
        return []
    if len(photos) < len(paths) <= MAX_PICTURES:
        other = next(path for path in paths if path not in photos)
        raise InputError(
            f"{photos[0]}: shows words or a template, and {other.name} does not; "
            "a folder holds either such photos or one picture a character"
        )
    return list(named)


def _drawing_files(folder: Path, named: Mapping[Path, str | None]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path, char in named.items():
        if char is None:
            _log.warning("Passed over %s: its name is not a character's", path)
        elif char in files:
            raise InputError(f"{path}: {files[char].name} is {char!r} too; remove or rename one")
        else:
            files[char] = path
    if len(files) > MAX_CHARACTERS:
        raise InputError(f"{folder}: more than the limit of {MAX_CHARACTERS} drawings")
    return files


def _read_vector(path: Path, char: str) -> _Canvas | None:
    sheet = read_svg(path, char)
    if not (drawing := sheet.drawing):
        return None
    box = drawing.metrics
    height = sheet.height if sheet.states_baseline or box.height < 0.97 * sheet.height else None
    # An SVG written here is titled so, and ends at its advance unless its ink reaches further.
    is_ours = sheet.states_baseline and sheet.title.endswith(f": {char}")
    if is_ours and isinstance(drawing, Outline) and sheet.right > max(box.right + 0.99, 0):
        drawing = Outline(drawing.path, sheet.right)
    return _Canvas(drawing, height, sheet.states_baseline)


def _read_bitmap(path: Path) -> _Canvas | None:
    picture = without_frame(shrunk(decoding.decode(path), _LARGEST_SIDE))
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    darkest, lightest, _, lightest_at = cv2.minMaxLoc(grey)
    dark = grey < ((darkest + lightest) / 2 if lightest - darkest > 60 else 100)
    sides = [dark[0], dark[-1], dark[:, 0], dark[:, -1]]
    # Dark that reaches every side is ink, cropped closely, unless it surrounds something light.
    surrounds = all(side.all() for side in sides) and not dark.all()
    pad = max(grey.shape) // 4 + 2 if all(map(np.any, sides)) and not surrounds else 0
    paper = [255] * 3 if dark.all() else picture[lightest_at[::-1]].tolist()
    ink = coverage(
        cv2.copyMakeBorder(picture, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=paper)
    )
    glyph = placing.from_ink(placing.without_specks(ink))
    return _Canvas(glyph, None if pad else len(picture)) if glyph else None


def _placed(canvases: dict[str, _Canvas]) -> dict[str, Drawing]:
    """Keeps the letters' relative sizes and heights as far as the canvases show them."""
    boxes = {char: canvas.drawing.metrics for char, canvas in canvases.items()}
    heights = [(char, box.height) for char, box in boxes.items()]
    em = placing.em_size(heights)
    sizes = {canvas.height for canvas in canvases.values()}
    if all(canvas.states_baseline for canvas in canvases.values()):
        line = max(filter(None, sizes)) / UNITS_PER_EM
        em = UNITS_PER_EM if _LINE_HEIGHTS[0] <= line <= _LINE_HEIGHTS[1] else em
        return {char: placing.placed(c.drawing, em, 0) for char, c in canvases.items()}
    is_common = len(sizes) == 1 and None not in sizes
    ratios = [placing.em_size([pair]) / em for pair in heights if placing.sits_on_baseline(pair[0])]
    one_scale = bool(ratios) and np.abs(np.log(ratios)).max() < _SAME_SCALE

    under = {char: placing.baseline_under(char, box.bottom, em) for char, box in boxes.items()}
    sitting = [under[char] for char in under if placing.sits_on_baseline(char)]
    baseline: float | None = None
    if (
        is_common
        and sitting
        and np.abs(np.subtract(list(under.values()), np.median(sitting))).mean()
        < _SAME_BASELINE * em
    ):
        baseline = float(np.median(sitting))
    elif not is_common and not one_scale:
        return {char: placing.placed_alone(char, c.drawing) for char, c in canvases.items()}
    return {
        char: placing.placed(canvas.drawing, em, under[char] if baseline is None else baseline)
        for char, canvas in canvases.items()
    }
