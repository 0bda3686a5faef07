"""Fitting what a model learns from its corpus after training: see `model.manifold`."""

import logging
import math
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from glyphvae.completion.generator import for_setting_fonts
from glyphvae.completion.measures import measure
from glyphvae.completion.styling import working_controls
from glyphvae.corpus import loading
from glyphvae.corpus.corpus import Corpus
from glyphvae.corpus.odds import Odds
from glyphvae.errors import InputError
from glyphvae.explore.survey import Survey
from glyphvae.files import at_home
from glyphvae.fontfile.destination import check_writable, writing
from glyphvae.model import generators, manifold
from glyphvae.model.precedents import Precedents
from glyphvae.modelfile import SHIPPED, ModelFile

_FEWEST_FONTS, _MOST_FONTS, _MOST_PRECEDENTS = 4, 3000, 5000
_FONTS_A_KIND, _MOST_KINDS = 100, 16
# For each measure, the least spread that fonts must show.
_LEAST_SPREAD = np.array([0.05, 0.03, 0.02])
_log = logging.getLogger(__name__)


def fit(
    data: str | Path | Corpus, model: str | Path | None = None, *, out: str | Path | None = None
) -> list[str]:
    """Fits on the training fonts, stores the result in the model, and names the working controls.

    Args:
        data: A corpus or a folder of fonts; best those that the model was trained on.
        model: A .keras file or a training folder; by default the shipped model.
        out: A .keras file for the fitted model; by default `model` itself. The shipped model is
            never rewritten.
    """
    file = generators.inspect(model)
    place = place_for(file, out)
    corpus = data if isinstance(data, Corpus) else loading.load(Path(data), file.charset)
    survey = Survey.typical(corpus, file.charset).thinned(_MOST_FONTS, "train")
    measures = np.reshape([measure(font.values()) for font in survey.glyphs()], (-1, 3))
    usable = np.isfinite(measures).all(axis=1)
    if usable.sum() < _FEWEST_FONTS:
        raise InputError(
            f"{file.path}: fitting styles takes {_FEWEST_FONTS} training fonts that have metrics "
            f"and its characters, and the data has {usable.sum()}"
        )
    survey = Survey(corpus, survey.rows[usable], survey.chars)

    from sklearn.mixture import GaussianMixture

    parts = survey.summaries(for_setting_fonts(file))
    directions = _regressed(parts, measures[usable])
    kinds = int(np.clip(len(survey.rows) // _FONTS_A_KIND, 1, _MOST_KINDS))
    mixture = GaussianMixture(kinds, reg_covar=1e-4, random_state=0).fit(parts["z"].astype(float))
    rows = corpus.split("train")
    rows = rows[:: math.ceil(len(rows) / _MOST_PRECEDENTS)]
    precedents = Precedents.of(corpus, rows, Odds(corpus, rows).fonts)
    fitted = manifold.Manifold(
        directions, mixture.weights_, mixture.means_, mixture.covariances_, precedents
    )
    with writing(place) as draft:
        shutil.copy(file.path, draft)
        manifold.write(replace(file, path=draft), fitted)
    return working_controls(generators.inspect(place))


def place_for(file: ModelFile, out: str | Path | None) -> Path:
    """Where `fit` would write."""
    place = at_home(out) if out else file.path
    if place.resolve().is_relative_to(SHIPPED.resolve().parent):
        raise InputError(f"{place}: the installed model is never rewritten; give --out=NEW.keras")
    if place.suffix != file.path.suffix:
        raise InputError(f"{place}: end the name in {file.path.suffix}")
    check_writable(place, None)
    return place


def fit_if_possible(corpus: Corpus, model: Path) -> None:
    """For the end of a training run, whose model is good even if it can have no styles."""
    try:
        _log.info("Fitted style controls: %s.", ", ".join(fit(corpus, model)) or "none")
    except InputError as error:
        _log.info("No styles were fitted. %s", error)


def _regressed(parts: dict[str, np.ndarray], measures: np.ndarray) -> dict[str, np.ndarray]:
    """How styles differ between fonts that differ in one measure and agree in the others.

    This predicts the style from the measures. The reverse would find the shortest step that
    fools a probe, which leaves the fonts that the decoder knows.
    """
    varied = measures.std(axis=0) > _LEAST_SPREAD
    inverse = np.linalg.pinv((measures - measures.mean(axis=0)) * varied) * varied[:, None]
    return {name: (inverse @ values).astype(np.float32) for name, values in parts.items()}
