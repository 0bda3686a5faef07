"""A map as pictures, coloured by cluster, weight and category."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage

from glyphvae.explore.chart import Chart
from glyphvae.explore.probes import weights_of
from glyphvae.explore.tsv import tsv_line

_COLOURS, _UNLABELLED = 10, "#d8d8d8"


def write(chart: Chart, folder: Path) -> None:
    """clusters.png, and weight.png and category.png if the fonts have those labels."""
    size = float(np.clip(30_000 / len(chart.points), 6, 60))

    def dots(axes: Axes, points: np.ndarray, colour: np.ndarray | str) -> PathCollection:
        return axes.scatter(points[:, 0], points[:, 1], size, colour, linewidths=0)

    @contextmanager
    def picture(name: str) -> Iterator[Axes]:
        figure = Figure((8, 6.5), dpi=110, layout="constrained")
        axes = figure.add_subplot(title=f"t-SNE of z for {len(chart.points):,} fonts: {name}")
        axes.set_axis_off()
        dots(axes, chart.points, _UNLABELLED)
        yield axes
        figure.savefig(folder / f"{name}.png")

    with picture("clusters") as axes:
        for cluster, raster in enumerate(chart.centroids):
            points, colour = chart.points[chart.clusters == cluster], f"C{cluster}"
            dots(axes, points, colour)
            glyph = OffsetImage(raster, zoom=0.45, cmap="gray_r")
            frame = {"edgecolor": colour, "linewidth": 2}
            axes.add_artist(AnnotationBbox(glyph, tuple(np.median(points, 0)), bboxprops=frame))

    weights = weights_of(chart.fonts)
    if np.isfinite(weights).any():
        with picture("weight") as axes:
            shaded = dots(axes, chart.points, weights)
            shaded.set_cmap("viridis_r")
            axes.figure.colorbar(shaded, shrink=0.5)

    categories = np.array([font.get("category", "") for font in chart.fonts])
    if commonest := Counter(filter(None, categories)).most_common(_COLOURS):
        with picture("category") as axes:
            groups = [
                dots(axes, chart.points[categories == name], f"C{index}")
                for index, (name, _) in enumerate(commonest)
            ]
            legend = axes.legend(
                groups, [tsv_line([name[:30]]) for name, _ in commonest], markerscale=2
            )
            for label in legend.get_texts():
                label.set_parse_math(False)
