"""A picture that shows a font off, rendered from its file."""

import io
import math
import unicodedata
from collections.abc import Container

from PIL import Image, ImageDraw, ImageFont

from glyphvae.finishing.style import Style
from glyphvae.glyphs.scripts import LATIN, script_of, scripts_begun

PAPER, INK, GIVEN_INK = "#fbf9f4", "#1c1b1a", "#d2452b"
_WIDTH, _MARGIN, _COLUMNS = 1600, 80, 18
_CHART_TOP, _ROW = 270, 78
_MAX_CELLS = 38 * _COLUMNS
_PANGRAMS = (
    "The quick brown fox jumps over the lazy dog.",
    "Съешь же ещё этих мягких французских булок.",
    "Чуєш їх, доцю, га? Кумедна ж ти, прощайся без ґольфів!",
    "Ξεσκεπάζω την ψυχοφθόρα βδελυγμία.",
    "Trường quê sạch và đẹp lắm, do bố của em xây kĩ.",
    "SPHINX OF BLACK QUARTZ JUDGE MY VOW",
    "Voix ambiguë d’un cœur qui, au zéphyr, préfère les jattes de kiwis.",
    "Příliš žluťoučký kůň úpěl ďábelské ódy. Zażółć gęślą jaźń.",
    "„Zwölf Boxkämpfer jagen Viktor über den großen Deich.“ ¿Qué año es? 1234567890",
)


def draw_specimen(
    data: bytes, family: str, style: Style, characters: str, added: Container[str]
) -> Image.Image:
    """The family name, a chart of `characters`, then text at falling sizes."""

    def can_set(text: str) -> bool:
        return set(text) <= {*characters, " "}

    begun = scripts_begun(char for char in characters if char not in added) or {LATIN}
    spacing = (char for char in characters if unicodedata.category(char)[0] not in "MZ")
    characters = "".join(sorted(spacing, key=lambda char: _place(char, begun)))
    texts = sorted(filter(can_set, _PANGRAMS), key=lambda text: script_of(text[1]) not in begun)
    texts = texts or [characters[:26]]
    lines = [(size, texts[0]) for size in (46, 30, 19, 12)] + [(24, text) for text in texts[1:]]
    leadings = [round(1.7 * size) + 22 for size, _ in lines]
    chart_end = _CHART_TOP + _ROW * math.ceil(min(len(characters), _MAX_CELLS) / _COLUMNS) + 50
    page = Image.new("RGB", (_WIDTH, chart_end + sum(leadings) + _MARGIN), PAPER)
    draw = ImageDraw.Draw(page)
    label, measure = ImageFont.load_default(20), _WIDTH - 2 * _MARGIN

    def face(cap_height: float, text: str = "") -> ImageFont.FreeTypeFont:
        size = cap_height * min(style.units_per_em / style.cap_height, 4)
        font = ImageFont.truetype(io.BytesIO(data), size)
        excess = font.getlength(text) / measure
        return ImageFont.truetype(io.BytesIO(data), size / excess) if excess > 1 else font

    def rule(y: int) -> None:
        draw.line((_MARGIN, y, _WIDTH - _MARGIN, y), "#ddd7cb", 2)

    title = face(76, family) if can_set(family) else ImageFont.load_default(64)
    draw.text((_MARGIN, 170), family, INK, title, "ls")
    made = sum(char in added for char in characters)
    key = f"{made} added"
    draw.text((_MARGIN, 240), key, INK, label, "ls")
    if given := len(characters) - made:
        draw.text(
            (_MARGIN + 24 + label.getlength(key), 240), f"{given} given", GIVEN_INK, label, "ls"
        )
    rule(262)

    chart = face(38)
    for index, char in enumerate(characters[:_MAX_CELLS]):
        row, column = divmod(index, _COLUMNS)
        place = _MARGIN + (column + 0.5) * measure / _COLUMNS, _CHART_TOP + _ROW * (row + 1)
        draw.text(place, char, INK if char in added else GIVEN_INK, chart, "ms")
    rule(y := chart_end)

    for (size, text), leading in zip(lines, leadings, strict=True):
        y += leading
        draw.text((_MARGIN, y), text, INK, face(size, text), "ls")
    return page


def _place(char: str, begun: set[str]) -> tuple[int, bool, str, bool, str]:
    """Plain alphabets, those of the given letters first; digits; signs; then the other letters."""
    category, script = unicodedata.category(char), script_of(char) or ""
    if category not in ("Lu", "Ll"):
        return (1 if category == "Nd" else 2), False, "", False, char
    is_plain = (
        char.isascii() or "А" <= char <= "я" or ("Α" <= char <= "ω" and char not in "ΪΫάέήίΰ")
    )
    return (0 if is_plain else 3), script not in begun, script, category == "Ll", char
