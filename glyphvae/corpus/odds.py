"""How often each font and character is trained on, where a preset varies its fonts."""

from collections import Counter

import numpy as np

from glyphvae.corpus.corpus import Corpus
from glyphvae.glyphs.scripts import LATIN, script_of

# What people give: letters, capitals, small letters, anything, or another script.
_POOL_SHARES = (0.58, 0.11, 0.12, 0.13, 0.06)
_BEGUN_SCRIPT = 20  # Letters.


class Odds:
    """Weights for `fonts`, in the order of `rows`, and for characters as `targets`."""

    def __init__(self, corpus: Corpus, rows: np.ndarray) -> None:
        chars = corpus.charset
        latin = np.array([char.isascii() and char.isalpha() for char in chars])
        foreign = np.array([script_of(char) not in (None, LATIN) for char in chars])
        digits, upper = (np.array([*map(test, chars)]) for test in (str.isdigit, str.isupper))
        letterlike = np.array([bool(script_of(char)) or char in "&@?" for char in chars])
        self.targets = np.maximum(latin + 1.2 * foreign + 0.9 * digits, 0.28 + 0.3 * letterlike)
        letters = latin * np.where(upper, 0.6, 1.4) + 0.2 * digits
        pools = np.array([letters, latin & upper, latin & ~upper, self.targets**2, foreign])
        # A font that has nothing of a pool gives what it has.
        self._pools = pools + 1e-6 * (latin + 1e-3)

        # Text faces come in a dozen weights, and would drown a lone script.
        fonts = [corpus.fonts[row] for row in rows]
        designs = [font.get("design", font["family"]) for font in fonts]
        sizes = Counter(designs)
        weights = np.array([sizes[design] ** -0.55 for design in designs])
        weights *= [1.7 if font.get("category") == "handwriting" else 1 for font in fonts]
        weights *= [float(font.get("odds", 1)) for font in fonts]
        weights *= 1 + 0.8 * (corpus.present[rows] @ foreign.astype(int) > _BEGUN_SCRIPT)
        self.fonts = weights / weights.sum()

    def observed(self, rng: np.random.Generator, fonts: int) -> np.ndarray:
        """[fonts, characters]"""
        return self._pools[rng.choice(len(self._pools), fonts, p=_POOL_SHARES)]
