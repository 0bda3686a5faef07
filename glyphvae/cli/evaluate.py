"""eval.py"""

import functools
import json
from pathlib import Path

from absl import flags

from glyphvae import modelfile
from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.errors import InputError
from glyphvae.files import at_home
from glyphvae.fontfile.destination import check_unused, check_writable, writing


def _define(values: flags.FlagValues) -> None:
    text = functools.partial(flags.DEFINE_string, flag_values=values)
    text("data", None, "A corpus, a folder of fonts or Capitals64. Required.")
    common_flags.define_model(values)
    about = "name=PATH: another model to give a row. May be repeated."
    flags.DEFINE_multi_string("compare", [], about, flag_values=values)
    flags.DEFINE_enum("split", "test", ["dev", "test"], "The fonts to score.", flag_values=values)
    flags.DEFINE_integer("seed", 0, "Seeds the masks.", lower_bound=0, flag_values=values)
    text("json", None, "A .json file for {subset: {system: {observed: {metric: value}}}}.")
    text("figure", "comparison.png", "A .png file for the picture of each system's completions.")
    common_flags.define_force(values)


def _run(values: flags.FlagValues) -> None:
    from glyphvae.corpus import loading

    data = Path(common_flags.required(values, "data"))
    files = {"model": modelfile.inspect(values.model)}
    for entry in values.compare:
        name, _, path = entry.partition("=")
        if not path or name in (*files, "nn", "nn16", "real"):
            raise InputError(f"--compare={entry}: expected a new name, =, and a model's path")
        files[name] = modelfile.inspect(at_home(path))
    outputs = [Path(name) for name in (values.json, values.figure) if name]
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise InputError(f"{values.json}: --json and --figure name the same file")
    for output in outputs:
        if output.exists() and (
            output.resolve().is_relative_to(data.resolve())
            or any(output.samefile(file.path) for file in files.values())
        ):
            raise InputError(f"{output}: is among the inputs; choose another place")
        check_writable(output, None)
        check_unused(output, values.force)
    corpus = loading.load(data, files["model"].charset)
    for file in files.values():
        file.require_charset(corpus.charset)

    from glyphvae.evaluation import report, systems
    from glyphvae.evaluation.protocol import Protocol
    from glyphvae.model import saving

    models = {name: saving.load(file) for name, file in files.items()}
    compared = {name: systems.from_model(model) for name, model in models.items()}
    compared |= systems.BASELINES
    protocol = Protocol(corpus, values.split, values.seed)
    results = protocol.run(compared)
    print(f"{len(corpus.split(values.split))} {values.split} fonts, {len(protocol.hard)} hard")
    for name, file in files.items():
        print(f"{name}: {report.describe(file, models[name].count_params())}")
    print(f"\n{report.tables(results)}")
    if values.json:
        with writing(Path(values.json)) as draft:
            draft.write_text(json.dumps(results, indent=1) + "\n")
    if values.figure:
        with writing(Path(values.figure)) as draft:
            report.comparison(protocol, compared).save(draft, "PNG")
        print(f"\nDrew {values.figure}")


COMMAND = Command("Runs the paper's evaluation protocol.", (), _define, _run)
