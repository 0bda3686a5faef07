"""How well features of a font predict the weight and category that people gave it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

_NEIGHBOURS = 10


def weights_of(fonts: Sequence[Mapping[str, str]]) -> np.ndarray:
    """Each font's numerical `weight`, or NaN."""
    labels = (font.get("weight", "") for font in fonts)
    return np.array([float(label) if label.isdecimal() else math.nan for label in labels])


def scores(
    features: Mapping[str, np.ndarray], fonts: Sequence[Mapping[str, str]]
) -> dict[str, dict[str, float]]:
    """Fits on the train split and scores on the test split; empty without labels in both."""
    from sklearn import dummy, linear_model, metrics, neighbors

    weights, categories = weights_of(fonts), np.array([f.get("category", "") for f in fonts])
    splits = np.array([font["split"] for font in fonts])
    labelled = np.isfinite(weights) & (categories != "")
    train, test = (labelled & (splits == name) for name in ("train", "test"))
    if min(train.sum(), test.sum()) < 2:
        return {}
    names = np.unique(categories[train])
    targets = np.column_stack([weights, categories[:, None] == names])

    def score(probe: Any, values: np.ndarray) -> dict[str, float]:
        guess = probe.fit(values[train], targets[train]).predict(values[test])
        return {
            "weight_error": float(metrics.mean_absolute_error(weights[test], guess[:, 0])),
            "weight_r2": float(metrics.r2_score(weights[test], guess[:, 0])),
            "category_accuracy": float(np.mean(names[guess[:, 1:].argmax(1)] == categories[test])),
            "test_fonts": int(test.sum()),
        }

    probes = {
        "linear": linear_model.RidgeCV(np.logspace(-1, 5, 7), alpha_per_target=True),
        "neighbours": neighbors.KNeighborsRegressor(min(_NEIGHBOURS, train.sum())),
    }
    return {
        f"{feature}, {kind}": score(probe, values)
        for feature, values in features.items()
        for kind, probe in probes.items()
    } | {"constant guess": score(dummy.DummyRegressor(), targets)}
