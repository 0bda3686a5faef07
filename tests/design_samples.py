"""Designers' sources in progress, with a little of everything that one can hold."""

from pathlib import Path

import ufoLib2
from fontfile_samples import alphabet

from glyphvae.finishing.reshaping.reshaping import Build, Reshaping
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import merged
from glyphvae.sources.fonts.designs import read_design

DRAWN = "Hnolv"
FEATURES = "feature ss01 { sub l by v; } ss01;\nfeature liga { sub f i by f_i; } liga;\n"


def reshaping(strokes=1.0, widths=1.0, slant=0.0, **more) -> Reshaping:
    """Of the sample alphabet."""
    was = Build.of(alphabet(), 1000)
    advance = widths * was.advance + (strokes - 1) * was.stem
    now = Build(strokes * was.stem, strokes * was.bar, advance, was.x_height, was.cap_height, slant)
    return Reshaping(1000, was, now, **more)


def add(ufo: ufoLib2.Font, name: str, outline: Outline | None, code: str = "", *parts: str):
    glyph = ufo.newGlyph(name)
    glyph.width, glyph.unicodes = outline.advance if outline else 600, [*map(ord, code)]
    if outline:
        outline.path.draw(glyph.getPen())
    for part in parts:
        glyph.getPointPen().addComponent(part, (1, 0, 0, 1, 0, 0))
    return glyph


def draft_ufo() -> ufoLib2.Font:
    """A is empty and Á is built on it; B has no code; C is not exported; D is only sketched."""
    ufo = ufoLib2.Font(features=FEATURES, groups={"rounds": ["o"]}, kerning={("v", "o"): -21})
    ufo.info.familyName, ufo.info.unitsPerEm, ufo.info.note = "Draft", 1000, "Mine"
    ufo.lib.update({"org.example": [1], "public.skipExportGlyphs": ["C"]})
    ufo.data["org.example/notes.txt"] = b"Mine too"
    for char in DRAWN:
        add(ufo, char, alphabet()[char], char)
    ufo["o"].contours[0][0].x += 0.25
    add(ufo, "A", None, "A").appendAnchor({"name": "top", "x": 300, "y": 700})
    acute = alphabet()["´"]
    add(ufo, "acute.case", Outline(acute.path.transform(1, 0, 0, 1, 130, 170), 0))
    add(ufo, "Aacute", None, "Á", "A", "acute.case")
    add(ufo, "B", alphabet()["X"])
    add(ufo, "C", alphabet()["X"], "C")
    pen = add(ufo, "D", None, "D").getPen()
    pen.moveTo((0, 0)), pen.lineTo((900, 300)), pen.lineTo((0, 900)), pen.endPath()
    ufo.newLayer("sketches").newGlyph("A").width = 123
    return ufo


def draft_glyphs(version: int) -> str:
    """Two masters with H, n and l, an empty A with a background, and a key that nobody knows."""

    def layer(master: str, outline: Outline) -> str:
        shapes = []
        for contour in merged(outline.path).contours:
            points = [(round(p[-1][0]), round(p[-1][1])) for _, p in contour if p]
            form = "({},{},l)" if version == 3 else '"{} {} LINE"'
            nodes = ",\n".join(form.format(*point) for point in dict.fromkeys(points))
            shapes.append(f"{{\nclosed = 1;\nnodes = (\n{nodes}\n);\n}}")
        key = "shapes" if version == 3 else "paths"
        width = round(outline.advance)
        return f"{{\nlayerId = {master};\n{key} = (\n{','.join(shapes)}\n);\nwidth = {width};\n}}"

    def glyph(char: str, layers: str) -> str:
        code = ord(char) if version == 3 else f"{ord(char):04X}"
        return f"{{\nglyphname = {char};\nlayers = (\n{layers}\n);\nunicode = {code};\n}}"

    bolder = reshaping(1.6)
    glyphs = [
        glyph(c, f"{layer('bold', bolder.outline(alphabet()[c]))},\n{layer('m', alphabet()[c])}")
        for c in "Hnl"
    ]
    glyphs.append(glyph("A", "{\nbackground = {\n};\nlayerId = m;\nwidth = 600;\n}"))
    joined = ",\n".join(glyphs)
    return (
        '{\n.appVersion = "3200";\n'
        + ".formatVersion = 3;\n" * (version == 3)
        + "familyName = Draft;\nfontMaster = (\n{\nid = bold;\nname = Bold;\n},\n"
        + "{\nid = m;\nname = Regular;\n}\n);\n"
        + f'glyphs = (\n{joined}\n);\nunknown = "a \\" ; ) é";\nunitsPerEm = 1000;\n}}\n'
    )


def completed_design(path: Path, name: str | None = None, chars: str = "ABCDefi´") -> Font:
    made = {char: alphabet()[char] for char in chars}
    return Font.extend(path, made, name, draft=read_design(path))
