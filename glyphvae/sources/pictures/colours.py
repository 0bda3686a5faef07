"""Finding lettering by its colour, on a ground that is lighter here and darker there."""

import cv2
import numpy as np

from glyphvae.sources.pictures.ink import resized

_SURVEY_HEIGHT = 40  # Pixels to which the line's height is reduced.
_LEAST_SPREAD, _SHARES = 12.0, 6
_MOST_TRIED, _MOST_SAMPLED = 120, 3000
# Light and shade change a paint's lightness more than its hue.
_WEIGHTS = np.array([0.6, 1.5, 1.5], np.float32)


def likeness(
    colours: np.ndarray, beyond: np.ndarray, box: tuple[slice, slice], height: float
) -> np.ndarray:
    """255 at the letters' colour, falling to 0 at the nearest that is common around them.

    The letters' colour runs all along the line, is rare above and below it, and is often vivid.

    Args:
        colours: RGB, with the line at `box`.
        beyond: The pixels that lie outside the picture.
    """
    lab = cv2.cvtColor(colours, cv2.COLOR_RGB2LAB) * _WEIGHTS
    (top, bottom), columns = (box[0].start, box[0].stop), box[1]
    rim, zoom = round(0.25 * height), min(_SURVEY_HEIGHT / height, 1)
    band = lab[top + rim : bottom - rim, columns]
    edges = np.r_[max(top - rim // 2, 0) : top + rim // 2, bottom - rim // 2 : bottom + rim // 2]
    edges = edges[edges < len(lab)]
    around = _sample(lab[edges, columns][~beyond[edges, columns]], _MOST_SAMPLED)
    if not band.size or not around.size or (band := resized(band, zoom)).shape[1] < _SHARES:
        return np.zeros(beyond.shape, np.uint8)
    tried = _sample(band, _MOST_TRIED)
    parts = [_sample(part, _MOST_SAMPLED // _SHARES) for part in np.array_split(band, _SHARES, 1)]
    along = np.quantile([_share_near(tried, part) for part in parts], 0.3, axis=0)
    vividness = 1 + np.hypot(*(tried[:, 1:] / _WEIGHTS[1:] - 128).T) / 20
    paint = tried[(vividness * along / (_share_near(tried, around) + 0.1)).argmax()]
    distances = np.sqrt(cv2.transform((lab - paint) ** 2, np.ones((1, 3))))
    reach = max(np.quantile(np.linalg.norm(around - paint, axis=1), 0.3), _LEAST_SPREAD)
    return (255 * (1 - distances / reach).clip(0) * ~beyond).astype(np.uint8)


def _sample(colours: np.ndarray, most: int) -> np.ndarray:
    colours = colours.reshape(-1, 3)
    return colours[np.random.default_rng(0).permutation(len(colours))[:most]]


def _share_near(tried: np.ndarray, colours: np.ndarray) -> np.ndarray:
    squares = (tried**2).sum(1)[:, None] + (colours**2).sum(1) - 2 * tried @ colours.T
    return (1 / (1 + (squares / _LEAST_SPREAD**2) ** 2)).mean(1)
