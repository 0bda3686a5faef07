"""A completed font with a weight axis, and the static weights that it takes after."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphvae import progress
from glyphvae.completion.controls import RANGES
from glyphvae.completion.design import Design
from glyphvae.completion.restyling import default_name, family_changes
from glyphvae.completion.result import Completion
from glyphvae.fontfile import relatives
from glyphvae.fontfile.claims import claims_of
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.naming import with_ending
from glyphvae.fontfile.variable.axis import BOLD, REGULAR, Axis
from glyphvae.fontfile.variable.font import VariableFont
from glyphvae.sources.source import Source

# An end that lies further than this beyond the controls' range is made by geometry alone.
_FURTHEST_REACH = 1.6


@dataclass(frozen=True)
class VariableCompletion(Completion):
    """A finished variable font. `font` is its default instance, which a specimen shows."""

    variable: VariableFont = field(kw_only=True)

    @property
    def axis(self) -> Axis:
        return self.variable.axis

    def save(self, path: str | Path) -> list[str]:
        """Writes a .ttf, .otf, .woff2 or .woff, or a .designspace with its UFOs beside it."""
        return self.variable.save(path)

    def tables(self) -> TTFont:
        return self.variable.tables()


def family_name(source: Source, design: Design) -> str | None:
    """None for the usual name, unless that ends in Static, as a variable source's does."""
    name = default_name(source, design)
    return (
        with_ending(name.removesuffix(" Static"), "Variable") if name.endswith(" Static") else None
    )


def with_axis(
    default: Completion, design: Design, finish: Callable[[Design], Completion]
) -> VariableCompletion:
    """`finish` completes the same source to another design."""
    # Drawings claim no weight, and are the Regular as they are in a family.
    font = relatives.as_default(default.font, is_regular=bool(default.source.family))
    axis = _axis(font, default.source)
    statics, (least, most), own = {}, RANGES["bolder"], design.controls.bolder
    for weight in progress.counted(axis.ends):
        wanted = round((100 + own) * axis.factor(weight) - 100, 6)
        bolder = min(max(wanted, least), most)
        if abs(wanted - own) <= _FURTHEST_REACH * abs(bolder - own):
            end = finish(replace(design, controls=replace(design.controls, bolder=bolder)))
            statics[weight] = end.font, (wanted - own) / (bolder - own)
    variable = VariableFont(font, axis, statics)
    return VariableCompletion(**vars(replace(default, font=font)), variable=variable)


def _axis(font: Font, source: Source) -> Axis:
    claims = claims_of(font.tables())
    if claims.weight not in (REGULAR, BOLD):
        return Axis(claims)
    # These two are then the same weights as in the static family.
    changes = family_changes(source)
    return Axis(claims, (100 + changes["Bold"].bolder) / (100 + changes["Regular"].bolder))
