"""glyphvae complete --variable, with the shipped model."""

from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from variable_samples import at_weight, contours, faults, ink

from glyphvae.cli.main import main
from glyphvae.cli.outputs import plan
from glyphvae.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "examples" / "Partial.ttf"
NO_PICTURES = {"specimen": "", "proof": ""}


def test_the_bold_example_keeps_its_letters_and_gains_lighter_weights(tmp_path):
    out = tmp_path / "Full.ttf"
    main(
        ["complete", str(EXAMPLE), f"--out={out}", "--variable", "--characters=Rsé", "--specimen="]
    )
    (axis,), data = TTFont(out)["fvar"].axes, out.read_bytes()
    assert (axis.minValue, axis.defaultValue, axis.maxValue) == (300, 700, 700)

    def drawn(data, weight, char):
        font = at_weight(data, weight)
        return contours(font, font.get_nominal_glyph(ord(char)))

    for char in "Handglov":
        assert repr(drawn(data, 700, char)) == repr(drawn(EXAMPLE.read_bytes(), 700, char))
    for char in "HoRé":
        light, regular, bold = (ink(drawn(data, weight, char)).area for weight in (300, 400, 700))
        assert 0.35 * bold < light < 0.9 * regular < 0.75 * bold
    assert faults(data, (300, 450, 600)) == ([], [])


@pytest.mark.parametrize(
    ("out", "family", "variable", "message"),
    [
        ("X.ufo", False, True, "ends in .ttf"),
        ("X.ttf", True, True, "--family writes static fonts"),
        ("X.designspace", True, False, "--family writes static fonts"),
        ("Old.designspace", False, False, "Old-Bold.ufo: already exists; add --force"),
    ],
)
def test_what_cannot_be_written_is_refused_before_any_work(
    tmp_path, out, family, variable, message
):
    (tmp_path / "Old-Bold.ufo").mkdir()
    (tmp_path / "Old-Bold.ufo" / "metainfo.plist").touch()
    with pytest.raises(InputError, match=message):
        plan([str(EXAMPLE)], str(tmp_path / out), NO_PICTURES, family, variable=variable)
