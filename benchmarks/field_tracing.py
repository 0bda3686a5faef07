"""Traces real glyphs' distance fields, and compares the curves with the designer's.

python benchmarks/field_tracing.py FONT_DIR [--split=dev] [--fonts=8] [--noise=0.1]
"""

import argparse
import string
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pathops
from fontTools.misc.transform import Transform
from fontTools.pens.cu2quPen import Cu2QuPen
from held_out import held_out_fonts
from scipy import ndimage, spatial

from glyphvae.corpus import curves
from glyphvae.glyphs.glyph import MARGIN, Field, Metrics
from glyphvae.glyphs.shapes import merged, without_strays
from glyphvae.sources.fonts.faces import first_face
from glyphvae.tracing.trace import trace_each

CHARACTERS = string.ascii_letters + string.digits + "&?,"
SIZE, EM = 124, 1000
_FINER = 16  # Than training's edges, whose own error would be measured otherwise.
_STEP = 0.2  # Pixels between the points that are compared.


def real_paths(font: Path) -> list[pathops.Path]:
    face = first_face(font)
    paths = (face.path_of(char) for char in face.glyphs(CHARACTERS, 16))
    return [merged(without_strays(path.transform(EM, 0, 0, EM))) for path in paths]


def fields_of(paths: list[pathops.Path]) -> list[Field]:
    """As training paints them."""
    from glyphvae.training.restyling.edges import Edges
    from glyphvae.training.restyling.look import Look
    from glyphvae.training.restyling.painter import Painter

    each, zeros = [curves.segments_of(path) / EM for path in paths], np.zeros(len(paths))
    owners = np.repeat(np.arange(len(each)), [len(cubics) for cubics in each])
    edges = Edges.of(_FINER * np.concatenate(each), owners)
    edges = edges._replace(ends=edges.ends / _FINER)
    painted = Painter(SIZE, MARGIN).paint(np.random.default_rng(0), edges, zeros, Look(), zeros)
    boxes = [Metrics(*box).scaled(EM) for box in painted.metrics.tolist()]
    return list(map(Field, painted.field(), boxes))


def disturbed(field: Field, noise: float, rng: np.random.Generator) -> Field:
    """Blurred a little and made to waver by `noise` pixels, as a model's field might be."""
    waves = ndimage.gaussian_filter(rng.normal(size=field.values.shape), 3)
    values = ndimage.gaussian_filter(field.values, 0.5) + noise * waves / waves.std()
    return field._replace(values=values.astype(np.float32))


def _along(path: pathops.Path, to_pixels: Transform) -> np.ndarray:
    cubics = curves.segments_of(path.transform(*to_pixels))
    longest = 3 * np.linalg.norm(np.diff(cubics, axis=1), axis=2).max(axis=1)
    counts = np.ceil(longest / _STEP).astype(int) + 2
    t = np.concatenate([np.linspace(0, 1, count) for count in counts])[:, None]
    a, b, c, d = np.repeat(cubics, counts, axis=0).transpose(1, 0, 2)
    return (1 - t) ** 2 * ((1 - t) * a + 3 * t * b) + t**2 * (3 * (1 - t) * c + t * d)


def _distances(points: np.ndarray, line: np.ndarray) -> np.ndarray:
    """To the chords on either side of the nearest of `line`'s points."""
    nearest = spatial.KDTree(line).query(points)[1]
    offsets, found = (points - line[nearest]) @ [1, 1j], []
    for way in (-1, 1):
        chords = (line.take(nearest + way, axis=0, mode="clip") - line[nearest]) @ [1, 1j]
        chords = np.where((abs(chords) > 1e-9) & (abs(chords) < 2 * _STEP), chords, 1e-9)
        found.append(abs(offsets - (offsets / chords).real.clip(0, 1) * chords))
    return np.minimum(*found)


def misses(made: pathops.Path, real: pathops.Path, box: Metrics) -> np.ndarray:
    """In pixels, from points along each outline to the other."""
    if not len(made):
        return np.array([SIZE])
    ours, theirs = (_along(path, box.to_pixels((SIZE, SIZE))) for path in (made, real))
    return np.concatenate([_distances(ours, theirs), _distances(theirs, ours)])


def truetype_segments(path: pathops.Path) -> int:
    """The real fonts are TrueType, so cubics are counted as the quadratics that replace them."""
    path.draw(Cu2QuPen((quadratic := pathops.Path()).getPen(), 0.001 * EM))
    return len(curves.segments_of(quadratic))


def score(paths: list[pathops.Path], fields: list[Field]) -> np.ndarray:
    """A row a glyph: worst miss, share within a quarter pixel, three counts of segments, and ms."""
    start = time.process_time()
    outlines = trace_each(fields, EM)
    spent, rows = 1000 * (time.process_time() - start) / len(fields), []
    for real, field, (made, _) in zip(paths, fields, outlines, strict=True):
        miss = misses(made, real, field.metrics)
        counts = truetype_segments(real), truetype_segments(made), len(curves.segments_of(made))
        rows.append([miss.max(), np.mean(miss <= 0.25), *counts, spent])
    return np.array(rows)


def report(scores: dict[str, list[np.ndarray]]) -> None:
    columns = (
        "fonts, median, 95th, worst, glyphs within ¼, outline within ¼, segments, as cubics, ms"
    )
    print("|", columns.replace(",", " |"), "|\n|" + " --- |" * 9)
    for category, fonts in sorted(scores.items()):
        worst, within, *_, spent = np.concatenate(fonts).T
        ratios = np.median([font[:, 3:5].sum(axis=0) / font[:, 2].sum() for font in fonts], axis=0)
        cells = [f"{miss:.2f}" for miss in np.quantile(worst, [0.5, 0.95, 1])]
        cells += [f"{np.mean(worst <= 0.25):.1%}", f"{within.mean():.2%}"]
        cells += [*(f"{ratio:.2f}" for ratio in ratios), f"{np.median(spent):.1f}"]
        print(f"| {category} ({len(fonts)}) |", " | ".join(cells), "|")


def sample(folder: Path, split: str, most: int) -> dict[Path, str]:
    """Up to `most` fonts of each category, evenly spread."""
    fonts = defaultdict(list)
    for path, category in held_out_fonts(folder, split).items():
        fonts[category].append(path)
    return {
        paths[place]: category
        for category, paths in fonts.items()
        for place in np.linspace(0, len(paths) - 1, most).astype(int)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--fonts", type=int, default=8, help="of each category")
    parser.add_argument("--noise", type=float, default=0, help="in pixels")
    options = parser.parse_args()
    scores, rng = defaultdict(list), np.random.default_rng(0)
    for font, category in sample(options.folder, options.split, options.fonts).items():
        fields = fields_of(paths := real_paths(font))
        if options.noise:
            fields = [disturbed(field, options.noise, rng) for field in fields]
        scores[category].append(score(paths, fields))
        scores["all"].append(scores[category][-1])
    report(scores)


if __name__ == "__main__":
    main()
