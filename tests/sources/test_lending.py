from pathlib import Path

import pytest
from fontfile_samples import alphabet, partial_font

from glyphvae.glyphs.charsets import WIDE
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import box, merged, moved, polygon, rectangle
from glyphvae.sources import reading
from glyphvae.sources.lending import with_bare_letters
from glyphvae.sources.source import Sight, Source

ACUTE = polygon((200, 620), (300, 620), (460, 790), (330, 790))
CEDILLA = merged(rectangle(260, -120, 300, 20), rectangle(180, -200, 360, -110))


def wearing(base, accent):
    path, advance = alphabet()[base]
    return Outline(merged(path, accent), advance)


def own_after_lending(**own):
    return with_bare_letters(Source(Path(), 1000, {}, own)).own


@pytest.mark.parametrize("as_raster", [False, True])
@pytest.mark.parametrize(
    ("char", "base", "accent"),
    [("é", "e", ACUTE), ("ç", "c", CEDILLA), ("ạ", "a", rectangle(200, -200, 300, -100))],
)
def test_a_drawing_holds_its_plain_letter(char, base, accent, as_raster):
    drawing = wearing(base, accent)
    if as_raster:
        drawing = Glyph(drawing.rasterised((200, 120)), drawing.metrics)
    bare = own_after_lending(**{char: drawing})[base]
    assert bare.metrics == pytest.approx(alphabet()[base].metrics, abs=8)


def test_nothing_is_lent_over_a_given_letter_or_its_look_alike_or_if_the_accent_touches():
    drawn, fused = wearing("e", ACUTE), wearing("e", moved(ACUTE, 0, -130))
    assert own_after_lending(é=drawn, e=alphabet()["o"])["e"] == alphabet()["o"]
    assert "e" not in own_after_lending(**{"é": drawn, "\u0435": alphabet()["e"]})
    assert "e" not in own_after_lending(é=fused)
    assert "c" not in own_after_lending(ç=Outline(CEDILLA, 500))


def test_a_font_file_of_one_accented_letter_is_a_source(tmp_path):
    path = partial_font(tmp_path, outlines={"é": wearing("e", ACUTE)})
    glyphs = reading.read(path, Sight(WIDE, 64)).glyphs
    assert list(glyphs) == ["e"]
    assert glyphs["e"].metrics[:4] == pytest.approx(box(alphabet()["e"].path), abs=1)
