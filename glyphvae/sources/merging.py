"""Several pictures or pages as one source."""

from collections.abc import Mapping, Sequence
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
    sheets = [source.proof for source in sources if source.proof]
    whole = replace(
        sources[0],
        glyphs={},
        proof=stacked(sheets) if sheets else None,
        proofs=tuple(proof for source in sources for proof in source.proofs),
        spacing=sum((source.spacing for source in sources), Spacing()),
        notes=tuple(note for source in sources for note in source.notes),
    )
    return with_drawings(whole, drawings)


def with_drawings(source: Source, drawings: Mapping[str, Sequence[Drawing]]) -> Source:
    """As many of these as a font takes, the user's picks first, and proofs that show just those."""
    picks = {id(one.drawing) for proof in source.proofs for one in proof.letters if one.is_insisted}
    ranked = {c: sorted(each, key=lambda one: id(one) not in picks) for c, each in drawings.items()}
    own, alternates = first_and_alternates(ranked)
    taken = {id(one): one for char in own for one in (own[char], *alternates.get(char, ()))}
    proofs = tuple(proof.redrawn(taken) for proof in source.proofs)
    return replace(source, own=own, alternates=alternates, proofs=proofs)
