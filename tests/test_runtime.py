import gc
import importlib
import sys

import pytest

from glyphvae.runtime import collector_paused, keras_extras_hidden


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
