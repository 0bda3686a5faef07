"""Plots dev L2 against training time, from the history that model files carry.

python benchmarks/capitals64/plot.py OUT.png MODEL...
"""

import sys

from matplotlib.figure import Figure

from glyphvae import modelfile
from glyphvae.presets import OBSERVED_COUNTS


def main() -> None:
    out, *paths = sys.argv[1:]
    figure = Figure((8, 4.5), layout="constrained")
    axes = figure.subplots()
    for path, dashes in zip(paths, ("-", "--", ":"), strict=False):
        history = modelfile.inspect(path).record["history"]
        minutes = [entry["cpu_seconds"] / 60 for entry in history]
        for colour, count in enumerate(OBSERVED_COUNTS):
            label = f"{history[-1]['step']} steps, {count} observed"
            errors = [entry[f"l2_{count}"] for entry in history]
            axes.plot(minutes, errors, f"C{colour}.{dashes}", label=label)
    axes.set(xlabel="core-minutes of training", ylabel="L2 a hidden glyph, dev sample", xlim=0)
    axes.grid(alpha=0.3)
    axes.legend(ncols=len(paths))
    figure.savefig(out, dpi=110)


if __name__ == "__main__":
    main()
