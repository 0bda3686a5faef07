"""The paper's Table 1 and Figure 4."""

from collections.abc import Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glyphvae.corpus.sampling import as_ids, as_mask
from glyphvae.evaluation.protocol import Protocol, Results
from glyphvae.evaluation.systems import Question, System
from glyphvae.glyphs import sheets
from glyphvae.modelfile import ModelFile

_TITLES = {
    "l2": ("L2 a hidden glyph (95% interval)", "{l2:.0f} ({l2_low:.0f}-{l2_high:.0f})"),
    "ssim": ("SSIM", "{ssim:.3f}"),
    "l2_thresholded": ("L2 after thresholding", "{l2_thresholded:.0f}"),
    "lost_pct": ("Glyphs that lose half their ink", "{lost_pct:.1f}%"),
}
_FIGURE_FONTS, _FIGURE_COLUMNS, _LABEL_WIDTH = 3, 26, 220


def describe(file: ModelFile, parameters: int) -> str:
    """A row's size and training time."""
    label = f"{file.preset.name}, {parameters / 1e6:.1f} M parameters"
    if not file.record:
        return label
    minutes, cpu_minutes = file.record["seconds"] / 60, file.record["cpu_seconds"] / 60
    return f"{label}, {file.record['step']} steps in {minutes:.0f} min ({cpu_minutes:.0f} core-min)"


def tables(results: Results) -> str:
    """One Markdown table a metric, with a column for each subset and number observed."""
    systems = list(results["full"])
    columns = [(subset, count) for subset in results for count in results[subset][systems[0]]]
    blocks = []
    for title, cell in _TITLES.values():
        rows = [["system", *(f"{subset} {count}" for subset, count in columns)]]
        rows += [[s, *(cell.format(**results[u][s][n]) for u, n in columns)] for s in systems]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)
        blocks.append(f"{title}\n\n" + "\n".join(lines))
    return "\n\n".join(blocks)


def comparison(protocol: Protocol, systems: Mapping[str, System]) -> Image.Image:
    """Hard fonts on which the first system's L2 is nearest its mean, as each system draws them."""
    corpus = protocol.corpus
    hard = Question(*(field[protocol.hard] for field in protocol.pictured))
    errors = protocol.font_scores(next(iter(systems.values())), hard)["l2"]
    errors /= (hard.hidden >= 0).sum(axis=1)
    chosen = np.argsort(np.abs(errors - errors.mean()))[:_FIGURE_FONTS]
    question = Question(*(field[chosen] for field in hard))

    letters = np.array([char.isalpha() for char in corpus.charset])
    shown = as_ids((letters if letters.any() else ~letters)[None])[:, :_FIGURE_COLUMNS]
    question = question._replace(hidden=shown.repeat(len(chosen), axis=0))
    given = as_mask(question.observed, len(corpus.charset))[:, shown[0]]
    real = corpus.ink(question.rows[:, None], question.hidden)
    drawn = {"real": real} | {
        name: np.where(given[..., None, None], real, system(corpus, question))
        for name, system in systems.items()
    }
    rows = np.stack([*drawn.values(), 0 * real], axis=1).reshape(-1, *real.shape[1:])[:-1]
    sheet = sheets.sheet(rows, given.repeat(len(drawn) + 1, axis=0)[:-1])
    figure = Image.fromarray(
        np.pad(sheet, ((0, 0), (_LABEL_WIDTH, 0), (0, 0)), constant_values=255)
    )
    pen, font = ImageDraw.Draw(figure), ImageFont.load_default(20)
    for row, name in enumerate([*drawn, ""] * len(chosen)):
        pen.text((8, corpus.raster_size * (row + 0.5)), name, "black", font, anchor="lm")
    return figure
