"""What `prepare` makes of a table, and what it leaves behind."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from glyphvae.corpus.metadata import read_table
from glyphvae.errors import InputError

FILES = ["One.ttf", "sub/Two.ttf"]


def table(folder, text):
    (folder / "fonts.csv").write_text(text)
    return {name: row["split"] for name, row in read_table(folder, FILES).items()}


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nfile;split\nOne.ttf;train\nTwo.ttf;test",
        '"sep=|"\r\nsplit|file\r\ntrain|One.ttf\r\ntest|sub\\Two.ttf',
        "My fonts, by file name,\n,\nFile,Split\nONE.TTF,train\ntwo.ttf,test",
    ],
)
def test_a_spreadsheets_table_gives_its_splits(tmp_path, text):
    assert table(tmp_path, text) == {"One.ttf": "train", "sub/Two.ttf": "test"}


def test_a_row_that_names_no_font_is_reported(tmp_path, caplog):
    assert table(tmp_path, "file,split\nOne.ttf,train\nThree.ttf,test") == {"One.ttf": "train"}
    assert "no font file for Three.ttf" in caplog.text
    with pytest.raises(InputError, match="Two.otf is not in the folder, and sub/Two.ttf has no"):
        table(tmp_path, "file,split\nOne.ttf,train\nTwo.otf,test")
    with pytest.raises(InputError, match="line 3: split 'tset'"):
        table(tmp_path, "sep=;\nfile;split\nOne.ttf;tset")


def test_the_digest_tells_other_glyphs_under_the_same_names(corpus):
    pictures = replace(corpus, curves=None)
    assert corpus.digest() == replace(corpus, curves=corpus.curves.copy()).digest()
    assert corpus.digest() != replace(corpus, curves=corpus.curves[::-1]).digest()
    assert pictures.digest() != replace(pictures, rasters=corpus.rasters[::-1]).digest()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_prepare_leaves_no_workers(font_folder, tmp_path, stop):
    (fonts := tmp_path / "fonts").mkdir()
    for n in range(2000):
        (fonts / f"{n}.ttf").symlink_to(font_folder / "0.ttf")
    command = [sys.executable, "-m", "glyphvae", "prepare", fonts, f"--out={tmp_path}/corpus"]
    environment = os.environ | {"LOKY_MAX_CPU_COUNT": "2"}
    run = psutil.Popen(command, stderr=subprocess.PIPE, env=environment, text=True)
    while not any(path.stat().st_size for path in tmp_path.glob(".*/corpus/rasters.bin")):
        assert run.poll() is None
        time.sleep(0.05)
    workers = run.children()
    run.send_signal(stop)
    # The pipe closes when the last process that inherited it has ended.
    said = run.communicate(timeout=60)[1]
    assert len(workers) >= 2
    if stop == signal.SIGTERM:
        assert (run.returncode, said, *tmp_path.iterdir()) == (143, "", fonts)
