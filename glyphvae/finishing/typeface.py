"""All the shapes of a font: what was given, what was made, and what follows from the two."""

from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass, replace

from glyphvae.errors import InputError
from glyphvae.finishing.composing import blanks
from glyphvae.finishing.composing.composer import COMPOSABLE, compose
from glyphvae.finishing.style import Style, common_advance, measure
from glyphvae.glyphs import charsets, coverage
from glyphvae.glyphs.anchors import Attachment
from glyphvae.glyphs.outline import MAX_COORDINATE, NOTDEF, Addition, Outline
from glyphvae.glyphs.scripts import scripts_begun
from glyphvae.glyphs.shapes import has_ink, merged, moved

# The source's characters that are looked at. Others pass through without being decoded.
STUDIED = "".join(charsets.NAMED.values()) + COMPOSABLE + blanks.SPACES
_SOFT_HYPHEN = "\N{SOFT HYPHEN}"


@dataclass(frozen=True)
class Typeface:
    """`outlines` has every visible character, and `added` those that come with the `additions`."""

    style: Style
    outlines: dict[str, Outline]
    additions: dict[str, Addition]
    added: str
    attachment: Attachment = Attachment()


def assemble(
    present: Mapping[str, Outline],
    made: Mapping[str, Outline],
    em: int,
    fixed_pitch: bool,
    own: Container[str] | None = None,
    chosen: Collection[str] | None = None,
) -> Typeface | None:
    """Adds to the glyphs `present` in a source, and replaces no ink. None if nothing is visible.

    `own` names those of `made` that the user drew: by default all, if nothing is present.
    `chosen` has the characters to add: by default the usual ones of the scripts that are at hand.
    """
    given = {key: o for key, o in present.items() if key != NOTDEF and has_ink(o.path)}
    inked = {c: o for c, o in _cleaned(made).items() if c not in given and has_ink(o.path)}
    if not given and not inked:
        return None
    style = measure(given | inked, em)
    if given and fixed_pitch:
        style = replace(style, pitch=style.pitch or common_advance(given))

    inked = {char: _on_pitch(outline, style) for char, outline in inked.items()}
    if own is None:
        own = () if given else inked
    drawn = {char for char in inked if char in own}
    if chosen is None:
        chosen = {*coverage.usual(scripts_begun(given | inked)), *inked, *present} - {NOTDEF}
    # A font may mean its soft hyphen to be blank.
    visible = {*chosen, *drawn} - ({_SOFT_HYPHEN} & present.keys())
    additions, attachment = compose(given, inked, drawn, visible, style)
    added = "".join(key for key in additions if len(key) == 1 and key != _SOFT_HYPHEN)
    outlines = given | {char: additions[char].outline for char in added}
    additions |= blanks.lacking(present, made, given | inked, chosen, style)
    return Typeface(style, outlines, additions, added, attachment)


def _cleaned(made: Mapping[str, Outline]) -> dict[str, Outline]:
    for char, (path, advance) in made.items():
        numbers = (advance, *path.controlPointBounds)
        if advance < 0 or not all(abs(number) <= MAX_COORDINATE for number in numbers):
            raise InputError(f"the outline of {char!r} does not fit a font's coordinates")
    return {char: Outline(merged(path), round(advance)) for char, (path, advance) in made.items()}


def _on_pitch(outline: Outline, style: Style) -> Outline:
    if style.pitch is None:
        return outline
    return Outline(moved(outline.path, (style.pitch - outline.advance) / 2), style.pitch)
