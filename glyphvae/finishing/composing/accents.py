"""Letters and marks put together, in precomposed glyphs and by the rules that a shaper follows.

Both use the same anchors and forms, so a letter looks the same however it was typed.
"""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Container, Iterator
from contextlib import suppress

import pathops

from glyphvae.finishing.composing import combining, marks, seats
from glyphvae.finishing.composing.combining import APOSTROPHE, CASE, Form, Mark, Setting
from glyphvae.finishing.composing.parts import MissingPart, Parts
from glyphvae.glyphs import accented
from glyphvae.glyphs.accented import ACCENTED, DOTLESS
from glyphvae.glyphs.anchors import BOTTOM, TOP, TOP_RIGHT, Anchors, Attachment, Swap
from glyphvae.glyphs.outline import Addition, Outline
from glyphvae.glyphs.scripts import CYRILLIC, GREEK, HOOK, script_of
from glyphvae.glyphs.shapes import box, merged, moved, slanted, span, together

Components = tuple[tuple[str, int, int], ...]
# They lose their dot to an accent.
_SOFT_DOTTED = "ijіјįịɨɉḭ"


class Accents:
    """`glyphs` gathers what has been composed, with the marks and other forms that it uses.

    The glyphs that are `fixed` are in the source's font already, and stay as they are.
    """

    def __init__(self, parts: Parts, fixed: Container[str]) -> None:
        self.glyphs: dict[str, Addition] = {}
        self._parts, self._fixed, self._gap = parts, fixed, marks.clearance(parts)
        self._anchors: dict[str, Anchors] = {}
        self._marks: dict[Form, Mark] = {}

    def keep(self, key: str, glyph: Addition, anchors: Anchors | None = None) -> None:
        self.glyphs[key] = glyph
        self._parts.put(key, glyph.outline)
        self._anchors.pop(key, None)
        if anchors is not None:
            self._anchors[key] = anchors

    def copy(self, char: str, original: str) -> None:
        anchors = self._anchors_of(original) if seats.takes_marks(original) else None
        self.keep(
            char, Addition(self._parts.outline(original), self._components(original)), anchors
        )

    def mark(self, form: Form) -> Mark:
        if form not in self._marks:
            if form.key in self._fixed:
                self._marks[form] = combining.measured(self._parts, form.key, self._gap)
            else:
                self._marks[form] = combining.drawn(self._parts, form, self._gap)
                self.glyphs[form.key] = Addition(self._marks[form].outline)
        return self._marks[form]

    def compose(self, char: str) -> None:
        """Its base is at hand."""
        base, mark = ACCENTED[char]
        if char in accented.WITH_ACCENT_BEFORE:
            return self._with_accent_before(char, base)
        if char in accented.WITH_APOSTROPHE:
            mark = APOSTROPHE
        form, seat = combining.form_of(mark, self._setting(base)), combining.seat_of(mark)
        if seat == TOP and base in _SOFT_DOTTED:
            base = self._dotless(base)
        anchors, (accent, own) = self._anchors_of(base), self.mark(form)
        if seat is None or seat not in anchors:
            raise MissingPart(seat)
        (x, y), (held_x, held_y) = anchors[seat], own[f"_{seat}"]
        x, y = x - held_x, y - held_y
        (letter, advance), placed = self._parts.outline(base), moved(accent.path, x, y)
        ink = (
            together(letter, placed) if seat in (TOP, BOTTOM, TOP_RIGHT) else merged(letter, placed)
        )
        outline = Outline(ink, advance + self._room(base, mark, placed))
        onward = {seat: (own[seat][0] + x, own[seat][1] + y)} if seat in own else {}
        components = (*self._components(base), (form.key, x, y))
        return self.keep(char, Addition(outline, components), {**anchors, **onward})

    def _components(self, key: str) -> Components:
        """Those that draw a glyph. Some printers fail on components of components."""
        return (key in self.glyphs and self.glyphs[key].components) or ((key, 0, 0),)

    def _anchors_of(self, char: str) -> Anchors:
        if char not in self._anchors:
            self._anchors[char] = seats.measure(self._parts, char, self._gap)
        return self._anchors[char]

    def _setting(self, char: str) -> Setting:
        root, *worn = list(unicodedata.normalize("NFD", char))
        top = self._anchors_of(root)[TOP][1] if root in self._parts and root not in "ijіј" else 0
        tall = root.isupper() or top > 0.9 * self._parts.style.cap_height
        script = script_of(char) if script_of(char) in (CYRILLIC, GREEK) else None
        return Setting(script, tall, [*filter(accented.is_above, worn)] == [marks.CIRCUMFLEX])

    def _dotless(self, char: str) -> str:
        """The key of the letter without its dot."""
        plain = DOTLESS.get(self._components(char)[0][0], "")
        if plain in self._parts and len(self._components(char)) == 1:
            return plain
        if (key := f"uni{ord(char):04X}.dotless") not in self.glyphs:
            parts = self._parts
            body = slanted(parts.split_dot(char)[0], parts.style.slant)
            x, y = self._anchors_of(char)[TOP]
            top = (
                round(x - parts.style.slant * (y - parts.style.x_height)),
                round(parts.style.x_height),
            )
            anchors = {**self._anchors_of(char), TOP: top}
            self.keep(key, Addition(Outline(body, parts.advance(char))), anchors)
        return key

    def _room(self, base: str, mark: str, placed: pathops.Path) -> int:
        """What a mark at the right adds to the advance. That of ť and Ľ has room above them."""
        style = self._parts.style
        if not style.may_widen or not (
            mark == accented.HORN or (mark == APOSTROPHE and base in "dl")
        ):
            return 0
        right = box(slanted(placed, -style.slant)).right + style.slant * style.x_height / 2
        return round(0.7 * max(right - self._parts.advance(base), 0))

    def _with_accent_before(self, char: str, base: str) -> None:
        style, form = self._parts.style, Form(marks.TONOS)
        accent, letter = self.mark(form).outline.path, self._parts.upright(base)
        bounds = box(slanted(accent, -style.slant))
        y = round(box(letter).top - bounds.top)
        x = span(letter, y + bounds.bottom, y + bounds.top).left - 0.04 * style.cap_height
        room = 0 if style.pitch else math.ceil(max(bounds.width - x + 1, 0))
        x = round(x - bounds.right + room + style.slant * y)
        path, advance = self._parts.outline(base)
        outline = Outline(together(moved(path, room), moved(accent, x, y)), advance + room)
        shifted = tuple((key, left + room, up) for key, left, up in self._components(base))
        anchors = {name: (a + room, b) for name, (a, b) in self._anchors_of(base).items()}
        self.keep(char, Addition(outline, (*shifted, (form.key, x, y))), anchors)

    def attachment(self, chars: Collection[str]) -> Attachment:
        """For a font of these characters. It adds the forms that its swaps use to `glyphs`."""
        loose = [c for c in chars if unicodedata.combining(c) and combining.seat_of(c)]
        if not loose:
            return Attachment()
        letters = [char for char in chars if seats.takes_marks(char)]
        above = [mark for mark in loose if combining.seat_of(mark) == TOP]
        for mark in loose:
            self.mark(Form(mark))
        swaps = (
            *self._undotting(letters, above, chars),
            *self._forms(letters, above, HOOK in chars),
        )
        bare = [key for swap in swaps if swap.before for key in swap.glyphs.values()]
        anchors = {key: self._anchors_of(key) for key in (*letters, *bare)}
        return Attachment(anchors | {f.key: mark.anchors for f, mark in self._marks.items()}, swaps)

    def _undotting(
        self, letters: list[str], above: list[str], chars: Container[str]
    ) -> Iterator[Swap]:
        bare = {char: self._dotless(char) for char in letters if char in _SOFT_DOTTED}
        for theirs in (False, True):
            glyphs = {
                char: key
                for char, key in bare.items()
                if (char in self._fixed) == theirs and (len(key) > 1 or key in chars)
            }
            # How the source's own letters and marks meet is left to the source.
            before = tuple(mark for mark in above if not (theirs and mark in self._fixed))
            if glyphs and before:
                yield Swap(glyphs, before=before)

    def _forms(self, letters: list[str], above: list[str], has_tones: bool) -> Iterator[Swap]:
        """A first mark's form follows from its letter, and then a second's from the first."""
        on_letters = {char: self._setting(char) for char in letters}
        swaps = [*self._swaps(on_letters, above, has_tones)]
        on_marks = {
            form.key: Setting(None, form.suffix == CASE, form.accent == marks.CIRCUMFLEX)
            for form in self._marks
            if combining.seat_of(form.accent) == TOP and (form.suffix or form.key in above)
        }
        yield from (*swaps, *self._swaps(on_marks, above, has_tones))

    def _swaps(
        self, settings: dict[str, Setting], above: list[str], has_tones: bool
    ) -> Iterator[Swap]:
        groups = defaultdict(list)
        for key, setting in settings.items():
            roofed = setting.roofed and has_tones
            groups[setting._replace(roofed=roofed), key in self._fixed].append(key)
        for (setting, theirs), after in groups.items():
            glyphs = {}
            for mark in above:
                form = combining.form_of(mark, setting)
                if form.key != mark and not (theirs and mark in self._fixed):
                    with suppress(MissingPart):
                        self.mark(form)
                        glyphs[mark] = form.key
            if glyphs:
                yield Swap(glyphs, after=tuple(after))
