"""glyphvae interpolate, sample, map, similar and fit"""

from pathlib import Path

from absl import flags

import glyphvae
from glyphvae import modelfile
from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.completion.controls import MOST_FONTS, MOST_MAPPED
from glyphvae.explore.tsv import tsv_line
from glyphvae.fontfile.destination import FONT_SUFFIXES, check_unused, check_writable


def _define_folder(values: flags.FlagValues) -> None:
    flags.DEFINE_string("out", None, "A new or empty folder. Required.", flag_values=values)
    common_flags.define_model(values)


def _folder(values: flags.FlagValues) -> Path:
    folder = Path(common_flags.required(values, "out"))
    check_writable(folder, None, folder=True)
    return folder


def _define_series(values: flags.FlagValues, name: str) -> None:
    _define_folder(values)
    formats = [suffix[1:] for suffix in (*FONT_SUFFIXES, ".ufo")]
    flags.DEFINE_enum("format", "ttf", formats, "The fonts' format.", flag_values=values)
    flags.DEFINE_string("name", name, "What the families' names start with.", flag_values=values)


def _save(series: "glyphvae.Series", folder: Path, values: flags.FlagValues) -> None:
    series.save(folder, f".{values.format}")
    print(f"Wrote {len(series.fonts)} fonts and overview.png to {folder}")


def _define_interpolate(values: flags.FlagValues) -> None:
    _define_series(values, "Blend")
    about = f"Fonts to write, both ends included; at most {MOST_FONTS}."
    flags.DEFINE_integer("steps", 5, about, flag_values=values)
    for end in "ab":
        about = f"What {end.upper()} says, if it is a picture of lettering."
        flags.DEFINE_string(f"text_{end}", None, about, flag_values=values)


def _interpolate(values: flags.FlagValues, first: str, second: str) -> None:
    folder, texts = _folder(values), (values.text_a, values.text_b)
    series = glyphvae.interpolate(
        first, second, values.steps, texts=texts, name=values.name, model=values.model
    )
    _save(series, folder, values)


def _define_sample(values: flags.FlagValues) -> None:
    _define_series(values, "Sample")
    flags.DEFINE_integer("count", 8, f"Fonts to write; at most {MOST_FONTS}.", flag_values=values)
    flags.DEFINE_integer("seed", 0, "The same seed gives the same fonts.", flag_values=values)
    about = "How varied the fonts are, from 0 to 2; 1 is as varied as the training fonts."
    flags.DEFINE_float("spread", 0.8, about, flag_values=values)


def _sample(values: flags.FlagValues) -> None:
    folder = _folder(values)
    series = glyphvae.sample(
        values.count, values.seed, spread=values.spread, name=values.name, model=values.model
    )
    _save(series, folder, values)


def _define_map(values: flags.FlagValues) -> None:
    _define_folder(values)
    flags.DEFINE_integer("limit", MOST_MAPPED, "The most fonts to map.", flag_values=values)
    flags.DEFINE_integer("seed", 0, "Seeds t-SNE and k-means.", flag_values=values)


def _map(values: flags.FlagValues, data: str) -> None:
    folder = _folder(values)
    chart = glyphvae.map_fonts(data, limit=values.limit, seed=values.seed, model=values.model)
    chart.save(folder)
    print(f"Mapped {len(chart.fonts)} fonts to {folder}; open it with tensorboard --logdir")
    print(chart.report())


def _define_similar(values: flags.FlagValues) -> None:
    flags.DEFINE_string(
        "data", None, "A corpus or a folder of fonts. Required.", flag_values=values
    )
    flags.DEFINE_integer("count", 10, "Fonts to list.", flag_values=values)
    flags.DEFINE_string("text", None, "What a picture of lettering says.", flag_values=values)
    common_flags.define_model(values)


def _similar(values: flags.FlagValues, source: str) -> None:
    data = common_flags.required(values, "data")
    matches = glyphvae.similar(source, data, values.count, text=values.text, model=values.model)
    for distance, *labels in matches:
        print(tsv_line([f"{distance:.2f}", *labels]))


def _define_fit(values: flags.FlagValues) -> None:
    common_flags.define_model(values)
    about = "A .keras file for the fitted model. Default: --model itself, if that is given."
    flags.DEFINE_string("out", None, about, flag_values=values)
    common_flags.define_force(values)


def _fit(values: flags.FlagValues, data: str) -> None:
    from glyphvae.explore.fitting import place_for

    check_unused(place_for(modelfile.inspect(values.model), values.out), values.force)
    controls = glyphvae.fit(data, values.model, out=values.out)
    print(f"Fitted the model for sampling, and its style controls: {', '.join(controls) or 'none'}")


COMMANDS = {
    "interpolate": Command(
        "Writes fonts that lead from one style to another.",
        ("A", "B"),
        _define_interpolate,
        _interpolate,
    ),
    "sample": Command(
        "Writes new fonts from the learned distribution.", (), _define_sample, _sample
    ),
    "similar": Command(
        "Lists the fonts that are nearest in style.", ("SOURCE",), _define_similar, _similar
    ),
    "map": Command("Draws a map of the styles in a corpus.", ("CORPUS",), _define_map, _map),
    "fit": Command(
        "Fits sampling and style controls, and stores them in the model's file.",
        ("CORPUS",),
        _define_fit,
        _fit,
    ),
}
