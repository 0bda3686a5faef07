"""The style that a design asks for: the given letters', blended, steered or sampled."""

from collections.abc import Mapping

import numpy as np

from glyphvae.completion.controls import RANGES, UNCHANGED, Controls
from glyphvae.completion.design import Design
from glyphvae.completion.generator import Generator
from glyphvae.completion.measures import measure
from glyphvae.completion.repertoire import as_known
from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import most_telling
from glyphvae.glyphs.glyph import Glyph, Metrics, as_glyph
from glyphvae.model import manifold
from glyphvae.model.styles import Change, Planned, Style
from glyphvae.modelfile import ModelFile

_SHOWN_IN_A_BLEND, _TRIAL_LETTERS = 8, 8
_CORRECTIONS = 2
# A change that a model hardly follows is not pushed further than this past what was asked.
_MOST_CORRECTION = np.array([0.4, 0.12])


def working_controls(file: ModelFile) -> list[str]:
    """Width comes from the boxes. The others take pairs of styles, or else fitted directions."""
    if file.preset.restyled:
        return list(RANGES)
    ways = manifold.read(file).directions["z"]
    return [name for name, way in zip(RANGES, ways, strict=True) if way.any() or name == "wider"]


def require_controls(file: ModelFile, controls: Controls) -> None:
    for name in RANGES:
        if getattr(controls, name) and name not in working_controls(file):
            raise InputError(f"{file.path}: its training fonts vary too little to learn `{name}`")


def style_for(
    file: ModelFile,
    generator: Generator,
    style: Style,
    given: Mapping[str, Glyph],
    design: Design,
    em: int,
) -> Style:
    """`style` and `em` are those of `given`."""
    if design.other:
        other = as_known(design.other.in_units(em), generator.charset)
        style = _blended(generator, given, other, design.blend)
    # Or a one-storey a would come back with the safer two. An italic may want other forms.
    elif design.redraws and not (drawn_lean(design) and generator.learned_changes):
        style = generator.keeping_forms(style, given)
    if design.controls != UNCHANGED:
        style = _steered(
            file, generator, style, most_telling("".join(given), _TRIAL_LETTERS), design
        )
    return style if design.seed is None else generator.varied(style, design.seed)


def drawn_lean(design: Design) -> float:
    """The part of the asked lean that the model draws. The rest is a shear."""
    return 0 if design.oblique else design.controls.change[1]


def widened(box: Metrics, controls: Controls) -> Metrics:
    factor = 1 + controls.wider / 100
    return box._replace(
        left=factor * box.left, right=factor * box.right, advance=factor * box.advance
    )


def _drawn(
    generator: Generator, style: Style, chars: str, controls: Controls = UNCHANGED
) -> dict[str, Glyph]:
    plans = generator.plan(style, chars)
    plans = {char: Planned(widened(box, controls), form) for char, (box, form) in plans.items()}
    return {char: as_glyph(drawn) for char, drawn in generator.draw(style, plans)}


def _blended(
    generator: Generator, first: Mapping[str, Glyph], second: Mapping[str, Glyph], share: float
) -> Style:
    """Memories mix item by item, so each font is first given the letters that the other shows."""
    shown = {c for font in (first, second) for c in most_telling("".join(font), _SHOWN_IN_A_BLEND)}
    styles = []
    for font in (dict(first), dict(second)):
        if lacking := "".join(sorted(shown - font.keys())):
            font |= _drawn(generator, generator.style_of(font), lacking)
        styles.append(generator.style_of({char: font[char] for char in shown}))
    return generator.mixed(styles[0], styles[1], share)


def _steered(
    file: ModelFile, generator: Generator, style: Style, trial: str, design: Design
) -> Style:
    """Draws a few letters, measures them, and asks for more or less until they change as asked."""

    def changed(change: np.ndarray) -> Style:
        if generator.learned_changes:
            return generator.changed(style, Change(*change))
        return generator.shifted(style, manifold.read(file).steps(Change(*change)))

    def measured(candidate: Style, controls: Controls) -> np.ndarray:
        stroke, _, lean = measure(_drawn(generator, candidate, trial, controls).values())
        return np.array([stroke, lean])

    asked = np.array([design.controls.change[0], drawn_lean(design)])
    goal, correction = measured(style, UNCHANGED) + asked, np.zeros(2)
    for _ in range(_CORRECTIONS):
        miss = np.nan_to_num(goal - measured(changed(asked + correction), design.controls))
        # A face that was not asked to lean must not be leant by an error of measurement.
        correction = (correction + miss * [1, asked[1] > 0]).clip(
            -_MOST_CORRECTION, _MOST_CORRECTION
        )
    return changed(asked + correction)
