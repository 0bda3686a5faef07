"""The loose ends of a font in progress: glyphs built on empty ones, and those that stay empty."""

from collections.abc import Iterable, Mapping

import pathops
from fontTools.ttLib import TTFont

from glyphvae.fontfile import original
from glyphvae.fontfile.glyph_tables import write_outline
from glyphvae.fontfile.original import Original
from glyphvae.glyphs.outline import NOTDEF, Outline
from glyphvae.glyphs.shapes import has_ink, merged, moved
from glyphvae.sources.fonts.composites import Parts, colour_layers, silhouette


def present(
    font: TTFont, base: Original, keys: Iterable[str], made: Mapping[str, Outline]
) -> dict[str, Outline]:
    """Those of `keys` that the font has, as they will look once the `made` letters are in it."""
    names = original.characters(font) | {NOTDEF: font.getGlyphName(0)}
    wanted = {key: names[key] for key in keys if key in names}
    drawn = original.outlines(font, set(wanted.values()))
    for name, layers in colour_layers(font).items():
        if name in drawn and not has_ink(drawn[name].path):
            drawn[name] = silhouette(font, name, layers)
    letters = {names[char]: made[char] for char in made if char in names and char.isalpha()}
    for name in drawn.keys() & base.waiting.keys():
        parts = base.waiting[name]
        if has_ink(drawn[name].path) and all(part in letters for part, _ in parts):
            drawn[name] = _with_parts(font, name, parts, letters)
        else:
            # Nobody can have placed an accent that was never drawn, so it is composed afresh.
            drawn[name] = Outline(pathops.Path(), drawn[name].advance)
    return {key: drawn[name] for key, name in wanted.items()}


def finish(font: TTFont, before: TTFont, base: Original, filled: Mapping[str, Outline]) -> TTFont:
    """Passes the ink of the `filled` glyphs on, and leaves out a source's undrawn glyphs."""
    done = set(filled)
    for name, parts in base.waiting.items():
        if name not in filled and any(part in filled for part, _ in parts):
            write_outline(font, name, _with_parts(before, name, parts, filled))
            done.add(name)
    undrawn = base.draft.undrawn - done if base.draft else ()
    return _without(font, set(undrawn)) if undrawn else font


def _with_parts(font: TTFont, name: str, parts: Parts, filled: Mapping[str, Outline]) -> Outline:
    path, advance = original.outlines(font, [name])[name]
    first, placing = parts[0]
    if first in filled and not placing.dx and advance == font["hmtx"][first][0]:
        # It was as wide as the empty letter, and its accent was placed for that width.
        path = moved(path, (filled[first].advance - advance) / 2 if advance else 0)
        advance = filled[first].advance
    inks = [filled[part].path.transform(*at) for part, at in parts if part in filled]
    return Outline(merged(path, *inks), advance)


def _without(font: TTFont, names: set[str]) -> TTFont:
    """With them go their rules, or a ligature that is yet to be drawn would swallow its letters."""
    from fontTools import subset

    font, everything = original.load(original.dump(font)), ["*"]
    options = subset.Options(
        layout_closure=False,
        layout_features=everything,
        name_IDs=everything,
        name_languages=everything,
        name_legacy=True,
        glyph_names=True,
        notdef_outline=True,
        legacy_cmap=True,
        drop_tables=[],
        passthrough_tables=True,
        prune_unicode_ranges=False,
        prune_codepage_ranges=False,
    )
    subsetter = subset.Subsetter(options)
    kept = [name for name in font.getGlyphOrder() if name not in names]
    selectors = [code for table in font["cmap"].tables for code in getattr(table, "uvsDict", ())]
    subsetter.populate(glyphs=kept, unicodes=selectors)
    subsetter.subset(font)
    return original.load(original.dump(font))
