"""Fitting a model's style controls, and the distribution that `sample` draws from."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from glyphvae import steps
from glyphvae.corpus import loading
from glyphvae.corpus.corpus import Corpus
from glyphvae.errors import InputError
from glyphvae.explore import latents, manifold
from glyphvae.explore.latents import Survey
from glyphvae.explore.measures import measure
from glyphvae.fontfile.destination import check_writable

if TYPE_CHECKING:
    from glyphvae.model.glyph_vae import GlyphVAE

_FEWEST_FONTS, _MOST_FONTS, _TRIAL_FONTS = 4, 3000, 32
_FONTS_A_KIND, _MOST_KINDS = 100, 16
# For each measure: the least spread that fonts must show, and the step that is tried out.
_LEAST_SPREAD, _TRIAL_STEPS = np.array([0.05, 0.03, 0.02]), np.array([0.35, 0.18, 0.2], "f4")
_LEAST_GAIN = 0.4
_log = logging.getLogger(__name__)


def fit(data: str | Path | Corpus, model: str | Path | None = None) -> list[str]:
    """Fits on the training fonts, stores the result in the model, and names the working controls.

    Args:
        data: A corpus or a folder of fonts; best those that the model was trained on.
        model: A .keras file or a training folder; by default the shipped model.
    """
    file = steps.inspect_model(model)
    check_writable(file.path, None)
    corpus = data if isinstance(data, Corpus) else loading.load(Path(data), file.charset)
    survey = Survey.typical(corpus, file.charset).thinned(_MOST_FONTS, "train")
    measures = _measures(survey)
    usable = np.isfinite(measures).all(axis=1)
    if usable.sum() < _FEWEST_FONTS:
        raise InputError(
            f"{file.path}: fitting styles takes {_FEWEST_FONTS} training fonts that have metrics "
            f"and its characters, and the data has {usable.sum()}"
        )
    survey = Survey(corpus, survey.rows[usable], survey.chars)

    from sklearn.mixture import GaussianMixture

    network = steps.load_model(file)
    batches = [latents.summary(style) for style in survey.styles(network)]
    parts = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
    directions = _calibrated(network, survey, _regressed(parts, measures[usable]))
    kinds = int(np.clip(len(survey.rows) // _FONTS_A_KIND, 1, _MOST_KINDS))
    mixture = GaussianMixture(kinds, reg_covar=1e-4, random_state=0).fit(parts["z"].astype(float))
    fitted = manifold.Manifold(directions, mixture.weights_, mixture.means_, mixture.covariances_)
    manifold.write(file, fitted)
    return fitted.controls


def fit_if_possible(corpus: Corpus, model: Path) -> None:
    """For the end of a training run, whose model is good even if it can have no styles."""
    try:
        _log.info("Fitted style controls: %s.", ", ".join(fit(corpus, model)) or "none")
    except InputError as error:
        _log.info("No styles were fitted. %s", error)


def _measures(survey: Survey) -> np.ndarray:
    fonts = (font for batch in survey.batches() for font in zip(*batch, strict=True))
    return np.reshape([measure(*font) for font in fonts], (-1, len(_TRIAL_STEPS)))


def _regressed(parts: dict[str, np.ndarray], measures: np.ndarray) -> dict[str, np.ndarray]:
    """How styles differ between fonts that differ in one measure and agree in the others.

    This predicts the style from the measures. The reverse would find the shortest step that
    fools a probe, which leaves the fonts that the decoder knows.
    """
    varied = measures.std(axis=0) > _LEAST_SPREAD
    inverse = np.linalg.pinv((measures - measures.mean(axis=0)) * varied) * varied[:, None]
    return {name: (inverse @ values).astype(np.float32) for name, values in parts.items()}


def _calibrated(
    model: "GlyphVAE", survey: Survey, directions: dict[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """Lengthens each direction until the drawn glyphs change by as much as is asked."""
    style = next(survey.thinned(_TRIAL_FONTS).styles(model))
    ids = survey.ids(model, len(style["mean"]))

    def measured(changes: np.ndarray) -> np.ndarray:
        trial = latents.moved(style, {name: changes @ ways for name, ways in directions.items()})
        drawn = model.decode(trial["mean"], ids, trial["unit"], trial["memory"])
        fonts = zip(drawn["rasters"].numpy(), drawn["metrics"].numpy(), strict=True)
        return np.array([measure(*font) for font in fonts])

    before = measured(0 * _TRIAL_STEPS)
    changes = [np.median(measured(step) - before, axis=0) for step in np.diag(_TRIAL_STEPS)]
    gains = np.fmax(np.diag(changes) / _TRIAL_STEPS, _LEAST_GAIN).astype(np.float32)
    return {name: ways / gains[:, None] for name, ways in directions.items()}
