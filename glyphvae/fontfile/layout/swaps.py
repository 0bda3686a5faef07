"""`ccmp`: the forms that letters and marks take when they meet."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from fontTools.otlLib import builder
from fontTools.ttLib import TTFont

from glyphvae.fontfile.layout.features import add_feature, add_lookups
from glyphvae.fontfile.layout.marks import mark_set
from glyphvae.glyphs.anchors import TOP, Attachment, Swap


def add_swaps(font: TTFont, attachment: Attachment, settled: Container[str]) -> None:
    """Glyphs go by name. Two `settled` glyphs are left to the font's own rules."""
    chains = []
    for swap in attachment.swaps:
        if rules := list(_unsettled(swap, settled)):
            chain, single = builder.ChainContextSubstBuilder(font, None), called(font, swap.glyphs)
            subtables = [
                chain.buildFormat3Subtable(
                    builder.ChainContextualRule(
                        [after] * bool(after), [glyphs], [before] * bool(before), [single]
                    )
                )
                for glyphs, after, before in rules
            ]
            chains.append(builder.buildLookup(subtables, 0, mark_set(font, _seen(attachment))))
    add_feature(font, "GSUB", "ccmp", chains)


def called(font: TTFont, glyphs: Mapping[str, str]) -> Any:
    """Adds a substitution for contextual rules to call."""
    single = builder.SingleSubstBuilder(font, None)
    single.mapping.update(glyphs)
    (single.lookup_index,) = add_lookups(font, "GSUB", [single.build()])
    return single


def swaps_text(attachment: Attachment) -> str:
    """The same in feature syntax: the body of the feature."""
    lines = [f"@marks_above = {listed(_seen(attachment))};"] * bool(attachment.swaps)
    for number, (glyphs, after, before) in enumerate(attachment.swaps, 1):
        context = [listed(after), listed(glyphs) + "'", listed(before)]
        lines += [
            f"lookup meeting_{number} {{",
            "    lookupflag UseMarkFilteringSet @marks_above;",
            f"    sub {' '.join(filter(None, context))} by {listed(glyphs.values())};",
            f"}} meeting_{number};",
        ]
    return "\n".join(lines)


def listed(names: Iterable[str]) -> str:
    return f"[{text}]" if (text := " ".join(names)) else ""


def _seen(attachment: Attachment) -> list[str]:
    return [name for name, own in attachment.anchors.items() if "_" + TOP in own]


def _unsettled(swap: Swap, settled: Container[str]) -> Iterator[tuple[tuple[str, ...], ...]]:
    """A new glyph in any context, and a settled one in a new context."""

    def new(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in names if name not in settled)

    if glyphs := new(swap.glyphs):
        yield glyphs, swap.after, swap.before
    if glyphs := tuple(name for name in swap.glyphs if name in settled):
        if new(swap.after):
            yield glyphs, new(swap.after), swap.before
        if new(swap.before):
            yield glyphs, swap.after, new(swap.before)
