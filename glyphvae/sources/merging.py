"""Several pictures or pages as one source."""

from collections.abc import Sequence
from dataclasses import replace

from glyphvae.sources.pictures.proof import stacked
from glyphvae.sources.placing import Drawing, first_and_alternates
from glyphvae.sources.source import Source
from glyphvae.sources.spacing import Spacing


def merged(sources: Sequence[Source]) -> Source:
    """Named after the first. A character that comes again becomes an alternate."""
    drawings: dict[str, list[Drawing]] = {}
    # Each picture's best instance comes before any picture's second best.
    for source in sources:
        for char, drawing in source.own.items():
            drawings.setdefault(char, []).append(drawing)
    for source in sources:
        for char, others in source.alternates.items():
            drawings[char].extend(others)
    own, alternates = first_and_alternates(drawings)
    proofs = [source.proof for source in sources if source.proof]
    return replace(
        sources[0],
        glyphs={},
        own=own,
        alternates=alternates,
        proof=stacked(proofs) if proofs else None,
        spacing=sum((source.spacing for source in sources), Spacing()),
        notes=tuple(note for source in sources for note in source.notes),
    )
