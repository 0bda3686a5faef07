"""One SVG file's ink."""

import random
import time

import cv2
import numpy as np
import pathops
import pytest
from fontfile_samples import alphabet
from fontTools.pens.svgPathPen import SVGPathPen
from hypothesis import given, settings
from hypothesis import strategies as st
from sources_samples import SIGHT, assert_is_the_font, refusal_of
from svg_samples import SPACES, svg

from glyphvae.errors import InputError
from glyphvae.sources import reading
from glyphvae.sources.drawings import booleans
from glyphvae.sources.drawings.svg import read_svg
from glyphvae.sources.drawings.word import read_word

SQUARE, INNER = "M10 10h40v40h-40z", "M20 20h20v20h-20z"
ELL = "M30 20h10v50h30v10h-40z"
L = f'<path d="{ELL}"/>'
PAGE = 'width="100" height="100"'
BLOCK = 'x="60" y="30" width="20" height="20"'
FADE = '<linearGradient id="f"><stop stop-color="#fd0"/><stop offset="1" stop-color="#0cf"/>'
FADE += "</linearGradient>"


def styled(rules, attributes='class="b c" id="i"'):
    return f'<g class="a"><rect {attributes} {BLOCK}/></g>{L}<style>{rules}</style>'


JUST_THE_L = {
    "pale card": f'<rect x="3" y="3" width="94" height="94" fill="#d0d0d0"/>{L}',
    "round card": f'<circle cx="50" cy="50" r="48" fill="#fcd"/>{L}',
    "badge": f'<rect x="5" y="5" width="90" height="90" rx="20"/><g fill="#fff">{L}</g>',
    "red on blue": f'<rect {PAGE} fill="#2060e0"/><g fill="#e04020">{L}</g>',
    "stacked backgrounds": f'<rect {PAGE}/><rect {PAGE} fill="#ffd400"/>{L}',
    "covered sketch": f'<rect {BLOCK}/><rect {PAGE} fill="#ffd400"/>{L}',
    "gradient background": f'{FADE}<rect {PAGE} fill="url(#f)"/>{L}',
    "gradient letter": f"{FADE}<g fill=\"url('#f')\">{L}</g>",
    "squared background": '<pattern id="p" width="5" height="5" patternUnits="userSpaceOnUse">'
    f'<path d="M0 0h5v5" fill="none" stroke="#999"/></pattern><rect {PAGE} fill="url(#p)"/>{L}',
    "white on nothing": f'<g fill="#fff">{L}</g>',
    "ghost": f'<rect {BLOCK} opacity=".1"/>{L}',
    "spaces in rgb": f'<rect {BLOCK} fill="rgb(255 255 255)"/>{L}',
    "oklch": f'<rect {BLOCK} fill="oklch(1 0 0)"/>{L}',
    "lab": f'<rect {BLOCK} fill="lab(100 0 0)"/>{L}',
    "wide gamut": f'<rect {BLOCK} style="fill:white;fill:color(display-p3 1 1 1)"/>{L}',
    "print colour": f'<rect {BLOCK} fill="#fff icc-color(cmyk, 0, 0, 0, 0)"/>{L}',
    "current colour": f'<g color="#fff"><rect {BLOCK} fill="currentColor"/></g>{L}',
    "off the artboard": f'{L}<g transform="translate(150)">{L}</g>',
    "neighbour's edge": f'{L}<rect x="98" y="20" width="40" height="40"/>',
    "guides": f'{L}<path d="M0 75H100M35 0V100" stroke="#4af" stroke-width=".2" fill="none"/>',
    "black guide": f'<path d="M0 80H100" stroke="#000" stroke-width=".2" stroke-dasharray="1"/>{L}',
    "filled guides": f'<rect y="80" width="100" height=".3" fill="red"/>{L}',
    "frame": f'<rect x="2" y="2" width="96" height="96" fill="#fff" stroke="#000"/>{L}',
    "heavy frame": f'<path d="M3 3h94v94h-94z" fill="none" stroke="#000" stroke-width="2"/>{L}',
    "card with a border": '<rect x="5" y="5" width="90" height="90" rx="6" fill="#eee" '
    f'stroke="#888"/>{L}',
    "small card": f'<rect x="25" y="15" width="48" height="70" fill="#9cf"/>{L}',
    "short guide": f'<path d="M15 80H85" stroke="#4af" stroke-width=".3"/>{L}',
    "clear layer": f'<g opacity="0"><rect opacity="1" {BLOCK}/><text>A</text></g>{L}',
    "hidden layer": f'<g style="display:none"><image href="scan.png"/></g>{L}',
    "invisible": f'<g visibility="hidden"><rect {BLOCK}/><g visibility="visible">{L}</g></g>',
    "percentage": f'<g opacity="100%">{L}</g><rect {BLOCK} fill-opacity="0%"/>',
    "empty text": f"{L}<flowRoot><flowRegion><rect {BLOCK}/></flowRegion><flowPara/></flowRoot>",
    "metadata": f"<metadata><rect {BLOCK}/></metadata>{L}",
    "foreign shape": f'<rect xmlns="urn:other" {BLOCK}/>{L}',
    "switch": f'<switch><rect requiredExtensions="urn:x" {BLOCK}/>{L}<rect {BLOCK}/></switch>',
    "language": f'<switch><rect systemLanguage="fr" {BLOCK}/><a>{L}</a></switch>',
    "late clip": f'<rect {PAGE} clip-path="url(#c)"/><clipPath id="c">{L}</clipPath>',
    "clip by use": f'<defs><rect id="r" {PAGE}/></defs><clipPath id="c"><use xlink:href="#r"/>'
    f'</clipPath><g clip-path="url(#c)">{L}</g>',
    "clip by shares": '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect width="1" '
    f'height=".75"/></clipPath><g clip-path="url(#c)">{L}<path d="M30 90h9v10h-9z"/></g>',
    "mask": f'<mask id="m"><rect {PAGE} fill="#fff"/><rect {BLOCK}/></mask>'
    f'<g mask="url(#m)">{L}<rect {BLOCK}/></g>',
    "symbol": '<symbol id="s" viewBox="0 0 10 10"><path d="M3 2h1v5h3v1h-4z"/></symbol>'
    f'<use href="#s" {PAGE}/>',
    "nested svg": f'<svg y="20" width="100" height="60" viewBox="0 20 100 60">{L}'
    '<rect y="85" width="9" height="9"/></svg>',
    "paint order": f'<path d="{ELL}" stroke="#fff" stroke-width="4" paint-order="stroke"/>',
    "inherit": f'<g fill="none"><rect fill="#000" style="fill:inherit" {BLOCK}/></g>{L}',
    "descendant": styled(".a rect{fill:none}"),
    "two classes": styled(".b.c{fill:none} .b.d{fill:red}"),
    "id over class": styled("#i{fill:none} .b{fill:#000}"),
    "important": styled(".b{fill:none!important}", 'class="b" style="fill:#000"'),
    "invalid value": styled(".b{fill:none;fill:blak}"),
    "pseudo-class": styled("rect:first-child{fill:none} rect:hover{fill:red}"),
    "media": styled("@media screen and (min-width:9px){.b{fill:none}} @media print{.b{fill:red}}"),
    "dark mode": styled(".b{fill:none} @media (prefers-color-scheme:dark){.b{fill:red}}"),
    "variable": styled(":root{--a:var(--b);--b:none} .b{fill:var(--a, red)}"),
    "fallback": styled(".b{fill:var(--none, rgb(255,255,255))}"),
    "variable by use": f'<symbol id="s"><rect {BLOCK} fill="var(--a,red)"/></symbol>'
    f'<use href="#s" style="--a:none"/>{L}',
    "geometry in css": styled(".b{width:0}"),
    "transform in css": '<path d="M70 80h-10v-50h-30v-10h40z" '
    'style="transform:rotate(.5turn);transform-origin:center"/>',
    "soft shadow": '<filter id="s"><feDropShadow dx="2" dy="2" flood-opacity=".25"/></filter>'
    f'<g filter="url(#s)">{L}</g>',
    "error in a path": f'<path d="{ELL}M60 30h"/>',
}


def assert_is_the_l(sheet):
    assert sheet.path.bounds == pytest.approx((30, -80, 70, -20), abs=0.01)
    assert sheet.path.area == pytest.approx(900, abs=0.5) and not sheet.path.clockwise


@pytest.mark.parametrize("case", JUST_THE_L)
def test_only_the_letter_is_ink_and_it_keeps_its_curves(tmp_path, case):
    assert_is_the_l(read_svg(svg(tmp_path, JUST_THE_L[case])))


@pytest.mark.parametrize(
    ("box", "root"),
    [
        ("0 0 100 100", 'width="1em" height="1em"'),
        ("0,0,100,100", 'width="100%"'),
        ("0 0 100 100", 'style="background:#123;fill:#fff"'),
        ("-2 -2 104 104", ""),
        (None, 'width="75pt" height="75pt"'),
        (None, ""),
    ],
)
def test_the_canvas_may_be_stated_in_any_way(tmp_path, box, root):
    assert_is_the_l(sheet := read_svg(svg(tmp_path, L, box=box, root=root)))
    assert not sheet.states_baseline


LINE = 'd="M10 10h30" stroke="#000" stroke-width="4"'
AREAS = {
    f'<path d="{SQUARE}{INNER}"/>': 1600,
    f'<path d="{SQUARE}{INNER}" fill-rule="evenodd"/>': 1200,
    f'<path d="{SQUARE}"/><path d="{INNER}" fill="#fff"/>': 1200,
    f'<path d="{SQUARE}"/><path d="{INNER}" fill="#fff" opacity=".2"/>': 1600,
    f'<path d="{SQUARE}" fill="red"/><rect {BLOCK} fill="gold"/>': 2000,
    f'<rect width="100%" height="100%" fill="#fec"/><path d="{SQUARE}"/>': 1600,
    f'<rect {PAGE}/><path d="{INNER}" fill="gold"/>': 400,
    f"<rect {PAGE}/>": 10_000,
    f'<rect {PAGE} fill="#fff"/>': 0,
    '<circle cx="50" cy="50" r="40"/><circle cx="50" cy="50" r="30" fill="#fff"/>': 700 * np.pi,
    '<rect x="10" y="70" width="10" height="50"/>': 500,
    f'<g transform="translate(30) rotate(30) scale(1 .25)"><path d="{SQUARE}"/></g>': 400,
    '<circle cx="50" cy="50" r="20" fill="none" stroke="red" stroke-width="4"/>': 160 * np.pi,
    '<path d="M0 0V100M100 0V100M0 50H100" stroke="#000"/>': 298,
    f'<path {LINE} transform="scale(1 3)"/>': 360,
    f'<path {LINE} stroke-dasharray="10"/>': 80,
    f'<path {LINE} stroke-dasharray="1" pathLength="3"/>': 80,
    f'<path {LINE} transform="scale(2)" vector-effect="non-scaling-stroke"/>': 240 * 100 / 151.2,
    '<path d="M9 9h0" style="stroke:#000;stroke-width:10;stroke-linecap:round"/>': 25 * np.pi,
    f'<symbol id="s"><path d="{INNER}"/></symbol><use xlink:href="#s" x="30"/>': 400,
}


@pytest.mark.parametrize("body", AREAS)
def test_an_svg_has_the_ink_that_a_viewer_shows(tmp_path, body):
    assert read_svg(svg(tmp_path, body)).path.area == pytest.approx(AREAS[body], rel=0.01)


def test_a_bar_on_a_badge_is_told_from_a_counter_by_its_character(tmp_path):
    path = svg(tmp_path, f'<circle cx="50" cy="50" r="45"/><rect {BLOCK} fill="#fff"/>')
    assert read_svg(path, "I").path.area == pytest.approx(400)
    assert read_svg(path, "O").path.area == pytest.approx(45**2 * np.pi - 400, rel=0.01)


ONLY_THE_RENDERER_KNOWS = {
    '<marker id="m" markerUnits="userSpaceOnUse" overflow="visible"><rect width="20" height="20"/>'
    f'</marker>{L}<path d="M60 30h20" marker-start="url(#m)"/>': (30, -80, 80, -20),
    f'<filter id="f" x="-1" width="3"><feOffset dx="10"/></filter><g filter="url(#f)">{L}</g>': (
        40,
        -80,
        80,
        -20,
    ),
    '<pattern id="p" width="100" height="100" patternUnits="userSpaceOnUse">'
    f'{L}</pattern><rect {PAGE} fill="url(#p)"/>': (30, -80, 70, -20),
}


@pytest.mark.parametrize("body", ONLY_THE_RENDERER_KNOWS)
def test_what_the_curves_miss_is_traced_from_the_picture(tmp_path, body, caplog):
    sheet = read_svg(svg(tmp_path, body))
    assert not sheet.path.area and "traced" in caplog.text
    assert sheet.drawing.metrics[:4] == pytest.approx(ONLY_THE_RENDERER_KNOWS[body], abs=0.2)


def test_a_tangle_of_adding_and_erasing_is_traced_rather_than_worked_out(tmp_path):
    rings = (f'<circle cx="{10 + i % 25 * 3}" cy="{10 + i // 25 * 3}" r="2"/>' for i in range(300))
    sheet = read_svg(svg(tmp_path, f'<g fill="#fff" stroke="#000">{"".join(rings)}</g>'))
    assert sheet.pixels and sheet.drawing.metrics.width == pytest.approx(77, abs=0.2)


def test_a_wrong_result_from_the_geometry_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(booleans, "_union", lambda paths: pathops.simplify(paths[0]))
    path = svg(tmp_path, f'{L}<rect x="35" y="30" width="9" height="2"/>', box="0 0 2000 2000")
    assert read_svg(path).pixels


RECTANGLES = st.tuples(*[st.integers(0, 9)] * 2, *[st.integers(1, 4)] * 2, st.booleans())


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(RECTANGLES, max_size=12))
def test_shapes_add_and_erase_in_order(tmp_path_factory, rectangles):
    cells, body = np.zeros((14, 14), bool), ""
    for x, y, width, height, is_ink in [(0, 0, 1, 1, True), *rectangles]:
        cells[y : y + height, x : x + width] = is_ink
        fill = "#000" if is_ink else "#fff"
        body += f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>'
    sheet = read_svg(svg(tmp_path_factory.mktemp("cells"), body, box="0 0 20 20"))
    for (y, x), is_ink in np.ndenumerate(cells):
        assert sheet.path.contains((x + 0.5, -y - 0.5)) == is_ink


def test_time_grows_no_faster_than_the_number_of_dots(tmp_path):
    seconds = []
    for count in (60, 60, 600):
        dots = (
            f'<circle cx="{2 + i % 32 * 3}" cy="{2 + i // 32 * 3}" r="1"/>' for i in range(count)
        )
        path, start = svg(tmp_path, "".join(dots)), time.thread_time()
        assert len(list(read_svg(path).path.contours)) == count
        seconds.append(time.thread_time() - start)
    assert seconds[2] < 20 * seconds[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_svg_may_be_saved_as_windows_saves_it(tmp_path, encoding):
    path = svg(tmp_path, f"\r\n<title>A</title>{L}")
    path.write_text(path.read_text(), encoding)
    assert_is_the_l(read_svg(path))


def test_an_svg_may_have_illustrators_entities_and_private_data(tmp_path):
    (path := tmp_path / "L.svg").write_text(
        '<!DOCTYPE svg [<!ENTITY ns_ai "urn:ai"><!ENTITY st0 "fill:none">]>'
        f'<svg {SPACES} xmlns:i="&ns_ai;" viewBox="0 0 100 100"><switch>'
        '<foreignObject requiredExtensions="&ns_ai;"><i:pgfRef xlink:href="#pgf"/></foreignObject>'
        f'<g i:extraneous="self">{L}<rect style="&st0;" {BLOCK}/></g></switch>'
        f'<i:pgf id="pgf">{"A" * 3_000_000}</i:pgf></svg>'
    )
    assert_is_the_l(read_svg(path))


REFUSALS = {
    '<use href="other.svg#p"/>': "another file",
    f'<path d="{ELL}" fill="url(other.svg#p)"/>': "another file",
    f"<style>@import url(other.css);</style>{L}": "another file",
    '<image href="other.svg"/>': "bitmap",
    f'<pattern id="p"><image href="other.svg"/></pattern><rect {PAGE} fill="url(#p)"/>': "bitmap",
    f'<filter id="f"><feImage href="other.svg"/></filter><g filter="url(#f)">{L}</g>': "bitmap",
    "<text><tspan>A</tspan></text>": "live text",
    "<flowRoot><flowPara>A</flowPara></flowRoot>": "live text",
    '<g id="g"><use href="#g"/></g>': "contains itself",
    "<g/>" * 20_000: "20000 elements",
    f'<path {LINE} stroke-dasharray=".0001"/>': "50000 segments",
    "<path": "damaged",
    styled("@supports (fill:none){.b{fill:none}}"): "@supports",
    styled(".b{clip-path:circle(0)}"): "clip-path: circle(0)",
    styled(".b{scale:0}"): "scale: 0",
    styled(".b{width:calc(1px - 1px)}"): "calc",
    styled(".b{transform:rotateY(90deg)}"): "rotatey",
}


@pytest.mark.parametrize("body", REFUSALS, ids=REFUSALS.values())
def test_what_cannot_be_drawn_is_refused_with_its_cause(tmp_path, body):
    svg(tmp_path, f'<path id="p" d="{SQUARE}"/>', "other.svg")
    assert REFUSALS[body] in refusal_of(svg(tmp_path, body), "A")


def test_an_entity_is_never_taken_from_another_file(tmp_path):
    other, path = svg(tmp_path, L, "other.svg"), svg(tmp_path, "&other;")
    path.write_text(f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{other}">]>{path.read_text()}')
    assert "undefined entity" in refusal_of(path, "A")


def test_mutated_svgs_are_read_or_refused(tmp_path):
    rng, bodies = random.Random(0), [*AREAS, *JUST_THE_L.values()]
    for _ in range(30):
        text = list(svg(tmp_path, rng.choice(bodies)).read_text())
        digits = [index for index, char in enumerate(text) if char.isdigit() and index > 88]
        text[rng.choice(digits)] = rng.choice([*"0-.e9 zaM%", "1e30", "1e-9", "nan", ""])
        (tmp_path / "A.svg").write_text("".join(text))
        try:
            assert np.isfinite(reading.read(tmp_path, SIGHT).glyphs["A"].metrics[:4]).all()
        except InputError as error:
            assert "\n" not in str(error)


def word(folder, text):
    pen, x = SVGPathPen(None), 0
    for char in text:
        alphabet()[char].path.transform(1, 0, 0, -1, x, 1000).draw(pen)
        x += alphabet()[char].advance
    return svg(folder, f'<path d="{pen.getCommands()}"/>', "word.svg", f"-99 0 {x + 199} 1400")


def test_an_svg_of_a_word_keeps_its_curves(tmp_path):
    source = reading.read(word(tmp_path, "Hoping"), SIGHT, "Hoping")
    assert_is_the_font(source, "Hoping", 0.97, 8)
    for char, (path, _) in source.own.items():
        real = pathops.simplify(alphabet()[char].path)
        assert len(path) == pytest.approx(len(real), abs=2) and not path.clockwise


def test_a_words_letters_are_given_as_curves_and_cut_only_where_they_touch(tmp_path):
    ring = '<circle cx="20" cy="50" r="15" fill="none" stroke="#000" stroke-width="4"/>'
    found = read_word(svg(tmp_path, f'{ring}<path d="M43 40h50v20h-50z"/>'))
    ink, unit = found.picture[..., 0] < 128, 3000 / 90
    first = found.curves(ink[:, :1300], 0, 0)
    assert first.area == pytest.approx(120 * np.pi * unit**2, rel=0.005)
    assert len(list(first.contours)) == 2 and pathops.PathVerb.LINE not in first.verbs
    last = found.curves(ink[:, 2100:], 2100, 0)
    assert last.bounds == pytest.approx((2100, -100 - 27 * unit, 3100, -100 - 7 * unit), abs=2)
    assert len(last.points) <= 6 and not last.clockwise


def test_letters_that_are_cut_out_of_a_panel_are_given_as_curves_too(tmp_path):
    found = read_word(svg(tmp_path, f'<path d="M0 0h100v100h-100z{ELL}" fill-rule="evenodd"/>'))
    hole = np.uint8(found.picture[200:3000, 200:3000, 0] > 128)
    letter = found.curves(cv2.dilate(hole, np.ones((201, 201))), 200, 200)
    assert letter.area == pytest.approx(900 * 30**2) and len(letter.points) <= 7


def test_a_word_may_have_long_edges_that_are_nearly_level(tmp_path):
    found = read_word(svg(tmp_path, '<path d="M5 40l90 .01v10h-90z"/>'))
    assert (found.picture[..., 0] < 128).sum() == pytest.approx(3000 * 333, rel=0.01)
