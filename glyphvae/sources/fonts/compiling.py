"""A font in progress, compiled so that it can be completed as a font file is."""

import copy
import io
from collections.abc import Iterable
from pathlib import Path

import ufo2ft
import ufoLib2
from fontTools import agl
from fontTools.feaLib.error import FeatureLibError
from fontTools.feaLib.parser import Parser
from fontTools.ttLib import TTFont
from ufo2ft.constants import FEATURE_WRITERS_KEY, FILTERS_KEY
from ufo2ft.featureCompiler import FeatureCompiler
from ufo2ft.util import makeOfficialGlyphOrder

from glyphvae.errors import brief
from glyphvae.sources.fonts import composites
from glyphvae.sources.fonts.draft import UFO_SUFFIXES, Draft

_UNEXPORTED = "public.skipExportGlyphs"
_OWN_PLUGINS = (
    "ufo2ft.filters",
    "ufo2ft.featureWriters",
    "glyphsLib.filters",
    "glyphsLib.featureWriters",
)
_MOST_LISTED = 8


def compile_draft(path: Path, masters: dict[str, ufoLib2.Font]) -> Draft:
    """The first master's default layer as a CFF font, with its names, kerning and features."""
    ufo = copy.deepcopy(next(iter(masters.values())))
    ufo.info.familyName = ufo.info.familyName or path.stem
    ufo.info.openTypeOS2Type = ufo.info.openTypeOS2Type or []
    notes = _leave_out_open_contours(ufo) + _leave_out_plugins(ufo)
    if len(masters) > 1:
        notes.append(f"Of the {len(masters)} masters, {ufo.info.styleName} is the one completed.")

    # Glyphs that will not be exported are compiled too, since features may name them.
    unexported = set(ufo.lib.pop(_UNEXPORTED, ())) & set(ufo.keys())
    absent = {part.baseGlyph for glyph in ufo for part in glyph.components} - set(ufo.keys())
    absent |= _named_only_by_features(ufo, path.parent)
    for name in sorted(absent):
        ufo.newGlyph(name)
    meanings = _encode(ufo, unexported, path.suffix.lower() not in UFO_SUFFIXES)
    coloured = {*ufo.lib.get("com.github.googlei18n.ufo2ft.colorLayers", ())}
    if "com.github.googlei18n.ufo2ft.colorPalettes" in ufo.lib:
        coloured |= {g.name for layer in list(ufo.layers)[1:] for g in layer if g.contours}
    empty = absent | {
        name
        for name, meaning in meanings.items()
        if not (ufo[name].contours or ufo[name].components or name in coloured)
        and any(map(composites.is_visible, meaning))
    }
    waiting = composites.uses(
        ufo.keys(), lambda n: [(c.baseGlyph, c.transformation) for c in ufo[n].components], empty
    )
    inkless = {name for name in waiting if ufo[name].getControlBounds(ufo) is None}

    try:
        font = _compiled(ufo, path.parent)
    except FeatureLibError as error:
        cause = brief(ValueError(error.args[0]))
        notes.append(f"The features do not compile ({cause}), so font files go without them.")
        ufo.features.text = ""
        font = _compiled(ufo, path.parent)
    order = makeOfficialGlyphOrder({".notdef": None} | dict.fromkeys(ufo.keys()), ufo.glyphOrder)
    # Filters can add glyphs, which come last.
    if len(order) != len(font.getGlyphOrder()):
        order = font.getGlyphOrder()
    renamed = dict(zip(order, font.getGlyphOrder(), strict=True))
    font.save(compiled := io.BytesIO())
    return Draft(
        path,
        masters,
        compiled.getvalue(),
        {new: old for old, new in renamed.items()},
        {renamed.get(n, n): [(renamed.get(p, p), at) for p, at in waiting[n]] for n in waiting},
        frozenset(renamed.get(n, n) for n in (empty | inkless | unexported) - {".notdef"}),
        tuple(notes),
    )


class _TidyFeatureCompiler(FeatureCompiler):
    def _write_temporary_feature_file(self, features: str) -> None:
        """ufo2ft would leave a copy of features that fail in the system's temporary folder."""


def _compiled(ufo: ufoLib2.Font, folder: Path) -> TTFont:
    return ufo2ft.compileOTF(
        ufo,
        optimizeCFF=ufo2ft.CFFOptimization.SPECIALIZE,
        feaIncludeDir=str(folder),
        featureCompilerClass=_TidyFeatureCompiler,
    )


def listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more


def _leave_out_open_contours(ufo: ufoLib2.Font) -> list[str]:
    sketched = []
    for glyph in ufo:
        # A lone point is how UFO 2 and older editors hold an anchor.
        if any(contour.open and len(contour) > 1 for contour in glyph.contours):
            sketched.append(str(glyph.name))
        glyph.contours = [contour for contour in glyph.contours if not contour.open]
    return [f"Open contours are not ink, and were passed over in {listed(sketched)}."] * bool(
        sketched
    )


def _leave_out_plugins(ufo: ufoLib2.Font) -> list[str]:
    """ufo2ft imports whatever modules a UFO's lib names, and a source must not run code."""
    foreign = []
    for key, field in ((FILTERS_KEY, "namespace"), (FEATURE_WRITERS_KEY, "module")):
        plugins = ufo.lib.get(key, [])
        modules = [plugin.get(field, _OWN_PLUGINS[0]) for plugin in plugins]
        if others := [module for module in modules if module not in _OWN_PLUGINS]:
            foreign += others
            # With no list of feature writers, the usual ones are used.
            del ufo.lib[key]
            if key == FILTERS_KEY:
                ufo.lib[key] = [p for p, m in zip(plugins, modules, strict=True) if m not in others]
    return [f"The source's build plug-ins were not run: {listed(foreign)}."] * bool(foreign)


def _named_only_by_features(ufo: ufoLib2.Font, folder: Path) -> set[str]:
    parser = Parser(io.StringIO(ufo.features.text), [".notdef", *ufo.keys()], includeDir=folder)
    try:
        parser.parse()
    except FeatureLibError:
        return set(parser.missing)
    return set()


def _encode(ufo: ufoLib2.Font, unexported: set[str], from_glyphs_app: bool) -> dict[str, str]:
    """Gives each code point one glyph, by its name if need be. Returns what each glyph spells."""
    meanings, taken = {}, set()
    # Of two glyphs that claim a character, a drawn one has it.
    glyphs = sorted(ufo, key=lambda g: (not g.unicodes, not (g.contours or g.components), g.name))
    for glyph in glyphs:
        name = own_name = str(glyph.name)
        if from_glyphs_app and not glyph.unicodes:
            from glyphsLib.glyphdata import get_glyph

            name = get_glyph(name).production_name or name
        meaning = meanings[own_name] = "".join(map(chr, glyph.unicodes)) or agl.toUnicode(name)
        is_plain = glyph.unicodes or (len(meaning) == 1 and "." not in name and "_" not in name)
        claimed = map(ord, meaning) if is_plain and glyph.name not in unexported else ()
        glyph.unicodes = [code for code in dict.fromkeys(claimed) if code not in taken]
        taken.update(glyph.unicodes)
    return meanings
