"""A map of a corpus's latents (Figures 5 and 7)."""

import json
from pathlib import Path

import numpy as np

from glyphvae.completion.controls import MOST_MAPPED, require_within
from glyphvae.completion.generator import Generator
from glyphvae.corpus import loading
from glyphvae.errors import InputError
from glyphvae.explore import probes
from glyphvae.explore.chart import Chart
from glyphvae.explore.survey import Survey
from glyphvae.fontfile.destination import check_writable, writing
from glyphvae.glyphs.glyph import as_glyph
from glyphvae.model import generators
from glyphvae.runtime import start_tensorflow

_FEWEST_FONTS, _CLUSTERS, _PERPLEXITY = 4, 10, 30


class FontMap(Chart):
    """A chart that can report and save itself."""

    def report(self) -> str:
        """The scores as a Markdown table."""
        if not self.scores:
            return "No scores: fonts.csv must give train and test fonts a `weight` and `category`."
        head = "| predictor | weight error | weight R² | category accuracy | test fonts |"
        row = (
            "| {} | {weight_error:.0f} | {weight_r2:.2f} | {category_accuracy:.1%} | {test_fonts} |"
        )
        rows = (row.format(predictor, **score) for predictor, score in self.scores.items())
        return "\n".join([head, "| --- " * 5 + "|", *rows])

    def save(self, folder: str | Path) -> None:
        """Writes the pictures, the scores and TensorBoard's files to a new or empty folder."""
        start_tensorflow()  # Or TensorBoard would start it, noisily.
        from glyphvae.explore import plots, projector

        check_writable(Path(folder), None, folder=True)
        with writing(Path(folder)) as draft:
            draft.mkdir()
            plots.write(self, draft)
            projector.write(self, draft)
            (draft / "scores.json").write_text(json.dumps(self.scores, indent=1))


def map_fonts(
    data: str | Path, *, limit: int = MOST_MAPPED, seed: int = 0, model: str | Path | None = None
) -> FontMap:
    """Maps a corpus or a folder of fonts, or `limit` of its fonts evenly spread."""
    require_within("limit", limit, _FEWEST_FONTS, MOST_MAPPED)
    require_within("seed", seed, 0, 2**32 - 1)
    file = generators.inspect(model)
    survey = Survey.typical(loading.load(Path(data), file.charset), file.charset).thinned(limit)
    count = len(survey.rows)
    if count < _FEWEST_FONTS:
        raise InputError(
            f"{data}: a map takes {_FEWEST_FONTS} fonts with the model's characters, not {count}"
        )

    from sklearn.cluster import KMeans
    from sklearn.manifold import TSNE

    generator = generators.load(file)
    z = survey.summaries(generator)["z"]
    means = KMeans(min(_CLUSTERS, len(np.unique(z, axis=0))), n_init=10, random_state=seed).fit(z)
    points = TSNE(perplexity=min(_PERPLEXITY, count / 3), random_state=seed).fit_transform(z)
    shown = max(survey.chars.find("A"), 0)
    centroids = np.array(
        [_centroid(generator, c, survey.chars[shown]) for c in means.cluster_centers_]
    )
    pixels = np.array([[_halved(g.raster) for g in font.values()] for font in survey.glyphs()])
    scores = probes.scores({"z": z, "pixels": pixels.reshape(count, -1)}, survey.fonts)
    return FontMap(survey.fonts, z, points, means.labels_, pixels[:, shown], centroids, scores)


def _centroid(generator: Generator, z: np.ndarray, char: str) -> np.ndarray:
    style = generator.style_at(z, 1)
    return as_glyph(dict(generator.draw(style, generator.plan(style, char)))[char]).raster


def _halved(raster: np.ndarray) -> np.ndarray:
    return raster.reshape(len(raster) // 2, 2, -1, 2).mean(axis=(1, 3))
