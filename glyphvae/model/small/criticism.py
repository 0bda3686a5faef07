"""The terms of the default objective that judge a glyph's looks rather than its likelihood."""

from keras import ops

from glyphvae.model.small.forgiving_warp import surprise
from glyphvae.model.small.patch_critic import PatchCritic, disbelief, jitter
from glyphvae.model.small.wholeness import brokenness
from glyphvae.model.tensors import Tensors

_CRITICISED = 4
_BROKENNESS_WEIGHT = 1.5
# Where a shape is hard to foresee, the likelihood pays well for a smear and the critic must outbid
# it. At 0.65 the decoder learns to draw dotted lines, which the warp averages to grey.
_SURPRISE_POWER = 0.35


def criticism(critic: PatchCritic, batch: Tensors, drawn: Tensors) -> Tensors:
    """The decoder's losses and the `critic_loss`, on each font's first few glyphs."""
    # A slice would do, but its gradient is four times as slow.
    first = ops.arange(ops.minimum(_CRITICISED, ops.shape(batch["wanted"])[1]), dtype="int32")
    output, code, target, wanted = (
        ops.take(x, first, axis=1)
        for x in (drawn["output"], drawn["code"], batch["target_rasters"], batch["wanted"])
    )
    ink, code = ops.sigmoid(output), ops.stop_gradient(code)
    # Digits of the batch's noise serve as dice, so that a step stays a function of its batch.
    dice = ops.cast(1000 * ops.abs(batch["noise"][:, 0]), "int32")
    made, real = (critic(jitter(x, dice), code) for x in (ink, target))
    surprised = surprise(ink, target)
    losses = {
        "adversarial": disbelief(made, real=True),
        "brokenness": _BROKENNESS_WEIGHT * brokenness(ink, target, surprised),
        "critic_loss": disbelief(made, real=False) + disbelief(real, real=True),
    }
    weights = ops.where(wanted >= 0, surprised**_SURPRISE_POWER, 0.0)
    return {name: ops.sum(weights * loss, axis=1) for name, loss in losses.items()}
