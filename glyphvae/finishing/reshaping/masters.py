"""Made glyphs for a source's other masters. They keep their points, and so they interpolate."""

from collections.abc import Callable, Mapping

from pathops import Path

from glyphvae.finishing.reshaping.following import Redrawn, carried
from glyphvae.finishing.reshaping.reshaping import Build, Reshaping
from glyphvae.glyphs.outline import Addition, Outline
from glyphvae.glyphs.shapes import has_ink, moved, together

Master = Callable[[str], Outline]


def for_master(
    made: Mapping[str, Addition], letters: Mapping[str, str], own: Master, other: Master, em: int
) -> dict[str, Addition]:
    """Changes glyphs that were made for one master as the given `letters` change in the other.

    Glyphs go by name, and `letters` has the name of each character.
    """
    pairs = {char: (own(name), other(name)) for char, name in letters.items() if name not in made}
    shared = {char: pair for char, pair in pairs.items() if all(has_ink(o.path) for o in pair)}
    if not shared:
        return dict(made)
    builds = [Build.of({char: pair[side] for char, pair in shared.items()}, em) for side in (0, 1)]
    reshaping = Reshaping(em, builds[0], builds[1])
    result: dict[str, Addition] = {}

    def both(name: str) -> Redrawn:
        if name not in made:
            return Redrawn(own(name), other(name))
        if name not in result:
            outline, components = made[name][:2]
            result[name] = (
                composite(made[name]) if components else Addition(reshaping.outline(outline))
            )
        return Redrawn(made[name].outline, result[name].outline)

    def composite(glyph: Addition) -> Addition:
        (base, base_x, base_y), *marks = glyph.components
        letter, start = both(base), round(base_x * reshaping.widening)
        components, ink = [(base, start, base_y)], Path(letter.after.path)
        for name, x, y in marks:
            old, new = both(name)
            mark = Redrawn(old._replace(path=moved(old.path, x - base_x, y - base_y)), new)
            x, y = map(round, carried(mark, letter, reshaping))
            components.append((name, start + x, base_y + y))
            ink = together(ink, moved(new.path, x, y))
        advance = letter.after.advance + glyph.outline.advance - letter.before.advance
        return Addition(Outline(moved(ink, start, base_y), advance), tuple(components))

    for name in made:
        both(name)
    return result
