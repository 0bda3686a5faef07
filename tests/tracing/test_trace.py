import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pathops
import pytest
from fontTools.pens.basePen import decomposeQuadraticSegment
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.recordingPen import DecomposingRecordingPen, RecordingPen
from fontTools.ttLib import TTFont
from PIL import ImageFont
from scipy import ndimage

from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.sources.fonts.faces import first_face
from glyphvae.tracing.sharpen import estimate_blur
from glyphvae.tracing.trace import trace

BOX = Metrics(0, 0, 600, 600, 700)
PIXEL = 10  # Font units, in BOX.
FINE = 12
# The font coordinates of a fine grid over BOX's raster.
SIZE = 64
X, Y = np.meshgrid(*[((np.arange(SIZE * FINE) + 0.5) / FINE - 2) * PIXEL] * 2)
Y = 600 - Y
RADIUS = np.hypot(X - 300, Y - 300)
BLURS = [0, 0.5, 0.8]


def rectangle(left: float, bottom: float, right: float, top: float) -> np.ndarray:
    return (left < X) & (right > X) & (bottom < Y) & (top > Y)


def coverage(ink: np.ndarray, blur: float = 0) -> np.ndarray:
    raster = ink.reshape(SIZE, FINE, SIZE, FINE).mean((1, 3), dtype=np.float32)
    return ndimage.gaussian_filter(raster, blur, mode="constant")


def traced(ink: np.ndarray, blur: float = 0) -> pathops.Path:
    return trace(Glyph(coverage(ink, blur), BOX), 1000).path


def segments(contour: pathops.Path) -> Iterator[list[complex]]:
    """Each line's two points or cubic's four, the closing line included."""
    (_, (start,)), *rest = contour
    first = current = complex(*start)
    for _, points in rest:
        segment = [current, *([complex(*point) for point in points] or [first])]
        if len(set(segment)) > 1:
            yield segment
        current = segment[-1]


def on_curve(path: pathops.Path) -> np.ndarray:
    return np.array([segment[0] for contour in path.contours for segment in segments(contour)])


def sharpest_join(contour: pathops.Path) -> float:
    parts = list(segments(contour))
    turns = [
        (b[1] - b[0]) / (a[-1] - a[-2]) for a, b in zip(parts, parts[1:] + parts[:1], strict=True)
    ]
    return np.abs(np.angle(turns, deg=True)).max()


def has_points_near(path: pathops.Path, wanted: list[complex], units: float) -> bool:
    return np.abs(on_curve(path)[:, None] - wanted).min(0).max() < units


def truetype_segments(pen: RecordingPen) -> int:
    return sum(len(decomposeQuadraticSegment(p)) if op == "qCurveTo" else 1 for op, p in pen.value)


@pytest.mark.parametrize("level", [0, 0.2, np.nan])
def test_a_raster_without_ink_gives_an_empty_path(level: float) -> None:
    outline = trace(Glyph(np.full((SIZE, SIZE), level, np.float32), BOX), 1000)
    assert len(outline.path) == 0
    assert outline.advance == BOX.advance


def test_a_box_without_area_gives_an_empty_path() -> None:
    glyph = Glyph(np.ones((SIZE, SIZE), np.float32), Metrics(5, 5, 5, 5, 100))
    assert len(trace(glyph, 1000).path) == 0


@pytest.mark.parametrize("blur", [0.5, 0.6, 0.7, 0.8])
def test_blur_is_read_from_the_edges(blur: float) -> None:
    assert estimate_blur(coverage(RADIUS < 300, blur)) == pytest.approx(blur, abs=0.1)


@pytest.mark.parametrize("blur", BLURS)
def test_an_ell_is_six_exactly_level_or_upright_lines(blur: float) -> None:
    path = traced(rectangle(0, 0, 113, 600) | rectangle(0, 0, 600, 87), blur)
    lines = list(segments(path))
    assert [len(line) for line in lines] == [2] * 6
    assert all(a.real == b.real or a.imag == b.imag for a, b in lines)
    assert has_points_near(path, [0, 600, 600 + 87j, 113 + 87j, 113 + 600j, 600j], 1.5)


@pytest.mark.parametrize("miss", [-4, 4])
def test_edges_a_fraction_of_a_pixel_from_the_box_land_on_it(miss: float) -> None:
    path = traced(rectangle(miss, miss, 600 - miss, 600 - miss), 0.7)
    assert path.bounds == pytest.approx(BOX[:4], abs=1e-3)


@pytest.mark.parametrize("blur", BLURS)
def test_an_italic_stem_keeps_its_slant_and_its_four_corners(blur: float) -> None:
    path = traced((abs(X - 300 - 0.2 * (Y - 300)) < 50) & rectangle(0, 0, 600, 600), blur)
    assert len(on_curve(path)) == 4
    assert has_points_near(path, [190, 290, 410 + 600j, 310 + 600j], 2)


@pytest.mark.parametrize("blur", BLURS)
def test_a_ring_is_eight_smooth_curves_between_its_extrema(blur: float) -> None:
    path = traced((RADIUS < 300) & (RADIUS > 215), blur)
    outer, inner = sorted(path.contours, key=lambda contour: -contour.area)
    assert (outer.clockwise, inner.clockwise) == (False, True)
    for contour, radius in ((outer, 300), (inner, 215)):
        assert [len(segment) for segment in segments(contour)] == [4] * 4
        assert has_points_near(contour, [300 + 300j + radius * 1j**k for k in range(4)], 6)
        assert sharpest_join(contour) < 0.1
        assert contour.area == pytest.approx(np.pi * radius**2, rel=0.01)


@pytest.mark.parametrize("blur", BLURS)
@pytest.mark.parametrize("width", [60, 100])
def test_round_terminals_stay_round(width: float, blur: float) -> None:
    path = traced(np.hypot(X - 303, Y - Y.clip(width / 2, 600 - width / 2)) < width / 2, blur)
    assert sharpest_join(path) < 0.1
    assert sum(len(segment) == 2 for segment in segments(path)) == 2


@pytest.mark.parametrize("blur", BLURS)
@pytest.mark.parametrize("width", [15, 25, 40])
def test_thin_square_terminals_stay_square(width: float, blur: float) -> None:
    path = traced(rectangle(303, 0, 303 + width, 600), blur)
    assert len(on_curve(path)) == 4
    assert path.area == pytest.approx(600 * width, rel=0.06)


def test_specks_smudges_and_pinholes_vanish() -> None:
    raster = coverage(rectangle(0, 0, 300, 600))
    raster[20, 50] = 1
    raster[40, 45:51] = 0.45
    raster[30, 15:17] = 0
    assert len(on_curve(trace(Glyph(raster, BOX), 1000).path)) == 4


@pytest.mark.parametrize("seed", range(20))
def test_a_faint_hairline_joins_two_stems_with_about_its_own_ink(seed: int) -> None:
    rng = np.random.default_rng(seed)
    slope, width, height = rng.uniform(-1, 1), rng.uniform(5.5, 11), rng.uniform(290, 310)
    across = (Y - height - slope * (X - 300)) / np.hypot(1, slope)
    hairline = (abs(across) < width / 2) & rectangle(50, 0, 550, 600)
    stems = rectangle(0, 0, 90, 600) | rectangle(510, 0, 600, 600)
    path = traced(stems | hairline, rng.uniform(0.5, 0.9))
    assert len(path) == 1
    middle = pathops.op(
        path, polygon(150, 450, 450 + 600j, 150 + 600j), pathops.PathOp.INTERSECTION
    )
    assert middle.area == pytest.approx(300 * np.hypot(1, slope) * width, rel=0.25)


@pytest.mark.parametrize("peak", [0.25, 0.35, 0.5])
def test_a_faint_hairline_ring_stays_closed(peak: float) -> None:
    raster = coverage(abs(RADIUS - 297) < 3, 0.8)
    raster *= peak / raster.max()
    path = trace(Glyph(raster, BOX), 1000).path
    assert len(path) == 2
    assert path.area == pytest.approx(raster.sum() * PIXEL**2, rel=0.2)


def test_a_pixel_staircase_keeps_its_steps() -> None:
    path = traced((X // 60 >= Y // 60) & rectangle(0, 0, 600, 600), 0.6)
    assert len(on_curve(path)) == 22
    assert has_points_near(path, [60 * (step + step * 1j) for step in range(10)], 2)


def polygon(first: complex, *rest: complex) -> pathops.Path:
    path = pathops.Path()
    path.moveTo(first.real, first.imag)
    for point in rest:
        path.lineTo(point.real, point.imag)
    path.close()
    return path


@pytest.mark.parametrize("seed", range(25))
def test_any_blotches_give_closed_contours_that_do_not_overlap(seed: int) -> None:
    rng = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(rng.normal(size=(SIZE, SIZE)), rng.uniform(1, 5))
    raster = (0.5 + field / field.std()).clip(0, 1).astype(np.float32)
    path = trace(Glyph(raster, BOX), 1000).path
    assert {verb.name for verb in path.verbs} <= {"MOVE", "LINE", "CUBIC", "CLOSE"}
    assert all(contour.verbs[-1].name == "CLOSE" for contour in path.contours)
    assert not path.clockwise
    assert pathops.simplify(path).area == pytest.approx(path.area, rel=1e-3)
    assert path.area == pytest.approx(raster.sum() * PIXEL**2, rel=0.1)


@pytest.mark.parametrize("blur", BLURS)
def test_a_real_font_comes_back_closely_and_about_as_simply(tmp_path: Path, blur: float) -> None:
    file = tmp_path / "font.ttf"
    bundled = ImageFont.load_default(10)
    assert isinstance(bundled, ImageFont.FreeTypeFont)
    file.write_bytes(bundled.font_bytes)
    font, face = TTFont(file), first_face(file)
    glyph_set, cmap, em = font.getGlyphSet(), font.getBestCmap(), face.units_per_em
    real_pen, made_pen, rng = RecordingPen(), RecordingPen(), np.random.default_rng(0)
    for char, (raster, metrics) in face.glyphs(string.ascii_letters + string.digits, 64).items():
        drawing, real = DecomposingRecordingPen(glyph_set), pathops.Path()
        glyph_set[cmap[ord(char)]].draw(drawing)
        drawing.replay(real.getPen())
        real.simplify()
        blurred = ndimage.gaussian_filter(raster, blur, mode="constant")
        made = trace(Glyph(blurred, Metrics(*(m * em for m in metrics))), em).path
        probes = rng.uniform(real.bounds[:2], real.bounds[2:], (500, 2)).tolist()
        inside = np.array([[path.contains((x, y)) for x, y in probes] for path in (made, real)])
        assert len(made) == len(real), char
        assert inside.all(0).sum() > 0.93 * inside.any(0).sum(), char
        drawing.replay(real_pen)
        made.draw(Cu2QuPen(made_pen, em / 1000))
    assert truetype_segments(made_pen) < 1.3 * truetype_segments(real_pen)
