"""Letters and signs that are other glyphs turned, joined or crossed."""

from collections.abc import Callable
from functools import partial

from pathops import Path

from glyphvae.finishing import marks
from glyphvae.finishing.parts import Parts
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.scripts import CYRILLIC, GREEK, HOOK, VIETNAMESE, VIETNAMESE_LETTERS
from glyphvae.glyphs.shapes import box, cropped, merged, moved, polygon, scaled, span


def _raised(parts: Parts, char: str, rise: float, turn: bool = False) -> Outline:
    """Moves a glyph up its slant, keeping the room on either side of it."""
    path = scaled(parts[char], -1, -1) if turn else parts[char]
    return parts.finish(moved(path, 0, rise), parts.advance(char))


def _inverted(parts: Parts, char: str) -> Outline:
    return _raised(parts, char, 1.02 * parts.style.x_height - parts.box(char).top, turn=True)


def _lowered_quote(parts: Parts, char: str) -> Outline:
    return _raised(parts, char, parts.box(",").top - parts.box(char).top)


def _middle_dot(parts: Parts) -> Outline:
    return _raised(parts, ".", 0.47 * parts.style.cap_height - parts.box(".").middle)


def _bullet(parts: Parts) -> Outline:
    size, dot = parts.style.cap_height, parts.box(".")
    growth = max(0.34 * size / dot.height, 1.2)
    return parts.spaced(
        moved(scaled(parts["."], growth, growth), 0, size / 2 - dot.middle), size / 9
    )


def _sequence(parts: Parts, text: str) -> Outline:
    paths, advance = [], 0.0
    for char in text:
        paths.append(moved(parts[char], advance))
        advance += parts.advance(char)
    return parts.finish(merged(*paths), advance)


def _ellipsis(parts: Parts) -> Outline:
    if not (pitch := parts.style.pitch):
        return _sequence(parts, "...")
    shrink = min(0.26 * pitch / parts.box(".").width, 1)
    dot = parts["."].transform(shrink, 0, 0, shrink)
    return parts.spaced(merged(*(moved(dot, step * pitch / 3) for step in range(3))), 0)


def _ligature(parts: Parts, first: str, second: str) -> Outline:
    """Overlaps two letters so that they share a stroke."""
    middle, stem = parts.box(first).middle, parts.style.stem
    band = middle - stem / 4, middle + stem / 4
    end, right = span(parts[first], *band).right, parts[second]
    start = span(right, *band).left
    left = parts[first]
    if second == "E":
        # Œ is the left of an O running into the stem of the E, not two whole letters.
        start = span(right, 0.5 * middle, 0.6 * middle).left
        bounds = parts.box(first)
        end = bounds.left + 0.8 * bounds.width
        left = cropped(left, right=end - stem / 4)
    shift = end - start - stem
    return parts.finish(merged(left, moved(right, shift)), shift + parts.advance(second))


def _stem(parts: Parts, char: str, height: float, side: int) -> tuple[float, float]:
    """The (left, right) of the outermost stem at a share of the letter's height."""
    y = height * parts.box(char).top
    bounds = span(parts[char], y, y + 1)
    width = min(parts.style.stem * (1.1 if char.isupper() else 1), bounds.width)
    return (bounds.left, bounds.left + width) if side < 0 else (bounds.right - width, bounds.right)


def _crossed(parts: Parts, char: str, height: float, side: int) -> Outline:
    """Puts a bar through the left (-1) or the right (+1) stem, or through everything (0)."""
    left, right = (
        _stem(parts, char, height, side or -1)[0],
        _stem(parts, char, height, side or 1)[1],
    )
    near, far = 0.09 * parts.style.cap_height, 0.2 * parts.style.cap_height
    left, right = left - (far if side > 0 else near), right + (far if side < 0 else near)
    bar = parts.bar(left, right, height * parts.box(char).top)
    return parts.finish(merged(parts[char], bar), parts.advance(char))


def _slashed(parts: Parts, char: str) -> Outline:
    size, bounds = parts.style.cap_height, parts.box(char)
    left, right = _stem(parts, char, 0.52, -1)
    centre = (left + right) / 2
    left, right = left - 0.12 * size, right + (0.24 if char.isupper() else 0.12) * size
    slash = parts.bar(left, right, 0).transform(1, 0.6, 0, 1.1, 0, 0.52 * bounds.top - 0.6 * centre)
    # Without serifs to make room for it, the slash would run into the neighbours.
    inset = -parts.style.slant * parts.style.x_height / 2
    before, after = max(inset - left, 0), max(right - inset - parts.advance(char), 0)
    if not parts.style.may_widen:
        before = after = 0
    path = moved(merged(parts[char], slash), before)
    return parts.finish(path, before + parts.advance(char) + after)


def _dotted_l(parts: Parts, char: str) -> Outline:
    dot, size = marks.mark(parts, "˙"), parts.style.cap_height
    x = _stem(parts, char, 0.52, -1)[1] + 0.1 * size + box(dot).width / 2
    path = merged(parts[char], moved(dot, x, 0.52 * size - box(dot).middle))
    return parts.finish(path, max(parts.advance(char), x + box(dot).width / 2))


def _small_thorn(parts: Parts) -> Outline:
    """A p with the ascender of an l."""
    size = parts.style.x_height
    ascender = cropped(parts["l"], bottom=0.6 * size)
    stem = span(parts["p"], 0.55 * size, 0.6 * size).left
    shift = stem - span(ascender, 0.61 * size, 0.65 * size).left
    return parts.finish(merged(parts["p"], moved(ascender, shift)), parts.advance("p"))


def _capital_thorn(parts: Parts) -> Outline:
    """A P with its bowl lowered, and its foot repeated as a head."""
    letter, size = parts["P"], parts.box("P").top
    left, right = _stem(parts, "P", 0.25, -1)
    foot = cropped(letter, right=right + 0.2 * size, top=0.24 * size)
    head = moved(scaled(foot, 1, -1), 0, size - box(foot).top)
    bowl = moved(cropped(letter, left=left, bottom=0.24 * size), 0, -0.18 * size)
    return parts.finish(merged(foot, head, bowl), parts.advance("P"))


def _eth(parts: Parts) -> Outline:
    """An o whose right side rises and leans back, crossed near the top."""
    bowl, top, stem = parts.box("o"), parts.box("d").top, parts.style.stem
    x, rise = span(parts["o"], bowl.middle, bowl.middle + 1).right - stem / 2, top - bowl.middle
    skeleton = Path()
    skeleton.moveTo(x, bowl.middle)
    tip = bowl.left + 0.25 * bowl.width, top - 0.4 * stem
    skeleton.cubicTo(
        x, bowl.middle + 0.5 * rise, bowl.centre + 0.1 * bowl.width, top - 0.2 * rise, *tip
    )
    reach = 0.3 * bowl.width
    bar = parts.bar(-reach, reach, 0).transform(1, 0.45, 0, 0.85)
    bar = moved(bar, bowl.centre + 0.08 * bowl.width, top - 0.24 * rise)
    return parts.finish(
        merged(parts["o"], parts.stroke(skeleton, 0.9 * stem), bar), parts.advance("o")
    )


def _guillemet(parts: Parts, count: int, direction: int) -> Outline:
    size, line = parts.style.x_height, 1.25 * parts.line
    depth, reach, middle = 0.29 * size, 0.36 * size, 0.52 * size
    outer = (depth, middle + reach), (0, middle), (depth, middle - reach)
    tips = 0.8 * line
    inner = (depth + tips, middle - reach), (1.1 * line, middle), (depth + tips, middle + reach)
    chevrons = (moved(polygon(*outer, *inner), n * (line + 0.2 * size)) for n in range(count))
    return parts.spaced(scaled(merged(*chevrons), -direction, 1), 0.1 * size)


def _superior(parts: Parts, char: str, shrink: float) -> Outline:
    path = scaled(parts[char], shrink, shrink)
    size = parts.style.cap_height
    return parts.spaced(moved(path, 0, size - box(path).top), 0.07 * size)


def _numero(parts: Parts) -> Outline:
    """An N, and a small o that stands over a bar."""
    size = parts.style.cap_height
    shrink = min(0.52 * size / parts.box("o").height, 0.75)
    ring = marks.standing(scaled(parts["o"], shrink, shrink))
    half, line = box(ring).width / 2, 0.85 * parts.line
    x, y = parts.box("N").right + 0.09 * size + half, 0.86 * size - box(ring).top
    bar = scaled(parts.bar(x - 0.9 * half, x + 0.9 * half, y - 0.08 * size - line / 2), 1, 0.85)
    return parts.finish(merged(parts["N"], moved(ring, x, y), bar), x + half + 0.06 * size)


def _schwa(parts: Parts) -> Outline:
    """An e turned over in its place, with its side bearings exchanged."""
    bounds, advance = parts.box("e"), parts.advance("e")
    centre = advance - bounds.centre - parts.style.slant * parts.style.x_height
    return parts.finish(moved(scaled(parts["e"], -1, -1), centre - bounds.centre), advance)


def _ano_teleia(parts: Parts) -> Outline:
    """The upper dot of a colon."""
    top = parts.box(":").top if ":" in parts else parts.style.x_height
    return _raised(parts, ".", top - parts.box(".").top)


def _multiply(parts: Parts) -> Outline:
    plus, half = parts.box("+"), 0.5**0.5
    cross = moved(parts["+"], -plus.centre, -plus.middle).transform(half, half, -half, half)
    return parts.finish(moved(cross, plus.centre, plus.middle), parts.advance("+"))


def _minus(parts: Parts, dots: bool = False) -> Outline:
    plus = parts.box("+")
    paths = [parts.bar(plus.left, plus.right, plus.middle)]
    if dots:
        dot = marks.mark(parts, "˙")
        reach = parts.line / 2 + box(dot).middle + 0.1 * parts.style.cap_height
        paths += [
            moved(dot, plus.centre, plus.middle - box(dot).middle + y) for y in (-reach, reach)
        ]
    return parts.finish(merged(*paths), parts.advance("+"))


def _dotless(parts: Parts, char: str) -> Outline:
    return parts.finish(parts.split_dot(char)[0], parts.advance(char))


def _spacing_accent(parts: Parts, char: str) -> Outline:
    rise = 0 if char == "˛" else parts.style.x_height + marks.clearance(parts)
    return parts.spaced(moved(marks.mark(parts, char), 0, rise), 0.08 * parts.style.cap_height)


# A recipe may use the characters that come before it.
RECIPES: dict[str, Callable[[Parts], Outline]] = {
    "ı": partial(_dotless, char="i"),
    "ȷ": partial(_dotless, char="j"),
    "Œ": partial(_ligature, first="O", second="E"),
    "œ": partial(_ligature, first="o", second="e"),
    "Ĳ": partial(_sequence, text="IJ"),
    "ĳ": partial(_sequence, text="ij"),
    "Ł": partial(_slashed, char="L"),
    "ł": partial(_slashed, char="l"),
    "Ŀ": partial(_dotted_l, char="L"),
    "ŀ": partial(_dotted_l, char="l"),
    "Ð": partial(_crossed, char="D", height=0.5, side=-1),
    "đ": partial(_crossed, char="d", height=0.84, side=1),
    "Ħ": partial(_crossed, char="H", height=0.77, side=0),
    "ħ": partial(_crossed, char="h", height=0.84, side=-1),
    "Þ": _capital_thorn,
    "þ": _small_thorn,
    "ð": _eth,
    "¡": partial(_inverted, char="!"),
    "¿": partial(_inverted, char="?"),
    "‚": partial(_lowered_quote, char="’"),
    "„": partial(_lowered_quote, char="”"),
    "‹": partial(_guillemet, count=1, direction=-1),
    "›": partial(_guillemet, count=1, direction=1),
    "«": partial(_guillemet, count=2, direction=-1),
    "»": partial(_guillemet, count=2, direction=1),
    "…": _ellipsis,
    "·": _middle_dot,
    "•": _bullet,
    "ª": partial(_superior, char="a", shrink=0.68),
    "º": partial(_superior, char="o", shrink=0.68),
    "°": partial(_superior, char="˚", shrink=1.3),
    "×": _multiply,
    "−": _minus,
    "÷": partial(_minus, dots=True),
    **{char: partial(_spacing_accent, char=char) for char in "ˇ¯˙˝˘˛΄΅"},
    "ə": _schwa,
    "№": _numero,
    "\N{GREEK ANO TELEIA}": _ano_teleia,
}
# Signs that repeat another.
COPIES = {"\N{GREEK QUESTION MARK}": ";", "\N{MODIFIER LETTER APOSTROPHE}": "’"}
# The script that a font needs before it gets a character, where that is not Unicode's.
SCRIPT = dict.fromkeys("΅\N{GREEK ANO TELEIA}\N{GREEK QUESTION MARK}", GREEK)
SCRIPT |= dict.fromkeys("№\N{MODIFIER LETTER APOSTROPHE}", CYRILLIC)
SCRIPT |= dict.fromkeys(VIETNAMESE_LETTERS + HOOK, VIETNAMESE)
# These come out closer to a designer's when built from these parts than when a model draws them.
BETTER_DERIVED = dict(zip("ıŁłÐđħ¡¿×", "iLlDdh!?+", strict=True)) | {"œ": "oe", "þ": "pl"}
# These need no other glyph to be drawn, but only belong in a font that has this one.
COMPANIONS = dict.fromkeys("‹›«»", ",") | dict.fromkeys("¯˙˘˛", "ˆ")
