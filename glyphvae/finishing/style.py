"""A font's proportions, measured from its outlines."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import box, chords, edges, runs, without_strays

# Latin, then Cyrillic and Greek.
_FLAT_CAPITALS = "HEFITZ" + "НЕПТ" + "ΗΕΠΤ"
_SHORT_LETTERS = "xzvwun" + "хнпт" + "κπτ"
_JOINING = ("acehilmnu", "аеилмнпш", "αεημιυ")
_STEMMED = "HILTlnhir" + "НПТнп" + "ΗΠΤηι"
# Stem thickness over cap height, and the weight class that such fonts usually declare.
_WEIGHTS = {0.04: 100, 0.088: 300, 0.13: 400, 0.21: 700, 0.285: 900}
_UPRIGHT_WITHIN = math.tan(math.radians(2))


@dataclass(frozen=True)
class Style:
    """Lengths are in font units. `slant` is run over rise; `pitch` is a monospaced advance.

    In a `joined` script the small letters run into one another.
    """

    units_per_em: int
    cap_height: float
    x_height: float
    stem: float
    slant: float
    pitch: int | None
    joined: bool

    @property
    def may_widen(self) -> bool:
        """Whether a letter can take more room without leaving its cell or breaking a join."""
        return not (self.pitch or self.joined)

    @property
    def italic_angle(self) -> float:
        return round(math.degrees(math.atan(-self.slant)), 1)

    @property
    def weight_class(self) -> int:
        weight = np.interp(self.stem / self.cap_height, list(_WEIGHTS), list(_WEIGHTS.values()))
        return 100 * round(weight / 100)


def measure(outlines: Mapping[str, Outline], units_per_em: int) -> Style:
    """Measures the most telling characters there are. Every outline has ink."""

    def some(preferred: str, category: str = "") -> list[Outline]:
        found = [outlines[char] for char in preferred if char in outlines]
        return found or [o for c, o in outlines.items() if category in unicodedata.category(c)]

    def height(letters: list[Outline], default: float) -> float:
        tops = [top for letter in letters if (top := box(letter.path).top) > 0]
        return float(np.median(tops)) if tops else default

    cap_height = height(some(_FLAT_CAPITALS, "Lu"), 0.7 * units_per_em)
    x_height = height(some(_SHORT_LETTERS, "Ll"), 0.72 * cap_height)
    stemmed = some(_STEMMED)
    slant = _slant(stemmed)
    heights = x_height * np.array([0.27, 0.35, 0.45, 0.55])
    widths = np.diff(np.concatenate([runs(without_strays(o.path), heights) for o in stemmed]))
    stem = float(np.median(widths)) / math.hypot(1, slant) if widths.size else cap_height / 8
    pitch = common_advance(outlines) if len(outlines) > 2 else None
    # A font may join one of its scripts and not another.
    alphabets = [[outlines[c] for c in letters if c in outlines] for letters in _JOINING]
    alphabets = [letters for letters in alphabets if len(letters) > 2] or [some("", "Ll")]
    joined = any(_joined(letters, x_height) for letters in alphabets)
    return Style(units_per_em, cap_height, x_height, stem, slant, pitch, joined)


def _slant(letters: list[Outline]) -> float:
    """The median lean of the steep edges, weighted by their height."""
    run, rise = np.concatenate([np.diff(chords(o.path), axis=1)[:, 0] for o in letters]).T
    steep = abs(run) < abs(rise)
    if not steep.any():
        return 0
    leans, weights = run[steep] / rise[steep], abs(rise[steep])
    slant = float(np.quantile(leans, 0.5, weights=weights, method="inverted_cdf"))
    return slant if abs(slant) > _UPRIGHT_WITHIN else 0


def _joined(letters: list[Outline], x_height: float) -> bool:
    if not letters:
        return False
    heights = np.linspace(0, x_height, 24)
    sides = np.array([edges(letter.path, heights) for letter in letters])
    after = np.array([letter.advance for letter in letters])[:, None] - sides[:, 1]
    gaps = (after[:, None] + sides[:, 0]).min(axis=2)
    return bool(np.mean(gaps <= 0) > 0.5)


def common_advance(outlines: Mapping[str, Outline]) -> int | None:
    """The advance that the letters share, if they do."""
    letters = [outline for char, outline in outlines.items() if char.isalpha()]
    advances = np.array([letter.advance for letter in letters or outlines.values()])
    usual = np.median(advances)
    is_fixed = np.mean(abs(advances - usual) <= 0.005 * usual) >= 0.95
    return round(usual) if is_fixed else None
