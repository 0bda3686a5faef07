"""A map as files for TensorBoard's embedding projector."""

import math
from pathlib import Path

import numpy as np
from PIL import Image
from tensorboard.plugins import projector

from glyphvae.explore.chart import Chart
from glyphvae.explore.tsv import tsv_line
from glyphvae.glyphs.sheets import sheet

_LABELS = ("family", "style", "weight", "category", "split", "file")
_VECTORS, _METADATA, _SPRITE = "z.tsv", "fonts.tsv", "sprite.png"


def write(chart: Chart, folder: Path) -> None:
    np.savetxt(folder / _VECTORS, chart.z, "%.5f", "\t")
    lines = [tsv_line([*_LABELS, "cluster", "x", "y"])]
    for font, cluster, point in zip(chart.fonts, chart.clusters, chart.points, strict=True):
        lines.append(tsv_line([*(font.get(label, "") for label in _LABELS), cluster, *point]))
    (folder / _METADATA).write_text("\n".join(lines) + "\n", "utf-8")

    count, *shape = chart.thumbnails.shape
    side = math.ceil(math.sqrt(count))
    cells = np.pad(chart.thumbnails, ((0, side**2 - count), (0, 0), (0, 0)))
    sprite = sheet(cells.reshape(side, side, *shape), np.zeros((side, side), bool))
    Image.fromarray(sprite).save(folder / _SPRITE)

    config = projector.ProjectorConfig()
    embedding = config.embeddings.add(
        tensor_name="z", tensor_path=_VECTORS, metadata_path=_METADATA
    )
    embedding.sprite.image_path = _SPRITE
    embedding.sprite.single_image_dim.extend(shape)
    projector.visualize_embeddings(str(folder), config)
