import gc
import importlib
import os
import subprocess
import sys

import pytest

from glyphvae.runtime import collector_paused, keras_extras_hidden, start_onnxruntime


def test_the_collector_comes_back_as_it_was_even_after_an_error():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()


def test_only_what_is_not_yet_imported_is_hidden_and_only_for_a_while(monkeypatch):
    matplotlib = importlib.import_module("matplotlib")
    monkeypatch.delitem(sys.modules, "sklearn", raising=False)
    with keras_extras_hidden():
        assert importlib.import_module("matplotlib") is matplotlib
        with pytest.raises(ImportError):
            importlib.import_module("sklearn")
    assert "sklearn" not in sys.modules and sys.modules["matplotlib"] is matplotlib


def test_tensorflow_shares_the_gpu_and_the_users_keras_backend_is_neither_used_nor_changed():
    program = """
import os, glyphvae.model.saving, keras
print(keras.backend.backend(), os.environ["KERAS_BACKEND"], os.environ["TF_FORCE_GPU_ALLOW_GROWTH"])
"""
    own = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    said = subprocess.check_output(
        [sys.executable, "-c", program], env=own | {"KERAS_BACKEND": "jax"}
    )
    assert said.split() == [b"tensorflow", b"jax", b"true"]


def test_onnx_runtime_starts_with_its_telemetry_off(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    assert start_onnxruntime.__wrapped__().InferenceSession
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
