"""The exported model, run in a process that cannot import glyphvae, and the example client."""

import json
import runpy
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from explore_samples import EXAMPLE
from fontfile_samples import drawn
from tiny_models import tiny_model

import glyphvae
from glyphvae import modelfile
from glyphvae.cli.main import main
from glyphvae.model import saved_model, saving

CLIENT = runpy.run_path(str(EXAMPLE.with_name("serving_client.py")))


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    version = glyphvae.export(tmp_path_factory.mktemp("served"))
    command = [sys.executable, "-I", Path(__file__).with_name("serving_stand_in.py"), version]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}/v1/models/glyphvae:predict"
        finally:
            server.terminate()


def predict(url, signature, **columns):
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    body = {
        "signature_name": signature,
        "instances": [dict(zip(columns, row, strict=True)) for row in rows],
    }
    with urllib.request.urlopen(url, json.dumps(body).encode()) as response:
        rows = json.load(response)["predictions"]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


@pytest.mark.parametrize(("fonts", "observed"), [(1, 1), (2, 8), (3, 3)])
def test_every_signature_agrees_with_the_model_in_this_process(fonts, observed, url, corpus):
    model = saving.load(modelfile.inspect())
    characters = np.array([list(corpus.charset[:observed])] * fonts)
    rasters = corpus.ink(slice(fonts), slice(observed))
    metrics = np.array(corpus.metrics[:fonts, :observed])
    if fonts > 1:
        characters[0, -1], metrics[1, :, -1] = "", np.nan
    ids = np.array([[model.charset.index(c) if c else -1 for c in row] for row in characters], "i4")
    inputs = {"rasters": rasters, "metrics": metrics}
    style = model.encode(inputs | {"ids": ids})
    encoded = predict(url, "encode", **inputs, characters=characters)
    np.testing.assert_allclose(encoded["z"], style["mean"], atol=1e-3)
    np.testing.assert_allclose(encoded["log_variance"], style["log_variance"], atol=1e-3)

    checked = np.tile(np.arange(0, len(model.charset), 9, dtype="i4"), (fonts, 1))
    completed = predict(url, "serving_default", **inputs, characters=characters)
    for served, expected in (
        (completed, model(inputs | {"ids": ids, "wanted": checked})),
        (predict(url, "decode", z=encoded["z"]), model.decode(style["mean"], checked)),
    ):
        assert served["characters"].tolist() == [list(model.charset)] * fonts
        for name in ("rasters", "metrics"):
            np.testing.assert_allclose(served[name][:, checked[0]], expected[name], atol=5e-3)


@pytest.mark.parametrize(
    ("char", "ink", "reason"),
    [("א", 1, "character set"), ("", 1, "no observed glyph"), ("A", 255, "ink coverage")],
)
def test_the_model_refuses_input_that_it_would_misread(char, ink, reason, url):
    inputs = {"rasters": np.full((1, 1, 64, 64), ink), "metrics": np.ones((1, 1, 5))}
    with pytest.raises(urllib.error.HTTPError) as refused:
        predict(url, "encode", **inputs, characters=np.array([[char]]))
    assert reason in refused.value.read().decode()


def test_the_example_client_makes_the_font_that_the_library_does(url, tmp_path):
    CLIENT["main"]([str(EXAMPLE), str(tmp_path / "served.ttf"), f"--url={url}"])
    glyphvae.complete(EXAMPLE).save(tmp_path / "local.ttf")
    served, local = (drawn(tmp_path / name, "HRksé7") for name in ("served.ttf", "local.ttf"))
    for char, outline in local.items():
        assert served[char].advance == pytest.approx(outline.advance, abs=2)
        assert served[char].path.area == pytest.approx(outline.path.area, rel=0.03)


def test_an_export_is_the_next_version_and_leaves_the_others(corpus, refusal, tmp_path):
    saving.save(tiny_model("paper-fc", corpus), tmp_path / "model.keras", {})
    for name in ("9", "10", "notes"):
        (tmp_path / "out" / name).mkdir(parents=True)
    main(["export", f"--out={tmp_path}/out", f"--model={tmp_path}"])
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"9", "10", "11", "notes"}
    assert (tmp_path / "out/11/saved_model.pb").exists()
    assert (tmp_path / "out/11/assets.extra/charset.txt").read_text() == corpus.charset
    assert "a file, where" in refusal(main, "export", f"--out={tmp_path}/model.keras")


def test_a_flow_model_serves_fields_for_every_character_in_order(corpus, tmp_path):
    model = tiny_model("flow", corpus)
    saved_model.write(model, tmp_path)
    z = np.ones((1, model.preset.latent_size), np.float32)
    served = tf.saved_model.load(str(tmp_path)).signatures["decode"](z=tf.constant(z))
    assert served["fields"].shape == (1, len(corpus.charset), 124, 124)
    for name, last in model.decode(z, np.array([[len(corpus.charset) - 1]], "i4")).items():
        np.testing.assert_allclose(served[name][:, -1:], last, atol=1e-3)
