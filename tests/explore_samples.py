"""A small family of fonts, and a copy of the shipped model that is fitted on it."""

import atexit
import itertools
import shutil
import tempfile
from functools import cache
from pathlib import Path

import pathops
from fontfile_samples import alphabet

import glyphvae
from glyphvae.corpus.prepare import prepare
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import merged, slanted

EXAMPLE = Path(__file__).parent.parent / "examples" / "Partial.ttf"
CHARS = "HEOAandglov"


def varied(extra=0, width=1.0, slant=0.0, chars=CHARS):
    """The sample alphabet with its strokes `extra` units thicker."""

    def changed(path):
        path = merged(path).transform(width, 0, 0, 1)
        if extra:
            edge = pathops.Path(path)
            edge.stroke(extra, pathops.LineCap.BUTT_CAP, pathops.LineJoin.MITER_JOIN, 2)
            path = pathops.op(path, edge, pathops.PathOp.UNION)
        return slanted(path, slant)

    return {c: Outline(changed(alphabet()[c].path), alphabet()[c].advance * width) for c in chars}


@cache
def workshop():
    """A folder with fonts/, corpus/ and fitted.keras."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    rows = ["file,split,weight,category"]
    for n, (extra, width, slant) in enumerate(
        itertools.product((0, 30, 60), (0.8, 1, 1.2), (0, 0.2))
    ):
        name = f"{extra}-{width}-{slant}.ttf"
        Font.new(varied(extra, width, slant), f"Font {n}").save(folder / "fonts" / name)
        category = "$\\leaning{$" if slant else "up\tright"
        rows.append(f"{name},{'test' if width == 1 else 'train'},{400 + 5 * extra},{category}")
    (folder / "fonts" / "fonts.csv").write_text("\n".join(rows))
    prepare([folder / "fonts"], folder / "corpus", CHARS)
    glyphvae.fit(folder / "corpus", out=folder / "fitted.keras")
    return folder


def fitted_model():
    return workshop() / "fitted.keras"
