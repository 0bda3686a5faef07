"""The masters of an axis: their glyphs, and the document that says where each stands."""

from fontTools.designspaceLib import DesignSpaceDocument
from fontTools.ttLib import TTFont

from glyphvae.finishing.varying.master import Master
from glyphvae.finishing.varying.shapes import Shapes
from glyphvae.fontfile import original
from glyphvae.fontfile.naming import postscript_name
from glyphvae.fontfile.variable.axis import Axis, End
from glyphvae.fontfile.variable.outlines import read_shapes

_NAME = "Weight"


def master_for(end: End, default: Shapes, em: int) -> tuple[Master, TTFont | None]:
    """With the end's static font, if the master is to be kerned like it."""
    target = read_shapes(end.static) if end.static else None
    master = Master(default, target, end.factor, em, end.reach)
    is_spaced_alike = master.target and not master.reshaping.cells
    return master, original.load(end.static) if end.static and is_spaced_alike else None


def document_for(axis: Axis, family: str) -> DesignSpaceDocument:
    """With a source for the default and then for each end, which have no font or file yet."""
    document = DesignSpaceDocument()
    stops = sorted({*axis.instances, *axis.ends})
    document.addAxisDescriptor(
        name=_NAME,
        tag="wght",
        minimum=axis.least,
        default=axis.default,
        maximum=axis.most,
        map=[(weight, axis.thickness(weight)) for weight in stops],
    )
    for weight in (axis.default, *axis.ends):
        style = axis.instances.get(weight) or axis.claims.at_weight(weight).style
        document.addSourceDescriptor(
            name=f"{family} {style}",
            familyName=family,
            styleName=style,
            location={_NAME: axis.thickness(weight)},
        )
    for weight, style in axis.instances.items():
        document.addInstanceDescriptor(
            name=f"{family} {style}",
            familyName=family,
            styleName=style,
            postScriptFontName=postscript_name(family, style),
            location={_NAME: axis.thickness(weight)},
        )
    return document
