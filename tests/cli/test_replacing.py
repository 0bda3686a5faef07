"""What commands and `save` may replace."""

import stat
from pathlib import Path

import pytest
from fontfile_samples import partial_font

from glyphvae import modelfile
from glyphvae.cli import evaluate
from glyphvae.cli.arguments import expand_operands
from glyphvae.cli.main import main
from glyphvae.cli.outputs import plan
from glyphvae.errors import InputError
from glyphvae.files import atomic_path, remove_scratch
from glyphvae.fontfile.destination import check_destination, check_picture, writing

WORK = b"a week's work"
USUAL = {"specimen": None, "proof": None}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def existing(name):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(WORK)
    return path


@pytest.mark.parametrize(
    ("there", "out", "family"),
    [
        ("Full.ttf", "Full.ttf", False),
        ("Full-specimen.png", "Full.ttf", False),
        ("Full-proof.png", "Full.ttf", False),
        ("Full-BoldItalic.ttf", "Full.ttf", True),
        ("Full.ufo/metainfo.plist", "Full.ufo", False),
        ("Full.glyphs", "Full.glyphs", False),
    ],
)
def test_an_output_or_side_file_is_replaced_only_by_force(there, out, family):
    existing(there)
    with pytest.raises(InputError, match=f"{Path(there).parts[0]}: already exists; add --force"):
        plan(["photo.jpg"], out, USUAL, family)
    assert plan(["photo.jpg"], out, USUAL, family, force=True)


def test_a_proof_that_would_not_be_written_is_not_in_the_way():
    existing("Full-proof.png")
    assert plan(["Partial.ttf"], "Full.ttf", USUAL, False)[0].pictures["proof"] is None


def test_swapped_arguments_leave_the_font_alone(refusal, tmp_path):
    mine = existing("A.ttf")
    assert "--force" in refusal(main, "complete", "--out", mine, partial_font(tmp_path))
    assert "is the source" in refusal(main, "complete", mine, "--out", mine, "--force")
    assert mine.read_bytes() == WORK


def test_a_template_is_replaced_only_by_force(refusal):
    filled = existing("template.pdf")
    assert "--force" in refusal(main, "template") and filled.read_bytes() == WORK
    main(["template", "--force"])
    assert filled.read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("there", ["results.json", "comparison.png"])
def test_evaluation_replaces_neither_results_nor_figure(refusal, there):
    existing(there)
    arguments = "--data=fonts", "--json=results.json"
    said = refusal(lambda words: evaluate.COMMAND.main("eval", words), *arguments)
    assert f"{there}: already exists" in said


def test_fit_never_rewrites_the_installed_model(refusal):
    Path("link.keras").symlink_to(modelfile.SHIPPED)
    for flags in ([], ["--model=link.keras"], [f"--out={modelfile.SHIPPED}"]):
        assert "never rewritten" in refusal(main, "fit", "fonts", "--force", *flags)
    assert "--force" in refusal(main, "fit", "fonts", f"--out={existing('mine.keras')}")


def test_nothing_in_or_around_a_source_is_a_destination():
    existing("Draft.ufo/metainfo.plist")
    with pytest.raises(InputError, match="inside the source"):
        check_destination("Draft.ufo/data/Full.ttf", "Draft.ufo")
    with pytest.raises(InputError, match="holds the source"):
        check_destination("Draft.ufo", existing("Draft.ufo/images/sketch.png"))
    with pytest.raises(InputError, match="source's drawings"):
        check_picture(existing("drawings/myfont_A.png"), "drawings", "a specimen")
    with pytest.raises(InputError, match="is the source"):
        check_picture(existing("second.png"), ["first.png", "second.png"], "a proof")


def test_a_package_is_replaced_whole_or_not_at_all():
    old = existing("Full.ufo/metainfo.plist")
    with pytest.raises(InputError, match="full"), writing(old.parent) as draft:
        draft.mkdir()
        raise OSError("the disk is full")
    assert old.read_bytes() == WORK
    with writing(old.parent) as draft:
        existing(draft / "new")
    assert sorted(map(str, Path().rglob("*"))) == ["Full.ufo", "Full.ufo/new"]


def test_a_folder_of_system_files_is_empty_and_keeps_its_permissions():
    for name in (".DS_Store", "Thumbs.db", "desktop.ini"):
        existing(f"out/{name}")
    Path("out").chmod(0o750)
    with writing(check_destination("out/*.svg")[0]) as draft:
        existing(draft / "A.svg")
    assert [path.name for path in Path("out").iterdir()] == ["A.svg"]
    assert stat.S_IMODE(Path("out").stat().st_mode) == 0o750
    with pytest.raises(InputError, match="already exists"):
        check_destination("out/*.svg")


def test_scratch_folders_are_ordinary_and_known_from_the_users():
    Path("usual").mkdir()
    mine = existing(".partial-results/table.txt")
    with atomic_path(Path("new")) as draft:
        assert draft.parent.stat().st_mode == Path("usual").stat().st_mode
        left = existing(draft).parent.name
    existing(f"usual/{left}/model.keras")
    remove_scratch(Path())
    assert mine.exists() and not any(Path("usual").iterdir())


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch, refusal):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    existing("home/page.pdf")
    assert "home/page.pdf: already exists" in refusal(main, "template", "--out=~/page.pdf")
    assert check_destination("~/x.ttf")[0] == tmp_path / "home" / "x.ttf"
    assert check_destination("~draft.ttf")[0] == Path("~draft.ttf")


def test_patterns_that_no_shell_expanded_are_expanded():
    for name in ("b[wght].ttf", "a.ttf", "c.otf", "._a.ttf", "d/?.svg", "d/x.svg"):
        existing(name)
    assert expand_operands(["*.ttf", "c.*"]) == ["a.ttf", "b[wght].ttf", "c.otf"]
    assert expand_operands(["*[wght].ttf"]) == ["b[wght].ttf"]
    assert expand_operands(["d/?.svg", "*.woff"]) == ["d/?.svg", "*.woff"]
