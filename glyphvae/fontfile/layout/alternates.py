"""Further drawings of a letter, which take turns wherever the letter comes again."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fontTools.otlLib import builder
from fontTools.ttLib import TTFont

from glyphvae.fontfile.layout.features import add_feature
from glyphvae.fontfile.layout.swaps import called, listed

MEMORY = 24  # How many glyphs back the same letter is looked for.

Alternates = Mapping[str, Sequence[str]]


def add_alternates(font: TTFont, alternates: Alternates) -> None:
    """`calt` rotates them, and `salt` offers them."""
    if not alternates:
        return
    turns = [called(font, turn) for turn in _turns(alternates)]
    rotations = [_rotation(font, [name, *others], turns) for name, others in alternates.items()]
    add_feature(font, "GSUB", "calt", [builder.buildLookup(rotations)])
    choices = builder.buildAlternateSubstSubtable({n: [*each] for n, each in alternates.items()})
    add_feature(font, "GSUB", "salt", [builder.buildLookup([choices])])


def alternates_text(alternates: Alternates, glyphs: Sequence[str]) -> str:
    """The same in feature syntax, for a font of these `glyphs`."""
    if not alternates:
        return ""
    rotated = {name for letter, others in alternates.items() for name in (letter, *others)}
    lines = [f"@drawn_once = {listed(name for name in glyphs if name not in rotated)};"]
    lines += [f"@all_{name} = {listed([name, *others])};" for name, others in alternates.items()]
    for name in alternates:
        others = (f"@all_{other}" for other in alternates if other != name)
        lines.append(f"@not_{name} = {listed(['@drawn_once', *others])};")
    for number, changes in enumerate(_turns(alternates), 1):
        rule = f"sub {listed(changes)} by {listed(changes.values())};"
        lines += [f"lookup turn_{number} {{", f"    {rule}", f"}} turn_{number};"]
    lines += ["", "feature calt {"]
    for name, drawings in alternates.items():
        lines.append(f"    lookup rotate_{name} useExtension {{")
        for turn, distance in _rules(len(drawings)):
            context = " ".join([[name, *drawings][turn], *[f"@not_{name}"] * distance, name])
            lines.append(f"        sub {context}' lookup turn_{turn + 1};")
        lines.append(f"    }} rotate_{name};")
    choices = (f"    sub {name} from {listed(others)};" for name, others in alternates.items())
    return "\n".join([*lines, "} calt;", "", "feature salt {", *choices, "} salt;"])


def _turns(alternates: Alternates) -> list[dict[str, str]]:
    return [
        {name: others[turn] for name, others in alternates.items() if turn < len(others)}
        for turn in range(max(map(len, alternates.values())))
    ]


def _rules(alternates: int) -> Iterator[tuple[int, int]]:
    """The drawing that came last, and the glyphs since. After the last comes the letter itself."""
    return ((turn, distance) for distance in range(MEMORY) for turn in range(alternates))


def _rotation(font: TTFont, drawings: list[str], turns: Sequence[Any]) -> Any:
    """Given its classes, the builder need not sort every other glyph for each place of a rule."""
    others = tuple(name for name in font.getGlyphOrder() if name not in drawings)
    before, itself, after = (builder.ClassDefBuilder(useClass0=False) for _ in range(3))
    for glyphs in (others, *((name,) for name in drawings)):
        before.add(glyphs)
    itself.add(drawings[:1])
    rules = builder.ChainContextualRuleset()
    for turn, distance in _rules(len(drawings) - 1):
        # A class goes by any one of its glyphs.
        since = [[drawings[turn]], *[others[:1]] * distance]
        rules.addRule(builder.ChainContextualRule(since, [drawings[:1]], [], [turns[turn]]))
    chain = builder.ChainContextSubstBuilder(font, None)
    return chain.buildFormat2Subtable(rules, [before, itself, after])
