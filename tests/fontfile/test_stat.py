"""STAT in static fonts."""

import functools

import pytest
from fontfile_samples import alphabet

from glyphvae.fontfile.claims import Claims, declare
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.naming import read_name


@functools.cache
def plain():
    return Font.new({char: alphabet()[char] for char in "Hn"}, "Kin", chosen=set("Hn"))


@pytest.mark.parametrize(
    ("claims", "places"),
    [
        (Claims(), {"wght": 400, "ital": 0}),
        (Claims(700, 5, -9, "Bold Italic"), {"wght": 700, "ital": 1}),
        (Claims(400, 5, -9, "Oblique"), {"wght": 400, "ital": 1}),
        (Claims(300, 3, 0, "Condensed Light"), {"wdth": 75, "wght": 300, "ital": 0}),
        (Claims(600, 6, 0, "Semi Expanded Semi Bold"), {"wdth": 112.5, "wght": 600, "ital": 0}),
        (Claims(500, 5, 0, "Display Medium"), {"wght": 500, "ital": 0}),
    ],
)
def test_stat_places_a_style_and_spells_its_name(claims, places):
    font = plain().amended(functools.partial(declare, family="Kin", claims=claims)).tables()
    stat = font["STAT"].table
    values = stat.AxisValueArray.AxisValue
    assert {stat.DesignAxisRecord.Axis[v.AxisIndex].AxisTag: v.Value for v in values} == places
    words = [read_name(font, value.ValueNameID) for value in values if not value.Flags]
    assert (" ".join(words) or read_name(font, stat.ElidedFallbackNameID)) == claims.style
