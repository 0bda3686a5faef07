"""A source to a finished font, stage by stage."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from glyphvae import progress
from glyphvae.completion import (
    building,
    making,
    outlining,
    redesigning,
    repertoire,
    restyling,
    styling,
    varying,
)
from glyphvae.completion.controls import FAMILY
from glyphvae.completion.design import Design
from glyphvae.completion.family_range import styled
from glyphvae.completion.result import Completion
from glyphvae.completion.varying import VariableCompletion
from glyphvae.fontfile import relatives
from glyphvae.fontfile.naming import check_name
from glyphvae.glyphs.glyph import Field, Glyph, as_glyph
from glyphvae.glyphs.scripts import is_everyday, script_of, scripts_begun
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
    wanted = repertoire.of(source, design, file.charset, chars)
    progress.begin("Drawing glyphs", 0, 0.3)
    if design.redraws:
        drawn, made = redesigning.redesigned(file, source, design, wanted.drawn)
        progress.begin("Building the font", 0.55, 1)
        font = restyling.restyled(source, made, design, name, wanted.chosen)
    else:
        drawn = making.draw(file, source, design, wanted.drawn)
        progress.begin("Tracing outlines", 0.3, 0.55)
        made = outlining.outlined(source, drawn, design)
        progress.begin("Building the font", 0.55, 1)
        font = building.extended(source, made, name, wanted.chosen)
    given = "".join(source.glyphs)
    kept = {c: glyph for c, glyph in drawn.items() if wanted.chosen is None or c in wanted.chosen}
    doubtful = _least_certain(kept, source, file.charset)
    return Completion(font, source, given, font.added, doubtful, wanted)


def finish_family(
    file: ModelFile, source: Source, design: Design, name: str | None, chars: str | None = None
) -> dict[str, Completion]:
    """`finish` for each of the four linked styles."""
    styling.require_controls(file, FAMILY["Bold Italic"])
    name = restyling.default_name(source, design) if name is None else name
    styles, notes = styled(design.controls, restyling.family_changes(source))
    source = replace(source, notes=source.notes + notes)
    members = {
        style: finish(file, source, replace(design, controls=controls), name, chars)
        for style, controls in progress.counted(styles.items())
    }
    linked = relatives.linked({style: member.font for style, member in members.items()})
    return {style: replace(members[style], font=font) for style, font in linked.items()}


def finish_variable(
    file: ModelFile, source: Source, design: Design, name: str | None, chars: str | None = None
) -> VariableCompletion:
    """`finish`, with a weight axis whose ends take after the static fonts of those weights."""
    styling.require_controls(file, FAMILY["Bold"])
    name = varying.family_name(source, design) if name is None else name
    (default,) = (finish(file, source, d, name, chars) for d in progress.counted([design], total=3))
    progress.begin("Drawing glyphs", 1 / 3, 1)
    return varying.with_axis(default, design, lambda end: finish(file, source, end, name, chars))


def _least_certain(made: Mapping[str, Glyph | Field], source: Source, charset: str) -> str:
    """The everyday letters and digits whose ink is greyest, which is how models hedge."""

    def doubt(char: str) -> float:
        ink = as_glyph(made[char]).raster.astype(np.float32)
        return float((ink * (1 - ink)).sum() / max(ink.sum(), 1))

    given = repertoire.as_known(source.glyphs, charset)
    everyday = [char for char in made if is_everyday(char) and char not in given]
    # A Latin font has μ only as a sign.
    scripts = {None, *scripts_begun([*made, *given])}
    ranked = sorted(
        (char for char in everyday if script_of(char) in scripts), key=doubt, reverse=True
    )
    return "".join(ranked[:_LEAST_CERTAIN])
