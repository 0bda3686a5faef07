"""Factor analysis of fonts' metrics, where most fonts lack some characters."""

import numpy as np
from threadpoolctl import threadpool_limits

_ROUNDS, _FONTS_AT_ONCE = 5, 512
_LEAST_NOISE = 0.004
# As if this many more fonts had shown no dependence, which steadies a character that few have.
_RIDGE = 12.0


@threadpool_limits.wrap(1)  # Threads only wait for each other on matrices this small.
def factor_analysis(values: np.ndarray, factors: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, noise variance and loadings of [fonts, characters, n], with NaN for absent.

    Principal components start it. They treat an absent character as an ordinary one, which would
    make a rare script's letters ignore the font, so expectation-maximisation follows.
    """
    known = np.isfinite(values).all(axis=-1)
    x = np.where(known[..., None], values, 0).astype(np.float32)
    # Eccentric fonts count for less, or they would decide the covariance.
    plainness = 1 / (1 + np.square(x).mean(-1).sum(1) / known.sum(1).clip(1))
    weights = (known * (plainness / plainness.mean())[:, None]).astype(np.float32)
    totals = weights.sum(axis=0).clip(1e-6)[:, None]
    mean = np.einsum("fc,fcn->cn", weights, x) / totals
    x = (x - mean) * known[..., None]
    variance = np.einsum("fc,fcn->cn", weights, x * x) / totals
    flat, weighted = x.reshape(len(x), -1), (x * weights[..., None]).reshape(len(x), -1)

    sizes, axes = np.linalg.eigh(weighted.T @ flat / len(x))
    loadings = (axes * np.sqrt(sizes.clip(0)))[:, : -factors - 1 : -1].reshape(*mean.shape, factors)
    # The second term keeps a small corpus from being trusted too far.
    floor = _LEAST_NOISE + 5 * variance / totals.clip(1)
    noise = floor + (variance - np.square(loadings).sum(axis=-1)).clip(0)
    for _ in range(_ROUNDS):
        trusted = loadings / noise[..., None]
        evidence = (trusted.swapaxes(1, 2) @ loadings).reshape(len(mean), -1)
        moments, products = np.zeros_like(evidence), np.zeros((flat.shape[1], factors), "f4")
        for start in range(0, len(x), _FONTS_AT_ONCE):
            fonts = slice(start, start + _FONTS_AT_ONCE)
            precision = (known[fonts].astype("f4") @ evidence).reshape(-1, factors, factors)
            spread = np.linalg.inv(precision + np.eye(factors, dtype="f4"))
            expected = spread @ (flat[fonts] @ trusted.reshape(-1, factors))[..., None]
            squares = spread + expected * expected.swapaxes(1, 2)
            moments += weights[fonts].T @ squares.reshape(len(squares), -1)
            products += weighted[fonts].T @ expected[..., 0]
        moments = moments.reshape(-1, factors, factors) + _RIDGE * np.eye(factors, dtype="f4")
        products = products.reshape(loadings.shape)
        loadings = np.linalg.solve(moments, products.swapaxes(1, 2)).swapaxes(1, 2)
        explained = np.einsum("cnk,cnk->cn", loadings, products) / totals
        noise = floor + (variance - explained).clip(0)
    return mean, noise, loadings
