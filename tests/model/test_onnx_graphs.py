"""Stored graphs give what the Keras model gives, and can do nothing else."""

import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from onnx import helper
from tiny_models import tiny_model

from glyphvae import modelfile
from glyphvae.cli.pack import COMMAND
from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.model import generators, rounding, saving
from glyphvae.model.onnx_graphs import members
from glyphvae.model.onnx_graphs.runner import OnnxRunner
from glyphvae.model.onnx_graphs.vetting import vet
from glyphvae.model.packing import pack
from glyphvae.model.runners import runner_for
from glyphvae.model.styles import Change
from glyphvae.model.traced_runner import TracedRunner

CHANGES = {"default": {}, "flow": {"depth": 1}, "paper-fc": {}}


@pytest.fixture(scope="module")
def packed(corpus, tmp_path_factory):
    """A preset's packed file. The flow model's is in int8, with its small kernels too."""
    folder = tmp_path_factory.mktemp("packed")

    def file_of(name):
        if not (path := folder / f"{name}.keras").exists():
            saving.save(tiny_model(name, corpus, **CHANGES[name]), path, {"step": 7})
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(rounding, "_LEAST_SIZE", 400)
                pack(path, int8=name == "flow")
        return modelfile.inspect(path)

    return file_of


def letters(file, chars, spaced=True):
    rng, side = np.random.default_rng(len(chars)), file.preset.raster_size
    return {
        char: Glyph(
            rng.random((side, side), np.float32),
            Metrics(40, -10, *rng.uniform(450, 700, 2), 750 if spaced else np.nan),
        )
        for char in chars
    }


def generator_on(runner, file):
    return type(generators.load(file))(runner, file.preset, file.charset)


def graph_of(file, name):
    with zipfile.ZipFile(file.path) as archive:
        return onnx.load_from_string(archive.read(members.member_of(name)))


def copy_with(file, path, replaced):
    with zipfile.ZipFile(file.path) as old, zipfile.ZipFile(path, "w") as new:
        for name, data in ({n: old.read(n) for n in old.namelist()} | replaced).items():
            if data is not None:
                new.writestr(name, data)
    return modelfile.inspect(path)


@pytest.mark.parametrize("name", CHANGES)
def test_every_graph_agrees_with_the_keras_model(packed, name):
    file = packed(name)
    model, light, compared = saving.load(file), runner_for(file), set()
    graphs, traced = model.graphs(), TracedRunner(model)
    assert isinstance(light, OnnxRunner) and file.record == {"step": 7}

    def both(graph, arrays):
        ours, theirs = light(graph, arrays), traced(graph, arrays)
        assert ours.keys() == theirs.keys()
        for key, expected in theirs.items():
            assert ours[key].dtype == expected.dtype and ours[key].shape == expected.shape
            if graphs[graph].int8:
                assert np.std(ours[key] - expected) <= 0.05 * np.std(expected), key
            else:
                assert_allclose(ours[key], expected, 1e-4, 1e-4, equal_nan=False, err_msg=key)
        compared.add(graph)
        return ours

    generator = generator_on(both, file)
    styles = [generator.style_at(np.ones(file.preset.latent_size), 1000)]
    for shown in letters(file, "a"), letters(file, "Hno1", False), letters(file, file.charset):
        styles.append(generator.keeping_forms(generator.style_of(shown), shown))
    styles.append(generator.changed(generator.varied(styles[1], 3), Change(0.3, 0.2)))
    for choice, style in enumerate(styles):
        assert dict(generator.draw(style, generator.plan(style, "Oa", choice % 4))).keys() == {
            *"Oa"
        }
    assert compared == graphs.keys()


def test_the_denoiser_is_fused_and_in_bytes_and_no_weight_is_stored_twice(packed):
    ops = Counter(node.op_type for node in graph_of(packed("flow"), "denoise").graph.node)
    assert ops["MatMulIntegerToFloat"] > 15 and ops["LayerNormalization"] > 8
    assert ops["FastGelu"] > 5 and ops["Tanh"] == 1 and not ops["ReduceMean"]
    for name in "default", "flow":
        with zipfile.ZipFile(packed(name).path) as archive:
            constants = archive.read(members.CONSTANTS)
        for weight in saving.load(packed(name)).get_weights():
            if weight.size > 256 and np.std(weight):
                assert weight.tobytes() not in constants
                assert rounding.Rounded.of(weight).steps.tobytes() not in constants


def test_a_glyph_is_the_same_alone_among_others_and_with_unsigned_kernels(packed):
    file = packed("flow")
    unsigned = OnnxRunner(file.path)
    unsigned._unsigned = True
    fields = []
    for runner, chars in (runner_for(file), "e"), (runner_for(file), "Age"), (unsigned, "e"):
        generator = generator_on(runner, file)
        style = generator.style_of(letters(file, "Hn"))
        plans = generator.plan(style, "Age")
        fields.append(dict(generator.draw(style, {c: plans[c] for c in chars}))["e"].values)
    assert_array_equal(fields[0], fields[1])
    assert_allclose(fields[0], fields[2], atol=1e-5)


@given(st.integers(0, 2**16), st.sampled_from([(7, 5), (3, 3, 4, 6)]))
def test_rounding_is_within_half_a_step_and_a_second_time_changes_nothing(seed, shape):
    rng = np.random.default_rng(seed)
    kernel = rng.standard_normal(shape, np.float32) * rng.choice(
        np.float32([0, 0.01, 9]), shape[-1]
    )
    rounded = rounding.Rounded.of(kernel)
    assert (np.abs(rounded.restored() - kernel) <= 0.501 * rounded.scales).all()
    assert_array_equal(rounding.Rounded.of(rounded.restored()).steps, rounded.steps)


def test_completing_a_font_imports_neither_tensorflow_nor_keras(packed, font_folder, tmp_path):
    program = (
        "import sys; from glyphvae.cli.main import main; main(sys.argv[1:]);"
        "assert not {'tensorflow', 'keras', 'onnx', 'h5py'} & sys.modules.keys()"
    )
    flags = f"--out={tmp_path / 'Full.ttf'}", f"--model={packed('default').path}", "--specimen="
    subprocess.run(
        [sys.executable, "-c", program, "complete", font_folder / "1.ttf", *flags]
    ).check_returncode()
    assert (tmp_path / "Full.ttf").exists()


def test_a_file_whose_graphs_are_of_another_version_runs_in_tensorflow(packed, monkeypatch):
    file = packed("paper-fc")
    monkeypatch.setattr(members, "_VERSION", 0)
    assert isinstance(runner_for(file), TracedRunner)


def _stored(model):
    return next(tensor for tensor in model.graph.initializer if tensor.external_data)


def _place(key, value):
    return lambda model: setattr(_stored(model).external_data[key], "value", value)


def _node(kind, domain="", **attributes):
    return lambda model: model.graph.node.append(
        helper.make_node(kind, [], ["x"], domain=domain, **attributes)
    )


@pytest.mark.parametrize(
    "change",
    [
        _place(0, "other.bin"),
        _place(0, "../" + members.WEIGHTS),
        _place(1, "-8"),
        _place(2, str(2**40)),
        lambda model: _stored(model).external_data.add(key="location", value="other.bin"),
        lambda model: _node("Constant", value=_stored(model))(model),
        lambda model: model.graph.sparse_initializer.add(),
        lambda model: model.functions.add(),
        _node("EPContext", "com.microsoft"),
        _node("FastGelu", "someone.else"),
        _node("Loop", body=onnx.GraphProto()),
    ],
)
def test_a_graph_that_could_reach_past_its_file_is_refused(packed, tmp_path, change):
    file = packed("paper-fc")
    change(model := graph_of(file, "draw"))
    replaced = {members.member_of("draw"): model.SerializeToString()}
    runner = runner_for(copy_with(file, tmp_path / "changed.keras", replaced))
    with pytest.raises(InputError, match=r"changed.keras: a stored graph cannot be run \(it "):
        runner("draw", {})


@pytest.mark.parametrize("lost", [members.CONSTANTS, members.WEIGHTS, members.member_of("plan")])
def test_a_file_that_lacks_a_part_is_refused(packed, tmp_path, lost):
    with pytest.raises(InputError, match="glyphvae pack"):
        runner_for(copy_with(packed("paper-fc"), tmp_path / "cut.keras", {lost: None}))("plan", {})


@given(st.binary(max_size=40))
def test_other_bytes_are_not_taken_for_a_graph(data):
    with pytest.raises(ValueError):
        vet(data, {})


def test_the_command_writes_a_small_copy_and_replaces_nothing(
    packed, refusal, tmp_path, monkeypatch
):
    def main(arguments):
        COMMAND.main("glyphvae pack", arguments)

    model, out = packed("paper-fc").path, tmp_path / "small.keras"
    monkeypatch.setattr(rounding, "_LEAST_SIZE", 400)
    main([str(model), f"--out={out}", "--int8"])
    assert out.stat().st_size < 0.7 * model.stat().st_size
    before, after = (saving.load(modelfile.inspect(path)).get_weights() for path in (model, out))
    for whole, rounded in zip(before, after, strict=True):
        assert_allclose(rounded, whole, atol=np.abs(whole).max() / 250)
    assert "--force" in refusal(main, model, f"--out={out}")
    assert "source" in refusal(main, model, f"--out={model}", "--force")
    assert ".keras" in refusal(main, model, f"--out={tmp_path / 'small.onnx'}")
    paper = Path(__file__).parents[1] / "stored" / "v1" / "paper.keras"
    assert "TensorFlow" in refusal(main, paper, f"--out={tmp_path / 'paper.keras'}")
