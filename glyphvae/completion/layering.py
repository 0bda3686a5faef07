"""Sources that are used again and again, and laid over one another."""

from collections.abc import Container, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from glyphvae import progress
from glyphvae.errors import blaming
from glyphvae.fontfile import original, unfinished
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.sources.lending import with_bare_letters
from glyphvae.sources.placing import Drawing, seen
from glyphvae.sources.source import Sight, Source
from glyphvae.tracing.trace import trace

_Drawing = TypeVar("_Drawing", Glyph, Outline, Drawing)


def ready(source: Source, label: Path, family: str) -> Source:
    """With its pictures traced, or its font opened, once. Messages will name it as `label`."""

    def traced(drawing: Drawing) -> Drawing:
        return trace(drawing, source.units_per_em) if isinstance(drawing, Glyph) else drawing

    if source.family:
        own = {char: traced(drawing) for char, drawing in progress.counted(source.own.items())}
        others = {char: tuple(map(traced, each)) for char, each in source.alternates.items()}
        return replace(source, path=label, others=(), family=family, own=own, alternates=others)
    if source.draft:
        return replace(source, path=label)
    with blaming(source.path):
        base = original.opened(source.path, source.compiled)
        original.characters(original.load(base.data))
    return replace(source, path=label, compiled=base.data, notes=source.notes + base.notes)


def with_lent_letters(layers: Iterable[Source], sight: Sight) -> list[Source]:
    """A drawn é also gives an e, unless a layer under it has one."""
    done: list[Source] = []
    for layer in layers:
        given = {char for each in (*done, layer) for char in (*each.glyphs, *each.own)}
        lent = {c: drawing for c, drawing in with_bare_letters(layer).own.items() if c not in given}
        done.append(replace(layer, own=layer.own | lent, glyphs=layer.glyphs | seen(lent, sight)))
    return done


def overlaid(base: Source, top: Source) -> Source:
    """`base` with the drawn or photographed letters of `top`, which replace its own."""
    scale = base.units_per_em / top.units_per_em
    source = replace(
        base,
        glyphs=base.glyphs | top.in_units(base.units_per_em),
        own=base.own | {char: _scaled(drawing, scale) for char, drawing in top.own.items()},
        alternates={char: each for char, each in base.alternates.items() if char not in top.own}
        | {char: tuple(_scaled(d, scale) for d in each) for char, each in top.alternates.items()},
        outlines=base.outlines | {c: _scaled(o, scale) for c, o in top.outlines.items()},
        notes=base.notes + top.notes,
    )
    return source if base.family else _unmapped(source, top.own)


def _scaled(drawing: _Drawing, scale: float) -> _Drawing:
    if isinstance(drawing, Glyph):
        return Glyph(drawing.raster, drawing.metrics.scaled(scale))
    return Outline(drawing.path.transform(scale, 0, 0, scale), scale * drawing.advance)


def _unmapped(source: Source, chars: Container[str]) -> Source:
    """The font file without these characters. An empty glyph stays, since it will be filled."""
    data = source.compiled or original.read(source.path)
    tables = original.load(data)
    present = {char: name for char, name in original.characters(tables).items() if char in chars}
    undrawn = source.draft.undrawn if source.draft else ()
    gone = {ord(char) for char, name in present.items() if name not in undrawn}
    if not gone:
        return source
    notes = source.notes
    if source.draft:
        # Letters can be added to a designer's source, but none of it is ever replaced.
        base = original.opened(source.path, data, source.draft)
        tables, notes = unfinished.finish(tables, tables, base, {}), notes + base.notes
    for table in tables["cmap"].tables:
        if table.isUnicode():
            table.cmap = {code: name for code, name in table.cmap.items() if code not in gone}
    return replace(source, compiled=original.dump(tables), draft=None, notes=notes)
