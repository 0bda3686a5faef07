import csv
import functools

import pytest
from fontfile_samples import alphabet
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from glyphvae import runtime
from glyphvae.corpus.prepare import prepare
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import scaled, slanted

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=20)
settings.load_profile("seeded")
# It would also draw on the numbers in whichever modules a worker happens to have imported.
providers._get_local_constants = functools.cache(providers.Constants)

CHARSET = "HOAEnoaedg.,12"
SPLITS = ["train"] * 6 + ["dev"] * 2 + ["test"] * 2


def pytest_collection_finish():
    """Logical devices can be set only before TensorFlow's first operation."""
    runtime.start_tensorflow()
    import tensorflow as tf

    cpu = tf.config.list_physical_devices("CPU")[0]
    tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)


@pytest.fixture(scope="session")
def font_folder(tmp_path_factory):
    """Ten fonts of different widths and slants, with a fonts.csv. The second lacks digits."""
    folder = tmp_path_factory.mktemp("fonts")
    with (folder / "fonts.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["file", "split", "weight", "category"])
        for n, split in enumerate(SPLITS):
            width, slant = 0.8 + 0.05 * n, 0.1 * (n % 4)
            outlines = {
                char: Outline(slanted(scaled(path, width, 1), slant), advance * width)
                for char, (path, advance) in alphabet().items()
                if char in CHARSET and not (n == 1 and char.isdigit())
            }
            Font.new(outlines, f"Sample {n}").save(folder / f"{n}.ttf")
            table.writerow([f"{n}.ttf", split, 300 + 100 * (n % 3), ["serif", "display"][n % 2]])
    return folder


@pytest.fixture(scope="session")
def corpus_folder(font_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    prepare([font_folder], folder, CHARSET)
    return folder


@pytest.fixture(scope="session")
def corpus(corpus_folder):
    from glyphvae.corpus.corpus import read

    return read(corpus_folder)


@pytest.fixture
def refusal(capsys):
    """Runs a command that must fail, and returns its one line."""

    def run(main, *arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        lines = capsys.readouterr().err.splitlines()
        assert stopped.value.code and len(lines) == 1, lines
        return lines[0]

    return run
