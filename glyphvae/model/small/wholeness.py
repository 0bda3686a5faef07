"""A training penalty for gaps in strokes, specks and false joins, which cost few pixels."""

from keras import ops

from glyphvae.model.tensors import Tensor

# Greys fainter or darker than these decide nothing when a glyph is traced.
_PAPER, _INK = 0.2, 0.7


def pieces_less_holes(ink: Tensor) -> Tensor:
    """The Euler number of each [fonts, glyphs, h, w] glyph, averaged over thresholds.

    It is corners less edges plus pixels, each as dark as the darkest pixel that it touches. So its
    gradient falls on just those pixels where a piece or a hole begins or ends.
    """
    pixels = ops.clip((ink - _PAPER) / (_INK - _PAPER), 0, 1)
    pixels = ops.pad(pixels, ((0, 0), (0, 0), (1, 1), (1, 1)))

    def darker_neighbour(x: Tensor, axis: int) -> Tensor:
        return ops.maximum(x, ops.roll(x, 1, axis))

    down, across = darker_neighbour(pixels, 2), darker_neighbour(pixels, 3)
    return ops.sum(darker_neighbour(down, 3) - down - across + pixels, axis=(2, 3))


def brokenness(ink: Tensor, target: Tensor, surprise: Tensor) -> Tensor:
    """A glyph that surprises need not copy the target's loops, but must still hold together."""
    made, real = pieces_less_holes(ink), pieces_less_holes(target)
    excess = ops.relu(made - ops.maximum(real, 1.0))
    # Slowly growing, so that dotted and textured fonts do not dominate.
    return ops.sqrt(1 + excess) - 1 + ops.log1p(ops.abs(made - real)) / surprise
