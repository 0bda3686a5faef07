import functools
from unittest.mock import Mock

import numpy as np
import pytest
from flow_samples import reference_tensors
from numpy.testing import assert_allclose
from safetensors.numpy import save

from glyphvae import importing, modelfile
from glyphvae.cli.import_weights import COMMAND
from glyphvae.model import packing, saving

TENSORS = reference_tensors(3)
run = functools.partial(COMMAND.main, "glyphvae import")


def weights(charset="Hoж", **changes):
    tensors = {name: x for name, x in (TENSORS | changes).items() if x is not None}
    return save(tensors, {"charset": charset})


def test_bytes_and_halves_in_pieces_become_a_packed_and_fitted_model(
    corpus_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(packing, "pack", packed := Mock())
    monkeypatch.setattr(importing.fitting, "fit", fitted := Mock())
    kernel = TENSORS["head.skip.weight"]
    scale = np.abs(kernel).max(axis=1, keepdims=True) / 127
    shrunk = {
        "head.skip.weight": np.rint(kernel / scale).astype("i1"),
        "head.skip.weight:scale": scale,
    }
    whole = weights(**shrunk, usual=TENSORS["usual"].astype("f2"))
    for name, piece in ("a", whole[:5]), ("b", whole[5:]):
        (tmp_path / name).write_bytes(piece)
    run([f"{tmp_path}/a", f"{tmp_path}/b", f"--out={tmp_path}/m.keras", f"--data={corpus_folder}"])

    file = modelfile.inspect(tmp_path / "m.keras")
    assert (file.charset, file.preset.width, file.preset.depth) == ("Hoж", 1 / 16, 2)
    model = saving.load(file)
    assert_allclose(model.denoiser.head.skip.kernel.numpy(), kernel.T, atol=scale.max() / 2)
    assert_allclose(model.scaler.usual.numpy(), TENSORS["usual"], atol=1e-3)
    assert packed.call_args.kwargs == {"int8": True} and fitted.called


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: weights()[:-100], "name every piece"),
        (lambda: weights(usual=np.ones(3, "i1")), "usual:scale"),
        (lambda: weights("HHo"), "distinct characters"),
        (lambda: weights(trust=np.full(3, np.nan, "f4")), "'trust' is not finite"),
        (lambda: save({"x": np.ones(2)}, {"charset": "ab"}), "not the flow model's"),
        (lambda: weights(**{"latent.weight": np.ones((4000, 1), "f4")}), "blocks do not fit"),
        (lambda: weights(trust=None), "lacks 1 of"),
        (lambda: weights("Ho"), "does not fit the flow model"),
    ],
)
def test_bad_weights_are_named_and_replace_nothing(content, cause, refusal, tmp_path):
    (tmp_path / "w").write_bytes(content())
    (tmp_path / "m.keras").write_text("kept")
    arguments = tmp_path / "w", f"--out={tmp_path}/m.keras"
    assert "--force" in refusal(run, *arguments)
    line = refusal(run, *arguments, "--force")
    assert cause in line and f"{tmp_path}/w" in line
    assert (tmp_path / "m.keras").read_text() == "kept"
