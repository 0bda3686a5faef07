"""What to draw for a source: its traits, and any style controls, blend or other forms of glyphs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from glyphvae import steps
from glyphvae.explore import latents, manifold
from glyphvae.explore.controls import UNCHANGED, Controls
from glyphvae.fontfile import original
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.naming import MAX_LENGTH, family_of
from glyphvae.fontfile.relatives import credited
from glyphvae.fontfile.shapes import moved, slanted
from glyphvae.glyphs.charsets import most_telling
from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.modelfile import ModelFile
from glyphvae.sources.source import Source

if TYPE_CHECKING:
    from glyphvae.model.glyph_vae import GlyphVAE

_SHOWN_IN_A_BLEND = 16
_MIDDLE_HEIGHT = 0.27  # Of a small letter, in ems.


@dataclass(frozen=True)
class Design:
    """The default keeps the source's letters exactly, and gives the others their safest forms.

    Attributes:
        other, blend: A second font, and how far to go towards it, from 0 to 1.
        variants: For some characters, which other design to take, from 1.
        seed: Samples another plausible design of the whole font.
    """

    controls: Controls = UNCHANGED
    other: Source | None = None
    blend: float = 0
    variants: Mapping[str, int] = field(default_factory=dict)
    seed: int | None = None

    @property
    def redraws(self) -> bool:
        """Whether the given letters must change too, for the font to stay uniform."""
        return self.other is not None or self.controls != UNCHANGED


def draw(
    file: ModelFile, source: Source, design: Design, chars: str | None = None
) -> tuple[dict[str, Glyph], dict[str, float]]:
    """The glyphs that the model must supply, or those among `chars`, and the doubt about each."""
    manifold.require(file, design.controls)
    wanted = file.charset if design.redraws else steps.wanted(source, file.charset)
    wanted = "".join(char for char in wanted if chars is None or char in chars)
    if not wanted:
        return {}, {}

    # A blend has two sources, whose traits need not agree.
    if design.other:
        return _drawn(file, source, design, wanted)

    # These load SciPy, which a bad file should not have to wait for.
    from glyphvae.traits import capitals, effects

    effect = effects.find(source.glyphs)
    plain, made, doubts = effect.plain if effect else source.glyphs, {}, {}
    for given, names in capitals.orders(plain, wanted, file.charset):
        variants = {names[char]: n for char, n in design.variants.items() if char in names}
        part = replace(source, glyphs=dict(given)), replace(design, variants=variants)
        glyphs, their_doubts = _drawn(file, *part, "".join(dict.fromkeys(names.values())))
        if effect:
            glyphs = effect.apply(glyphs)
        for char, name in names.items():
            made[char], doubts[char] = glyphs[name], their_doubts[name]
    return {char: made[char] for char in wanted}, doubts


def _drawn(
    file: ModelFile, source: Source, design: Design, wanted: str
) -> tuple[dict[str, Glyph], dict[str, float]]:
    from glyphvae.fontfile.mend import mend
    from glyphvae.model import drawing

    model = steps.load_model(file)
    kept = {}
    if design.other:
        style = _blended(model, source, design.other, design.blend)
    else:
        style = drawing.encode(model, source.glyphs)
        if design.redraws:
            # Or a one-storey a that was given would come back with the safer two storeys.
            kept = drawing.forms_of(model, style, source.glyphs)
    if design.controls != UNCHANGED:
        style = latents.moved(style, manifold.read(file).steps(design.controls))
    made, doubts = drawing.decode(model, style, wanted, design.seed, kept=kept)

    def redraw(chars: str, rank: int) -> dict[str, Glyph]:
        return drawing.decode(model, style, chars, design.seed, choice=rank, kept=kept)[0]

    made = mend(source.glyphs, made, redraw)
    for variant in set(design.variants.values()):
        if varied := "".join(char for char in wanted if design.variants.get(char) == variant):
            made |= drawing.decode(model, style, varied, seed=variant, choice=variant, kept=kept)[0]
    return made, doubts


def build_font(source: Source, made: Mapping[str, Glyph], design: Design, name: str | None) -> Font:
    """The font of what `draw` made."""
    if not design.redraws:
        return steps.build_font(source, made, name)
    parents = [source, design.other] if design.other else [source]
    files = [original.load(p.compiled or original.read(p.path)) for p in parents if not p.family]
    if name is None:
        name = source.family or family_of(files[0], source.path.stem)[:MAX_LENGTH]
    outlines = steps.trace_all(_guides(source, design), made, source.units_per_em)
    if (lean := design.controls.lean) < 0:
        recentring = -lean * _MIDDLE_HEIGHT * source.units_per_em
        for char, outline in outlines.items():
            outlines[char] = outline._replace(path=moved(slanted(outline.path, lean), recentring))
    font = Font.new(outlines, name, source.units_per_em)
    font.credit(source.path, source.glyphs)
    return credited(font, files)


def _blended(model: "GlyphVAE", first: Source, second: Source, share: float) -> latents.Style:
    """Memories mix item by item, so each font is first given the letters that the other shows."""
    from glyphvae.model import drawing

    fonts = first.glyphs, _in_units_of(first, second)
    shown = {c for font in fonts for c in most_telling("".join(font), _SHOWN_IN_A_BLEND)}
    styles = []
    for font in fonts:
        if lacking := "".join(sorted(shown - font.keys())):
            font = font | drawing.draw(model, font, lacking)[0]
        styles.append(drawing.encode(model, {char: font[char] for char in shown}))
    return latents.mixed(styles[0], styles[1], share)


def _in_units_of(source: Source, other: Source) -> dict[str, Glyph]:
    scale = source.units_per_em / other.units_per_em
    return {
        c: Glyph(glyph.raster, glyph.metrics.scaled(scale)) for c, glyph in other.glyphs.items()
    }


def _guides(source: Source, design: Design) -> dict[str, Glyph]:
    """Where the given letters would stand, so that a redrawn font keeps its heights and pitch."""
    theirs = _in_units_of(source, design.other) if design.other else source.glyphs
    widening = 1 + design.controls.wider / 100 * np.array([1, 0, 1, 0, 1])
    guides = {}
    for char in source.glyphs.keys() & theirs.keys():
        boxes = [source.glyphs[char].metrics, theirs[char].metrics]
        box = np.array([1 - design.blend, design.blend]) @ boxes * widening
        guides[char] = source.glyphs[char]._replace(metrics=Metrics(*box.tolist()))
    return guides
