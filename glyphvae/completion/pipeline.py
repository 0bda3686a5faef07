"""A source to a finished font, stage by stage."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from glyphvae.completion import building, outlining, repertoire, restyling, styling
from glyphvae.completion.controls import FAMILY
from glyphvae.completion.design import Design
from glyphvae.completion.drawing import Drawer
from glyphvae.completion.generator import for_setting_fonts
from glyphvae.completion.result import Completion
from glyphvae.finishing.traits import capitals, effects
from glyphvae.fontfile import relatives
from glyphvae.fontfile.naming import check_name
from glyphvae.glyphs.glyph import Field, Glyph, Metrics, as_glyph
from glyphvae.glyphs.scripts import LATIN, script_of, with_twins
from glyphvae.modelfile import ModelFile
from glyphvae.runtime import collector_paused
from glyphvae.sources.source import Source

_LEAST_CERTAIN = 5


@collector_paused()
def finish(
    file: ModelFile, source: Source, design: Design, name: str | None, chars: str | None = None
) -> Completion:
    """Completes a source that has been read. `chars` limits what is drawn."""
    name = None if name is None else check_name(name)
    styling.require_controls(file, design.controls)
    scripts = repertoire.scripts_of(source, design, file.charset)
    wanted = repertoire.wanted(source, design, file.charset, scripts)
    limit = wanted if chars is None else with_twins(chars)
    drawn = draw(file, source, design, "".join(char for char in wanted if char in limit))
    # A blend's weight is that of neither source.
    weighed = {} if design.other or not drawn else source.glyphs
    made = outlining.weighted(weighed, drawn, source.units_per_em, design.controls.change[0])
    if design.redraws:
        font = restyling.restyled(source, made, design, name)
    else:
        font = building.extended(source, made, name)
    given = "".join(source.glyphs)
    return Completion(font, source, given, font.added, _least_certain(drawn, source, file.charset))


def finish_family(
    file: ModelFile, source: Source, design: Design, name: str | None, chars: str | None = None
) -> dict[str, Completion]:
    """`finish` for each of the four linked styles."""
    styling.require_controls(file, FAMILY["Bold Italic"])
    name = restyling.default_name(source, design) if name is None else name
    members = {
        style: finish(file, source, replace(design, controls=design.controls + change), name, chars)
        for style, change in restyling.family_changes(source).items()
    }
    linked = relatives.linked({style: member.font for style, member in members.items()})
    return {style: replace(members[style], font=font) for style, font in linked.items()}


def draw(file: ModelFile, source: Source, design: Design, wanted: str) -> dict[str, Glyph | Field]:
    """The `wanted` glyphs. A trait is taken off the given letters, and put on the made ones."""
    if not wanted:
        return {}
    generator, em = for_setting_fonts(file), source.units_per_em
    given = repertoire.as_known(source.glyphs, file.charset)
    # A blend has two sources, whose traits need not agree.
    effect = None if design.other else effects.find(given)
    plain = effect.plain if effect else given
    as_named = [(plain, {char: char for char in wanted})]
    made: dict[str, Glyph | Field] = {}
    with tqdm(None, "Drawing", len(wanted), False, unit=" glyphs", disable=None) as bar:
        for shown, names in (
            as_named if design.other else capitals.orders(plain, wanted, file.charset)
        ):
            style = styling.style_for(file, generator, shown, design, em)
            drawer = Drawer(generator, style, _guides(shown, design, em), design.controls)
            variants = {names[char]: n for char, n in design.variants.items() if char in names}
            glyphs = drawer.draw(
                "".join(dict.fromkeys(names.values())), shown, variants, bar.update
            )
            if effect:
                glyphs = dict(effect.apply({char: as_glyph(g) for char, g in glyphs.items()}))
            made |= {char: glyphs[name] for char, name in names.items()}
    return made


def _guides(given: Mapping[str, Glyph], design: Design, em: int) -> dict[str, Metrics]:
    """Where the given letters would stand, so that a redrawn font keeps its heights and pitch."""
    theirs = design.other.in_units(em) if design.other else given
    guides = {}
    for char in given.keys() & theirs.keys():
        box = np.array([1 - design.blend, design.blend]) @ [
            given[char].metrics,
            theirs[char].metrics,
        ]
        guides[char] = styling.widened(Metrics(*box.tolist()), design.controls)
    return guides


def _least_certain(made: Mapping[str, Glyph | Field], source: Source, charset: str) -> str:
    """The everyday letters and digits whose ink is greyest, which is how models hedge."""

    def doubt(char: str) -> float:
        ink = as_glyph(made[char]).raster.astype(np.float32)
        return float((ink * (1 - ink)).sum() / max(ink.sum(), 1))

    given = repertoire.as_known(source.glyphs, charset)
    everyday = (
        c for c in made if c.isalnum() and (c.isascii() or script_of(c) not in (LATIN, None))
    )
    ranked = sorted((char for char in everyday if char not in given), key=doubt, reverse=True)
    return "".join(ranked[:_LEAST_CERTAIN])
