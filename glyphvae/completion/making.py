"""The glyphs that a source and a design need from the model."""

from collections.abc import Mapping

import numpy as np
from tqdm import tqdm

from glyphvae.completion import repertoire, styling
from glyphvae.completion.design import Design
from glyphvae.completion.drawing import Drawer
from glyphvae.completion.generator import for_setting_fonts
from glyphvae.finishing.traits import capitals, effects
from glyphvae.glyphs.glyph import Field, Glyph, Metrics, as_glyph
from glyphvae.model import manifold
from glyphvae.modelfile import ModelFile
from glyphvae.sources.source import Source


def draw(file: ModelFile, source: Source, design: Design, wanted: str) -> dict[str, Glyph | Field]:
    """The `wanted` glyphs. A trait is taken off the given letters, and put on the made ones."""
    if not wanted:
        return {}
    given = repertoire.as_known(source.glyphs, file.charset)
    orders: list[capitals.Order]
    # A blend has two sources, whose traits need not agree.
    if design.other:
        effect, orders = None, [(given, {char: char for char in wanted})]
    else:
        effect = effects.find(given)
        orders = capitals.orders(effect.plain if effect else given, wanted, file.charset)
    made: dict[str, Glyph | Field] = {}
    with tqdm(None, "Drawing", len(wanted), False, unit=" glyphs", disable=None) as bar:
        for shown, names in orders:
            chars = "".join(dict.fromkeys(names.values()))
            variants = {names[char]: n for char, n in design.variants.items() if char in names}
            drawer = _drawer(file, shown, design, source.units_per_em, chars)
            glyphs = drawer.draw(chars, shown, variants, bar.update)
            if effect:
                glyphs = dict(effect.apply({char: as_glyph(g) for char, g in glyphs.items()}))
            made |= {char: glyphs[name] for char, name in names.items()}
    return made


def _drawer(
    file: ModelFile, given: Mapping[str, Glyph], design: Design, em: int, chars: str
) -> Drawer:
    generator, fitted = for_setting_fonts(file), manifold.read_if_fitted(file)
    plain, corrections = generator.style_of(given), {}
    if fitted and fitted.precedents and not design.other:
        # Taken against the plain plan, so that they also fit other designs, bolds and italics.
        planned = generator.plan(plain, chars)
        corrections = fitted.precedents.corrections(
            {char: glyph.metrics for char, glyph in given.items()},
            {char: plan.box for char, plan in planned.items() if char not in given},
        )
    style = styling.style_for(file, generator, plain, given, design, em)
    return Drawer(generator, style, _guides(given, design, em), design.controls, corrections)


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
