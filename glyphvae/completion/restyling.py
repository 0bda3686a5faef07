"""From drawn glyphs to a font whose given letters were redrawn too."""

from glyphvae.completion.building import Made, traced
from glyphvae.completion.design import Design
from glyphvae.fontfile import original
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.naming import MAX_LENGTH, family_of
from glyphvae.fontfile.relatives import credited
from glyphvae.glyphs.shapes import moved, slanted
from glyphvae.sources.source import Source

_MIDDLE_HEIGHT = 0.27  # Of a small letter, in ems.


def restyled(source: Source, made: Made, design: Design, name: str | None) -> Font:
    parents = [source, design.other] if design.other else [source]
    files = [original.load(p.compiled or original.read(p.path)) for p in parents if not p.family]
    if name is None:
        name = source.family or family_of(files[0], source.path.stem)[:MAX_LENGTH]
    outlines = traced(made, source.units_per_em)
    if (lean := design.controls.lean) < 0:
        recentring = -lean * _MIDDLE_HEIGHT * source.units_per_em
        for char, outline in outlines.items():
            outlines[char] = outline._replace(path=moved(slanted(outline.path, lean), recentring))
    font = Font.new(outlines, name, source.units_per_em)
    font.credit(source.path, source.glyphs)
    return credited(font, files)
