"""Saving a font as a designer's source, from as much of its own source as the format can hold."""

import re
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

import ufoLib2
from fontTools.feaLib.error import FeatureLibError
from fontTools.ttLib import TTFont

from glyphvae.fontfile import original
from glyphvae.fontfile.designs import anchoring
from glyphvae.fontfile.designs import ufo as ufo_copy
from glyphvae.fontfile.designs.decompiling import Components, add_layout, decompiled, own_components
from glyphvae.fontfile.designs.gains import gains_for
from glyphvae.fontfile.layout.layout import Layout
from glyphvae.fontfile.original import Original
from glyphvae.glyphs.outline import Addition
from glyphvae.sources.fonts.designs import open_masters
from glyphvae.sources.fonts.draft import UFO_SUFFIXES, Draft

_GLYPH_LISTS = (anchoring.CATEGORIES, "public.postscriptNames")
_PAIR_ADJUSTMENT = 2


def save_completed(
    draft: Draft,
    additions: Mapping[str, Addition],
    names: Mapping[str, str],
    layout: Layout,
    family: str | None,
    out: Path,
) -> list[str]:
    """The source with the additions. Returns what the user should know of the result."""
    gains, notes = gains_for(draft, additions, names, layout), []
    if draft.is_ufo != (out.suffix.lower() in UFO_SUFFIXES):
        ufo = next(iter(open_masters(draft.path, whole=True).values()))
        ufo_copy.add_gains(ufo, gains)
        for key, value in ufo_copy.renamed(family).items() if family else ():
            setattr(ufo.info, key, value)
        _write(ufo, {glyph.name for glyph in gains.glyphs}, out)
        if len(draft.masters) > 1:
            notes.append("A UFO holds one master; save as .glyphs to keep them all.")
        if ufo.data.fileNames or ufo.images.fileNames:
            notes.append(
                "A Glyphs source does not hold the UFO's images; save as .ufo to keep them."
            )
    elif draft.is_ufo:
        ufo_copy.write_copy(draft.path, gains, family, out)
    else:
        from glyphvae.fontfile.designs import glyphs_app

        glyphs_app.write_copy(draft.path, gains, family, out)
        if len(draft.masters) > 1:
            notes.append("In the other masters the made glyphs are reshaped, with the same points.")
    # `out` is in a scratch folder within the one that it is meant for.
    moved = out.parent.parent != draft.path.resolve().parent
    if moved and re.search(r"\binclude\s*\(", draft.master.features.text):
        notes.append("The features include other files, which were not copied.")
    return notes


def save_decompiled(
    font: TTFont,
    made: Container[str],
    components: Components,
    layout: Layout,
    base: Original,
    out: Path,
) -> list[str]:
    """For a font with no source, or one whose source's glyphs were all restyled."""
    draft, notes = base.draft, []
    source = original.load(base.data)
    names = {name: draft.names.get(name, name) if draft else name for name in font.getGlyphOrder()}
    if len(set(names.values())) < len(names):
        names = {name: name for name in names}
    # A glyph that waited for an empty one has been drawn in.
    kept = {n: parts for n, parts in own_components(source).items() if n not in base.waiting}
    ufo = decompiled(
        font, made, {n: p for n, p in kept.items() if n not in made} | {**components}, names
    )
    if draft and base.follow:
        ufo.features.text = draft.master.features.text
        ufo.lib.update(
            {key: draft.master.lib[key] for key in _GLYPH_LISTS if key in draft.master.lib}
        )
        for compiled_name, name in draft.names.items():
            for anchor in (
                draft.master[name].anchors if name in ufo and name in draft.master else ()
            ):
                x, y = base.follow(compiled_name, (anchor.x, anchor.y))
                ufo[name].appendAnchor({"name": anchor.name, "x": round(x), "y": round(y)})
        notes.append(
            "A restyled source has none of its own components, guidelines or further layers."
        )
    elif lost := _compiled_only(source):
        notes.append(f"A source cannot hold a font file's {lost}; save as .otf or .ttf for those.")
    add_layout(ufo, font, layout, names)
    _write(ufo, ufo.keys(), out)
    return notes


def _compiled_only(font: TTFont) -> str:
    lookups = font["GPOS"].table.LookupList if "GPOS" in font else None
    subtables = [s for lookup in (lookups.Lookup if lookups else ()) for s in lookup.SubTable]
    kinds = {getattr(subtable, "ExtSubTable", subtable).LookupType for subtable in subtables}
    held = {
        "substitutions": "GSUB" in font or "morx" in font,
        "mark positions": kinds - {_PAIR_ADJUSTMENT},
        "colours": {"COLR", "SVG ", "sbix", "CBDT"} & {*font.keys()},
    }
    return " or ".join(what for what, there in held.items() if there)


def _write(ufo: ufoLib2.Font, composed: Iterable[str], out: Path) -> None:
    """Components of the `composed` glyphs keep their places, on anchors or not."""
    if (suffix := out.suffix.lower()) in UFO_SUFFIXES:
        ufo.save(out, structure="zip" if suffix == ".ufoz" else "package")
        return
    import glyphsLib

    from glyphvae.fontfile.designs import glyphs_app

    for glyph in (ufo[name] for name in composed if ufo[name].components):
        parts = [(p.baseGlyph, p.transformation.dx, p.transformation.dy) for p in glyph.components]
        on_anchors = anchoring.sits_on_anchors(parts, lambda n: anchoring.anchors_of(ufo.get(n)))
        if not on_anchors or glyph.width != ufo[parts[0][0]].width:
            anchoring.pin(glyph)
    # Or each library's own default would restrict embedding.
    ufo.info.openTypeOS2Type = ufo.info.openTypeOS2Type or []
    try:
        font = glyphsLib.to_glyphs([ufo])
    except FeatureLibError:
        # Features that cannot be parsed yet cannot be split up either, and go in as one prefix.
        prefix = glyphsLib.classes.GSFeaturePrefix("Features", ufo.features.text)
        ufo.features.text = ""
        font = glyphsLib.to_glyphs([ufo])
        font.featurePrefixes.append(prefix)
    glyphs_app.write_new(glyphsLib.dumps(font), out)
