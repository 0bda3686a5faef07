"""How often the studio holds back a whole letter, and how often it takes an unfinished one.

    pip install hershey-fonts
    python benchmarks/studio_sketches.py [--seed=1] [--faces=futural,cursive,rowmans]

Hershey's plotter fonts give each letter as pen strokes in order. They are drawn here with a
wobble, a lean and pens of several widths: whole, and stopped after each stroke but the last.
"""

import argparse
import string
from collections import Counter, defaultdict

import numpy as np
from HersheyFonts import HersheyFonts

from glyphvae.completion.sketches import sketch_of
from glyphvae.sources.strokes import Stroke, pressed

_BASELINE, _SCALE, _STEP = 9, 31, 30


def unsteady(lines: list, rng: np.random.Generator) -> list[np.ndarray]:
    """A glyph's strokes in thousandths of an em, as a hand with a mouse might draw them."""
    waves, phases = rng.normal(size=(2, 2)) / 160, rng.uniform(0, 2 * np.pi, 2)
    shape = [[rng.uniform(0.8, 1.2), 0], [-rng.normal(0.05, 0.1), 1]]
    drawn = []
    for line in lines:
        corners = (np.array(line, float) - [0, _BASELINE]) * _SCALE
        lengths = np.r_[0, np.hypot(*np.diff(corners, axis=0).T).cumsum()]
        steps = np.linspace(0, lengths[-1], max(int(lengths[-1] / _STEP), 2))
        points = np.column_stack([np.interp(steps, lengths, axis) for axis in corners.T])
        drawn.append((points + 22 * np.sin(points @ waves + phases) + rng.normal(0, 12, 2)) @ shape)
    return drawn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faces", default="futural,cursive,rowmans")
    options = parser.parse_args()
    rng, tried, held = np.random.default_rng(options.seed), Counter(), defaultdict(str)
    for name in options.faces.split(","):
        face = HersheyFonts()
        face.load_default_font(name)
        for char in string.ascii_letters + string.digits:
            lines = unsteady(next(face.glyphs_for_text(char)).strokes, rng)
            width = rng.uniform(40, 110)
            cases = [("whole", lines), ("a click", [lines[0][:1]])]
            cases += [("a stroke or more short", lines[:n]) for n in range(1, len(lines))]
            for kind, drawn in cases:
                sketch = sketch_of(char, [Stroke(pressed(line, width)) for line in drawn], 64)
                tried[kind] += 1
                held[kind] += char * bool(sketch.doubt)
    for kind, count in tried.items():
        print(f"{kind}: {len(held[kind])} of {count} held back")
    print("Whole ones held back:", *held["whole"])


if __name__ == "__main__":
    main()
