"""A few characters of a font, in a time that does not grow with the size of its source."""

import functools
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import uharfbuzz as hb

from glyphvae.completion import pipeline, repertoire
from glyphvae.completion.design import Design
from glyphvae.completion.layering import overlaid
from glyphvae.completion.result import Completion
from glyphvae.finishing.marks import SPACING
from glyphvae.glyphs.charsets import ASCII, most_telling
from glyphvae.glyphs.scripts import with_twins
from glyphvae.modelfile import ModelFile
from glyphvae.sources.source import Source

# A font's heights and stems are measured on such letters, so a draft needs them as well.
_MEASURED = "Hnox"
_ACCENTS = "".join([*SPACING, *SPACING.values(), "ıiáàâãäčй"])
_SUBSETTING = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE | hb.SubsetFlags.NAME_LEGACY


def draft(
    file: ModelFile, layers: Sequence[Source], design: Design, name: str | None, chars: str
) -> Completion:
    """What `finish` makes of these characters, from sources that are laid over one another.

    The style comes from all the given letters. Weights and heights are matched over fewer than
    in the whole font, and may differ a little.
    """
    chars = "".join(dict.fromkeys(chars + unicodedata.normalize("NFC", chars) + _MEASURED))
    source = functools.reduce(overlaid, (_excerpt(layer, chars) for layer in layers))
    design = replace(design, other=design.other and _excerpt(design.other, chars))
    return pipeline.finish(file, source, design, name, chars)


def lacks_nothing(file: ModelFile, source: Source) -> bool:
    """Whether a font file has every character that the model would draw for it."""
    if not source.compiled or source.own:
        return False
    return all(map(unicodedata.combining, repertoire.of(source, Design(), file.charset).drawn))


def _excerpt(source: Source, chars: str) -> Source:
    """The source with only the outlines that `chars` need. The model still sees all of it."""
    face = hb.Face(source.compiled) if source.compiled else None
    present = {*source.own, *map(chr, face.unicodes if face else ())}
    needed = chars + unicodedata.normalize("NFKD", chars) + most_telling("".join(source.glyphs), 4)
    if lacking := [char for char in chars if char not in present and not char.isascii()]:
        is_accented = all(len(unicodedata.normalize("NFD", char)) > 1 for char in lacking)
        needed += _ACCENTS + ("" if is_accented else ASCII)
    kept = {" ", *with_twins(needed)}
    source = replace(
        source,
        own={char: drawing for char, drawing in source.own.items() if char in kept},
        alternates={char: each for char, each in source.alternates.items() if char in chars},
    )
    if not face:
        return source
    # fontTools' subsetter would decode the whole font, which takes seconds for a large one.
    request = hb.SubsetInput()
    request.unicode_set.update(set(map(ord, kept)))
    request.flags = _SUBSETTING
    try:
        return replace(source, compiled=hb.subset(face, request).blob.data, draft=None)
    except RuntimeError:  # HarfBuzz is stricter than the pipeline, which can take its time.
        return source
