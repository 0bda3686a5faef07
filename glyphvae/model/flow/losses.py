"""What training lowers, for each glyph."""

from keras import ops

from glyphvae.model.flow.planner import Forms, as_planned
from glyphvae.model.tensors import Tensor

_PIXELS = (-2, -1)
_SLOPE_WEIGHT, _FLOOR = 2.0, 0.002
_DEGREES_OF_FREEDOM = 3


def drawing(fields: Tensor, targets: Tensor) -> Tensor:
    """The Bernoulli KL of the ink, plus the error in slope, which round corners and wobble raise.

    Its root is taken, so that glyphs that are nearly right still count beside hopeless ones.
    """
    ink = (targets + 1) / 2
    entropy = -sum(share * ops.log(ops.maximum(share, 1e-30)) for share in (ink, 1 - ink))
    divergence = ops.mean(ops.softplus(2 * fields) - 2 * fields * ink - entropy, axis=_PIXELS)
    error = ops.tanh(fields) - targets
    slopes = sum(ops.mean(ops.square(ops.diff(error, axis=a)), axis=_PIXELS) for a in _PIXELS)
    return ops.sqrt(ops.maximum(divergence, 0) + _SLOPE_WEIGHT * slopes + _FLOOR)


def planning(forms: Forms, metrics: Tensor) -> Tensor:
    """-log p, up to a constant, under a mixture of Student's t, in which a swash costs little."""
    errors = (as_planned(metrics)[:, :, None] - forms.means) * ops.exp(-forms.log_spreads)
    tails = (_DEGREES_OF_FREEDOM + 1) / 2 * ops.log1p(ops.square(errors) / _DEGREES_OF_FREEDOM)
    return -ops.logsumexp(forms.log_shares - ops.sum(forms.log_spreads + tails, axis=-1), axis=-1)
