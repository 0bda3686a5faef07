"""A glyph's form as a discrete latent: inferring it in training, and choosing it afterwards."""

from keras import ops

from glyphvae.model import likelihoods
from glyphvae.model.small.networks import SIZE, SKETCH_SIZE
from glyphvae.model.tensors import Tensor, Tensors, shrink

_METRIC_WEIGHT = 8.0
# The misfit that counts as one nat of evidence for a form. Forms that differ by less merge.
_TEMPERATURE = 4.0
# Every form learns a little from every glyph, or those that start badly would never be used.
_SHARED = 0.03
_METRIC_SCALE, _SAME_BOX = 0.3, 1.5
# Width, height and bottom shape a glyph; its side bearings do not.
BOX = slice(0, 3)
_DECISIVE = 1e4


def infer(plan: Tensors, rasters: Tensor, offsets: Tensor) -> tuple[Tensor, Tensor]:
    """The form that best explains each real glyph, and the mixture's loss, both [fonts, glyphs]."""
    sketch = shrink(rasters, SIZE // SKETCH_SIZE)[:, :, None]
    misfit = ops.sum(likelihoods.bernoulli(sketch, plan["sketch"]), axis=-1)
    misfit += _METRIC_WEIGHT * _metric_misfit(plan["offsets"], offsets[:, :, None])
    joint = ops.log_softmax(plan["prior"][..., 0]) - misfit / _TEMPERATURE
    loss = -_TEMPERATURE * ops.logsumexp(joint, axis=-1) + _SHARED * ops.mean(misfit, axis=-1)
    return ops.argmax(joint, axis=-1), loss


def _metric_misfit(predicted: Tensor, real: Tensor) -> Tensor:
    """Heavy-tailed, so that the many fonts that align exactly outweigh the few that wander."""
    known = ops.isfinite(real)
    error = (predicted - ops.where(known, real, 0.0)) * ops.cast(known, "float32")
    log_width, log_height, bottom, left, right = ops.unstack(error, 5, axis=-1)
    # The top and the advance are sums of offsets, and are what a reader notices.
    top, advance = bottom + 2 * log_height, left + right + 2.5 * log_width
    errors = ops.stack([log_width, log_height, bottom, left, right, top, advance])
    return ops.sum(ops.log1p(ops.abs(errors) / _METRIC_SCALE), axis=0)


def choose(plan: Tensors, gumbel_noise: Tensor = None, rank: Tensor = None) -> Tensor:
    """Each glyph's safest form or, where there is noise and it is not NaN, a sampled one.

    A `rank` of n passes over that form for the nth likeliest of the others.
    """
    prior, form = plan["prior"][..., 0], _safest(plan)
    if gumbel_noise is not None:
        sampled = ops.argmax(prior + gumbel_noise, axis=-1)
        form = ops.where(ops.isnan(gumbel_noise[..., 0]), form, sampled)
    if rank is None:
        return form
    order = ops.argsort(-prior - _DECISIVE * ops.one_hot(form, prior.shape[-1]))
    return ops.take(order, rank % prior.shape[-1], axis=-1)


def _safest(plan: Tensors) -> Tensor:
    """The form expected to differ least from the real glyph.

    The likeliest form would be the wrong choice when several similar forms share a majority.
    """
    sketch, offsets = ops.sigmoid(plan["sketch"]), plan["offsets"]
    gaps = ops.sum(ops.abs(sketch[:, :, :, None] - sketch[:, :, None]), axis=-1)
    gaps += _METRIC_WEIGHT * _metric_misfit(offsets[:, :, :, None], offsets[:, :, None])
    prior = ops.exp(ops.log_softmax(plan["prior"][..., 0]))
    risk = ops.sum(gaps * prior[:, :, None], axis=-1)
    return ops.argmin(risk, axis=-1)


def settled_offsets(plan: Tensors, form: Tensor) -> Tensor:
    """The form's metric offsets, averaged with those of forms of nearly the same box.

    Such forms differ in shape, and what they differ by in metrics is mostly noise.
    """
    offsets = plan["offsets"]
    gaps = ops.sum(ops.abs(offsets - take(offsets, form)[:, :, None])[..., BOX], -1, keepdims=True)
    return ops.sum(
        offsets * ops.exp(ops.log_softmax(plan["prior"] - (gaps / _SAME_BOX) ** 2, 2)), 2
    )


def take(values: Tensor, form: Tensor) -> Tensor:
    """[fonts, glyphs, forms, n] to the [fonts, glyphs, n] of each glyph's form."""
    chosen = ops.one_hot(form, values.shape[2], dtype=values.dtype)
    return ops.sum(values * chosen[..., None], axis=2)
