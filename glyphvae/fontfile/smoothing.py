"""What Windows needs to draw TrueType outlines well without hints."""

from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.ttProgram import Program

# PUSHW 511, SCANCTRL, PUSHB 4, SCANTYPE: at every size, a stroke that misses all the pixels'
# centres is drawn all the same. FreeType still takes a font with these seven bytes as unhinted.
DROPOUT_CONTROL = bytes.fromhex("b801ff85b0048d")
_ALL_SIZES, _GREY_AND_CLEARTYPE = 0xFFFF, 0b1111


def smooth(font: TTFont) -> None:
    """A source's own `gasp` and `prep` stay."""
    if "glyf" not in font:
        return
    if "gasp" not in font:
        gasp = font["gasp"] = newTable("gasp")
        gasp.version, gasp.gaspRange = 1, {_ALL_SIZES: _GREY_AND_CLEARTYPE}
    if "prep" not in font:
        prep = font["prep"] = newTable("prep")
        prep.program, maxp = Program(), font["maxp"]
        prep.program.fromBytecode(DROPOUT_CONTROL)
        maxp.maxStackElements = max(maxp.maxStackElements, 1)
