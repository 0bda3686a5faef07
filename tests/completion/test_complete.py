"""The main job, with the shipped weights."""

import string
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from fontfile_samples import alphabet, drawn, monospaced, partial_font, saved, shape
from fontTools.ttLib import TTFont
from PIL import Image

import glyphvae
from glyphvae.cli.main import main
from glyphvae.glyphs.charsets import LATIN
from glyphvae.model import generators
from glyphvae.sources.fonts.faces import first_face

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "Partial.ttf"
LETTERS = string.ascii_letters + string.digits


def test_the_command_completes_the_example_quietly_and_keeps_its_glyphs(tmp_path):
    out = tmp_path / "Full.ttf"
    command = [sys.executable, "-m", "glyphvae", "complete", EXAMPLE, f"--out={out}"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=True)
    assert run.stderr == "" and "8 characters given" in run.stdout
    assert Image.open(tmp_path / "Full-specimen.png").width > 1000
    assert set(first_face(out).glyphs(LATIN, 64)) == set(LATIN)
    assert all(glyph for glyph, *_ in shape(out, "Příliš žluťoučký, zażółć, größer, ¿niño?, cœur"))
    before, after = TTFont(EXAMPLE), TTFont(out)
    for code in map(ord, "Handglov"):
        old, new = before.getBestCmap()[code], after.getBestCmap()[code]
        assert before["glyf"][old].compile(before["glyf"]) == after["glyf"][new].compile(
            after["glyf"]
        )
        assert before["hmtx"][old] == after["hmtx"][new]


@pytest.mark.parametrize("given", ["Handglov", "HAMBURG", "minor", "a", LETTERS[:-8]])
def test_made_glyphs_resemble_the_real_ones_whatever_is_given(given, tmp_path):
    source = partial_font(tmp_path, outlines={char: alphabet()[char] for char in given})
    hidden = "".join(char for char in LETTERS if char not in given)
    made = first_face(saved(glyphvae.complete(source), tmp_path / "full.ttf")).glyphs(hidden, 64)
    real = first_face(partial_font(tmp_path, outlines=alphabet())).glyphs(hidden, 64)
    rasters = np.array([[font[char].raster for char in hidden] for font in (made, real)])
    assert (
        np.median(rasters.min(axis=0).sum(axis=(1, 2)) / rasters.max(axis=0).sum(axis=(1, 2))) > 0.6
    )
    errors = np.abs([np.subtract(made[char].metrics, real[char].metrics) for char in hidden])
    assert (np.median(errors, axis=0) < [0.03, 0.01, 0.06, 0.05, 0.06]).all()


def test_eight_latin_letters_set_russian_ukrainian_and_greek_without_tensorflow(tmp_path):
    out = tmp_path / "Full.ttf"
    flags = [f"--out={out}", "--scripts=cyrillic,greek"]
    command = [sys.executable, "-X", "importtime", "-m", "glyphvae", "complete", EXAMPLE, *flags]
    imports = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=True).stderr
    assert "onnxruntime" in imports and "tensorflow" not in imports and "keras" not in imports
    text = "Съешь же ещё булок. Ґава їсть, Є. Ξεσκεπάζω την ψυχοφθόρα βδελυγμία."
    assert all(glyph for glyph, *_ in shape(out, text))
    made = drawn(out, "HШшn")
    assert made["Ш"].metrics.top == pytest.approx(made["H"].metrics.top, abs=2)
    assert made["ш"].advance > 1.2 * made["n"].advance


def test_the_command_takes_its_choices_to_each_picture(tmp_path, capsys):
    photos = [str(ROOT / "examples" / f"photo.{suffix}") for suffix in ("jpg", "heic")]
    flags = ["--text=Handglov"] * 2 + ["--drop=g", "--crop=0,0,100,100", "--specimen="]
    main(["complete", *photos, f"--out={tmp_path}/One.ttf", *flags])
    assert "7 characters given" in capsys.readouterr().out
    features = TTFont(tmp_path / "One.ttf")["GSUB"].table.FeatureList.FeatureRecord
    assert "calt" in {feature.FeatureTag for feature in features}


def test_a_monospaced_source_gives_a_monospaced_font(tmp_path):
    source = partial_font(tmp_path, outlines={char: monospaced(600)[char] for char in "Handglov"})
    full = saved(glyphvae.complete(source), tmp_path / "full.ttf")
    assert {outline.advance for outline in drawn(full, LATIN).values()} == {600}


def test_a_seed_gives_another_design_and_the_same_one_again(tmp_path):
    def design(seed):
        glyphvae.complete(EXAMPLE, seed=seed).save(tmp_path / "full.ttf")
        return TTFont(tmp_path / "full.ttf").getTableData("glyf")

    assert design(1) == design(1) != design(None)


def test_the_report_names_made_letters_only():
    font = glyphvae.complete(EXAMPLE)
    assert sorted(font.given) == sorted("Handglov")
    assert len(font.least_certain) == 5 and set(font.least_certain) <= set(font.added)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"plain words", "not a"),
        (EXAMPLE.read_bytes()[:400], "truncated"),
    ],
    ids=["missing", "empty", "text", "truncated"],
)
def test_a_bad_source_gets_one_line_and_leaves_nothing(content, cause, tmp_path, refusal):
    source = tmp_path / "in.ttf"
    if content is not None:
        source.write_bytes(content)
    line = refusal(main, "complete", source, f"--out={tmp_path / 'out.ttf'}")
    assert str(source) in line and cause in line.replace(str(source), "")
    assert {path.name for path in tmp_path.iterdir()} <= {"in.ttf"}


def test_other_mistakes_get_one_line(tmp_path, refusal):
    out = f"--out={tmp_path / 'out.ttf'}"
    foreign = partial_font(tmp_path, outlines={"א": alphabet()["X"]})
    assert "none of the characters" in refusal(main, "complete", foreign, out)
    assert "is the source" in refusal(main, "complete", foreign, f"--out={foreign}")
    assert "not a glyphvae model" in refusal(main, "complete", EXAMPLE, out, f"--model={EXAMPLE}")
    assert "--out is required" in refusal(main, "complete", EXAMPLE)
    assert "'colour'" in refusal(main, "complete", EXAMPLE, out, "--colour=red")
    assert "no command" in refusal(main, "finish")
    glyphvae.complete(EXAMPLE).save(tmp_path / "whole.ttf")
    assert "nothing to add" in refusal(main, "complete", tmp_path / "whole.ttf", out)


@pytest.mark.parametrize(
    "arguments",
    [
        "-m glyphvae --help",
        "-m glyphvae complete --help",
        "-m glyphvae complete README.md --out=never.ttf",
        "train.py --help",
        "eval.py --help",
    ],
)
def test_help_and_refusals_do_not_import_tensorflow(arguments):
    command = [sys.executable, "-X", "importtime", *arguments.split()]
    run = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert "Usage:" in run.stdout or "error: README.md" in run.stderr
    assert "tensorflow" not in run.stderr


def test_many_sources_share_one_model_and_a_bad_one_stops_no_other(tmp_path, capsys):
    sources = [tmp_path / name for name in ("first.ttf", "bad.ttf", "last.ttf")]
    for source in sources:
        source.write_bytes(b"words" if source.stem == "bad" else EXAMPLE.read_bytes())
    generators.load(generators.inspect(None))
    loads = generators.load.cache_info().misses
    flags = [f"--out={tmp_path}/full/{{name}}.otf", "--name=New {name}", "--specimen="]
    with pytest.raises(SystemExit, match="1"):
        main(["complete", *map(str, sources), *flags])
    (complaint,) = capsys.readouterr().err.splitlines()
    assert "bad.ttf" in complaint and generators.load.cache_info().misses == loads
    made = sorted((tmp_path / "full").iterdir())
    assert [TTFont(path)["name"].getBestFamilyName() for path in made] == ["New first", "New last"]


@pytest.mark.parametrize(
    ("names", "out", "cause"),
    [
        ("a.ttf b.ttf", "full.ttf", "{name}"),
        ("a.ttf A.otf", "full/{name}.ttf", "would both be written"),
        ("a.ttf a-full.ttf", "{name}-full.ttf", "one of the sources"),
        ("a.ttf a-specimen.png", "{name}.otf", "one of the sources"),
    ],
)
def test_outputs_replace_neither_each_other_nor_a_source(names, out, cause, tmp_path, refusal):
    sources = [tmp_path / name for name in names.split()]
    for source in sources:
        source.write_bytes(EXAMPLE.read_bytes())
    assert cause in refusal(main, "complete", *sources, f"--out={tmp_path / out}")
    assert set(tmp_path.iterdir()) == set(sources)
