import json
import os
import shutil
import signal
import time

import numpy as np
import pytest
from fontfile_samples import alphabet, partial_font
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from glyphvae.cli.main import main
from glyphvae.corpus import loading, metadata, neighbours, workers
from glyphvae.corpus.prepare import prepare
from glyphvae.errors import InputError
from glyphvae.glyphs import charsets
from glyphvae.glyphs.shapes import box
from glyphvae.sources.fonts.faces import first_face


def test_metrics_and_ink_are_those_of_the_outline(tmp_path):
    glyph = first_face(partial_font(tmp_path)).glyphs("g", 64)["g"]
    path, advance = alphabet()["g"]
    assert_allclose(glyph.metrics, np.array([*path.bounds, advance]) / 1000, atol=0.002)
    share = abs(path.area) / (box(path).width * box(path).height)
    assert glyph.raster.sum() / 60**2 == pytest.approx(share, rel=0.02)


def make_variable(font):
    builder = FontBuilder(font=font)
    instances = [{"location": {"wdth": w}, "stylename": f"W{w}"} for w in (100, 150)]
    builder.setupFvar([("wdth", 100, 100, 150, "Width")], instances)
    points = font["glyf"]["u0048"].getCoordinates(font["glyf"])[0]
    deltas = [(x // 2, 0) for x, _ in points] + [(0, 0)] * 4
    builder.setupGvar({"u0048": [TupleVariation({"wdth": (0, 1, 1)}, deltas)]})


def test_every_kind_of_font_file_is_rendered_and_each_bad_one_reported(tmp_path, capsys):
    folder = tmp_path / "fönts"
    (folder / "deep").mkdir(parents=True)
    partial_font(folder, edit=make_variable).rename(folder / "variable.ttf")
    plain = partial_font(folder)
    partial_font(folder / "deep", cff=True)
    for flavor in ("woff", "woff2"):
        font = TTFont(plain)
        font.flavor = flavor
        font.save(folder / f"web.{flavor.upper()}")
    collection = TTCollection()
    collection.fonts = [TTFont(plain), TTFont(plain)]
    collection.save(folder / "two.ttc")
    bad = {"empty": b"", "not a font": b"<html>", "truncated": plain.read_bytes()[:300]}
    for reason, content in bad.items():
        (folder / f"bad{len(reason)}.ttf").write_bytes(content)
    (folder / "._partial.ttf").write_bytes(b"resource fork")

    corpus = prepare([folder], tmp_path / "out", "Hag")
    files = [font["file"] for font in corpus.fonts]
    assert files[:6] == [
        "deep/partial.otf",
        "partial.ttf",
        "two.ttc",
        "two.ttc",
        *["variable.ttf"] * 2,
    ]
    assert files[6:] == ["web.WOFF", "web.WOFF2"] and isinstance(corpus.rasters, np.memmap)
    widths = corpus.metrics[:, 0, 2] - corpus.metrics[:, 0, 0]
    assert_allclose(widths / widths[1], [1, 1, 1, 1, 1, 1.5, 1, 1], atol=0.01)
    assert np.abs(corpus.ink(slice(None)) - corpus.ink(1)).mean(axis=(1, 2, 3)).max() < 0.01
    report = capsys.readouterr().err.splitlines()
    assert len(report) == 3
    for reason in bad:
        assert any(f"bad{len(reason)}.ttf" in line and reason in line for line in report)


def test_any_script_can_be_prepared(tmp_path):
    partial_font(tmp_path, outlines={"Н": alphabet()["H"], "ο": alphabet()["o"]})
    main(["prepare", str(tmp_path), f"--out={tmp_path / 'out'}", "--charset=cyrillic,greek"])
    corpus = loading.load(tmp_path / "out")
    assert [c for c, has in zip(corpus.charset, corpus.present[0], strict=True) if has] == [
        "Н",
        "ο",
    ]


def test_the_table_gives_splits_and_metadata(corpus):
    assert [len(corpus.split(name)) for name in ("train", "dev", "test")] == [6, 2, 2]
    assert (
        corpus.fonts[7].items() >= {"family": "Sample 7", "weight": "400", "split": "dev"}.items()
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufefffile,split\r\na.ttf,dev\r\n",
        "File;Split;\n\n a.ttf ; Validation ;\n;;\n",
        'file\tsplit\n"./a.ttf"\tval',
    ],
)
def test_a_table_saved_another_way_reads_the_same(text, tmp_path):
    (tmp_path / "fonts.csv").write_bytes(text.encode())
    assert metadata.read_table(tmp_path, ["a.ttf", "b.ttf"]) == {"a.ttf": {"split": "dev"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,split\na.ttf,dev", "`file`"),
        ("file,split\na.ttf,tset", "line 2: split 'tset'"),
        ("file,split\na.ttf,dev\na.ttf,test", "line 3"),
        ("file,split\nother.ttf,dev", "names none"),
    ],
)
def test_an_unclear_table_is_refused(text, cause, tmp_path):
    (tmp_path / "fonts.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        metadata.read_table(tmp_path, ["a.ttf"])


@given(st.lists(st.sampled_from("abcdefghijABC"), min_size=1, max_size=40))
def test_a_family_lies_in_one_split(families):
    fonts = [{"family": family} for family in families]
    metadata.assign_splits(fonts)
    pairs = {(font["family"].lower(), font["split"]) for font in fonts}
    assert len(pairs) == len(dict(pairs))
    assert set(dict(pairs).values()) == ({"train", "dev", "test"} if len(pairs) > 2 else {"train"})


def test_capitals64_loads_as_it_is_without_training_on_dev(tmp_path):
    strip = np.full((64, 1664), 255, np.uint8)
    strip[10, 64 * 2 + 5] = 0
    for name in ("train/é.0.0.png", "train/both.0.0.png", "val/both.0.0.png", "test/t.0.0.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(strip).save(tmp_path / name)
    corpus = loading.load(tmp_path)
    assert {f["family"]: f["split"] for f in corpus.fonts} == {
        "é": "train",
        "both": "dev",
        "t": "test",
    }
    assert corpus.charset == charsets.CAPITALS
    assert np.argwhere(corpus.rasters[0]).tolist() == [[2, 10, 5]]
    Image.new("L", (832, 32)).save(tmp_path / "test/small.png")
    with pytest.raises(InputError, match="small.png: 832 × 32"):
        loading.load(tmp_path)


def test_distances_are_squared_errors_over_the_mask(corpus):
    rows, train = corpus.split("test"), corpus.split("train")
    masks = np.random.default_rng(0).random((3, len(rows), len(corpus.charset))) < 0.5
    errors = np.square(corpus.ink(rows)[:, None] - corpus.ink(train)).sum(axis=(3, 4))
    expected = np.einsum("rtc,mrc->mrt", errors, masks)
    assert_allclose(neighbours.distances(corpus, rows, train, masks), expected, atol=0.1)
    assert_array_equal(neighbours.hard_subset(corpus, rows), rows[[errors.sum(2).min(1).argmax()]])


def test_a_damaged_or_newer_corpus_is_named(corpus_folder, tmp_path):
    copy = shutil.copytree(corpus_folder, tmp_path / "copy")
    (copy / "rasters.bin").write_bytes(bytes(100))
    with pytest.raises(InputError, match="rasters.bin: missing or truncated"):
        loading.load(copy)
    index = json.loads((copy / "corpus.json").read_text())
    (copy / "corpus.json").write_text(json.dumps(index | {"format_version": 99}))
    with pytest.raises(InputError, match="newer glyphvae"):
        loading.load(copy)


def test_a_failed_prepare_leaves_nothing_and_overwrites_nothing(font_folder, tmp_path, refusal):
    assert "already exists" in refusal(main, "prepare", font_folder, f"--out={font_folder}")
    assert "no such folder" in refusal(main, "prepare", tmp_path / "x", f"--out={tmp_path / 'o'}")
    assert "no font files" in refusal(main, "prepare", tmp_path, f"--out={tmp_path / 'o'}")
    with pytest.raises(InputError, match="no usable font"):
        prepare([font_folder], tmp_path / "o", "αβ")
    assert list(tmp_path.iterdir()) == []


def test_a_job_that_crashes_or_hangs_costs_only_itself():
    def job(n):
        if n == 3:
            os.kill(os.getpid(), signal.SIGSEGV)
        time.sleep(600 * (n == 30))
        return n

    results = list(workers.map_in_order(job, [(n,) for n in range(40)], seconds=1.5))
    assert results == [None if n in (3, 30) else n for n in range(40)]
