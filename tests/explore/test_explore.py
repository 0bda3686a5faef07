"""Style controls, families, interpolation, sampling, maps and search, with the shipped weights."""

import math
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from explore_samples import EXAMPLE, fitted_model, varied, workshop
from fontfile_samples import COPYRIGHT, drawn, monospaced, partial_font, saved
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.projector.projector_plugin import ProjectorPlugin
from tiny_models import tiny_model
from werkzeug.test import Client

import glyphvae
from glyphvae import Controls, InputError, modelfile
from glyphvae.cli.main import main
from glyphvae.completion import design, making, measures, pipeline, styling
from glyphvae.completion.controls import RANGES
from glyphvae.explore import fitting
from glyphvae.explore.tsv import tsv_line
from glyphvae.finishing.style import measure
from glyphvae.fontfile.font import Font
from glyphvae.model import generators, manifold, saving
from glyphvae.sources import reading
from glyphvae.sources.placing import as_model_sees


def style_of(path, chars="Hnl"):
    return measure(drawn(path, chars), TTFont(path)["head"].unitsPerEm)


def measured(**changes):
    glyphs = {char: as_model_sees(o, 64) for char, o in varied(**changes, chars="HEOn").items()}
    return measures.measure(glyphs.values())


@given(st.floats(0.7, 1.4), st.floats(-0.3, 0.3))
def test_the_measures_recover_any_stretch_and_shear(width, slant):
    _, widening, lean = measured(width=width, slant=slant) - measured()
    assert widening == pytest.approx(math.log(width), abs=0.01)
    assert lean == pytest.approx(slant, abs=0.03)


@given(*[st.builds(Controls, *(st.floats(*limits) for limits in RANGES.values()))] * 2)
def test_controls_add_up_without_leaving_their_ranges(first, second):
    assert first + second == second + first and first + Controls() == first


@given(st.lists(st.text(), min_size=1))
def test_any_text_stays_in_its_own_tsv_cell(cells):
    line = tsv_line(cells)
    assert len(line.split("\t")) == len(cells) and len(line.splitlines()) <= 1


@pytest.mark.parametrize(
    ("controls", "stem", "advance", "angle"),
    [
        (Controls(bolder=50), (1.35, 1.7), (1.0, 1.2), (-1, 1)),
        (Controls(bolder=-35), (0.55, 0.75), (0.85, 1.02), (-1, 1)),
        (Controls(wider=25), (0.9, 1.15), (1.2, 1.3), (-1, 1)),
        (Controls(slant=11), (0.88, 1.12), (0.88, 1.1), (-13, -9)),
        (Controls(slant=-10), (0.88, 1.12), (0.92, 1.08), (9, 11)),
    ],
)
def test_a_control_changes_the_given_letters_as_it_says(controls, stem, advance, angle, tmp_path):
    source = partial_font(tmp_path)
    file = generators.inspect(fitted_model())
    start = reading.read(source, file.sight)
    font = pipeline.finish(file, start, design.Design(controls), None, "Hnl")
    out = saved(font, tmp_path / "out.ttf")
    widths = [sum(o.advance for o in drawn(path, "Hnl").values()) for path in (out, source)]
    assert stem[0] < style_of(out).stem / style_of(source).stem < stem[1]
    assert advance[0] < widths[0] / widths[1] < advance[1]
    assert angle[0] < style_of(out).italic_angle < angle[1]
    assert style_of(out).cap_height == style_of(source).cap_height
    assert TTFont(out)["name"].getDebugName(0) == COPYRIGHT


@pytest.mark.parametrize(("cff", "suffix"), [(False, "otf"), (True, "woff2")])
def test_a_family_is_linked_keeps_its_pitch_and_has_the_given_letters_as_regular(
    cff, suffix, tmp_path
):
    source = partial_font(tmp_path, cff, {char: monospaced(600)[char] for char in "Handglov"})
    flags = [f"--out={tmp_path}/F.{suffix}", "--family", f"--model={fitted_model()}", "--specimen="]
    main(["complete", str(source), *flags])
    styles = {"Regular": 64, "Bold": 32, "Italic": 1, "Bold Italic": 33}
    paths = {style: tmp_path / f"F-{style.replace(' ', '')}.{suffix}" for style in styles}
    lines = set()
    for mac_style, (style, path) in enumerate(paths.items()):
        font = TTFont(path)
        names = [font["name"].getDebugName(name_id) for name_id in (0, 1, 2, 6, 16)]
        assert names == [COPYRIGHT, "Partial", style, f"Partial-{style.replace(' ', '')}", None]
        assert (font["OS/2"].fsSelection & 97, font["head"].macStyle) == (styles[style], mac_style)
        assert font["OS/2"].usWeightClass == (700 if "Bold" in style else 400)
        assert (font["post"].italicAngle < 0) == ("Italic" in style)
        assert {outline.advance for outline in drawn(path, "HWi").values()} == {600}
        lines.add((font["hhea"].ascent, font["hhea"].descent, font["OS/2"].usWinAscent))
    assert len(lines) == 1
    kept, own = (drawn(path, "H")["H"].path for path in (paths["Regular"], source))
    assert (kept.bounds, kept.area) == (own.bounds, own.area)
    assert style_of(paths["Bold"]).stem > 1.15 * style_of(paths["Regular"]).stem


def test_another_design_of_a_glyph_changes_that_glyph_alone():
    file = generators.inspect(fitted_model())
    start = reading.read(EXAMPLE, file.sight)
    plain, other = (
        making.draw(file, start, design.Design(variants=variants), "QR")
        for variants in ({}, {"Q": 1})
    )
    assert np.array_equal(plain["R"].raster, other["R"].raster)
    assert np.abs(plain["Q"].raster - other["Q"].raster).max() > 0.5


def test_a_given_letter_keeps_its_form_when_it_is_redrawn():
    file = generators.inspect(fitted_model())
    start = reading.read(EXAMPLE, file.sight)

    def nudged(source, **variants):
        return making.draw(file, source, design.Design(Controls(1), variants=variants), "g")["g"]

    unusual = nudged(start, g=2)
    redrawn = nudged(replace(start, glyphs=start.glyphs | {"g": unusual}))
    errors = [np.abs(glyph.raster - unusual.raster).sum() for glyph in (redrawn, nudged(start))]
    assert errors[0] < errors[1]


def test_interpolation_leads_from_a_font_to_drawings_of_other_letters(tmp_path):
    heavy = tmp_path / "heavy.ttf"
    font = Font.new(varied(70, chars="HnlBEPhmu"), "Heavy")
    font.save(heavy)
    font.save(tmp_path / "all" / "*.svg")
    (tmp_path / "svgs").mkdir()
    for char in "BEPhmu":
        shutil.copy(tmp_path / "all" / f"U+{ord(char):04X}.svg", tmp_path / "svgs")
    light, out = workshop() / "fonts" / "0-1-0.ttf", tmp_path / "out"
    flags = ["--steps=3", f"--out={out}", f"--model={fitted_model()}"]
    main(["interpolate", str(light), str(tmp_path / "svgs"), *flags])
    styles = [style_of(path) for path in (*sorted(out.glob("*.ttf")), light, heavy)]
    first, middle, last, *ends = (style.stem / style.cap_height for style in styles)
    assert first < middle < last and [first, last] == pytest.approx(ends, rel=0.25)
    assert Image.open(out / "overview.png").convert("L").getextrema()[0] < 50


def test_samples_differ_and_a_seed_repeats_them_whatever_the_count(tmp_path):
    main(["sample", "--count=2", "--seed=1", f"--out={tmp_path}", f"--model={fitted_model()}"])
    first, second = (TTFont(tmp_path / name).getTableData("glyf") for name in ("01.ttf", "02.ttf"))
    again, other = (
        saved(glyphvae.sample(1, seed, model=fitted_model()).fonts[0], tmp_path / f"{seed}.ttf")
        for seed in (1, 2)
    )
    assert first == TTFont(again).getTableData("glyf") != second
    assert first != TTFont(other).getTableData("glyf")


def test_a_font_is_most_similar_to_itself_and_then_to_its_like(capsys):
    source = workshop() / "fonts" / "60-1-0.2.ttf"
    flags = [f"--data={workshop() / 'corpus'}", "--count=3", f"--model={fitted_model()}"]
    capsys.readouterr()
    main(["similar", str(source), *flags])
    rows = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert (rows[0][0], rows[0][-1]) == ("0.00", source.name)
    assert len(rows) == 3 and all(row[-1].endswith("-0.2.ttf") for row in rows)


def test_a_map_scores_z_and_opens_in_the_projector(tmp_path):
    chart = glyphvae.map_fonts(workshop() / "corpus", model=fitted_model())
    chart.save(tmp_path)
    assert chart.centroids.shape == (10, 64, 64) and len(set(chart.clusters)) == 10
    assert chart.scores["z, linear"]["category_accuracy"] == 1
    assert (
        chart.scores["z, linear"]["weight_r2"] > 0.7 > chart.scores["constant guess"]["weight_r2"]
    )
    assert "| pixels, linear |" in chart.report()
    for name in ("clusters", "weight", "category"):
        assert len(Image.open(tmp_path / f"{name}.png").getcolors(2**20)) > 20

    routes = ProjectorPlugin(TBContext(logdir=str(tmp_path))).get_plugin_apps()
    tensor, table, sprite = (
        Client(routes[route]).get("/?run=.&name=z").data
        for route in ("/tensor", "/metadata", "/sprite_image")
    )
    assert np.frombuffer(tensor, "f4") == pytest.approx(chart.z.ravel(), abs=1e-4)
    assert [line.count(b"\t") for line in table.splitlines()] == [8] * 19
    assert sprite.startswith(b"\x89PNG")


@pytest.mark.parametrize("preset", ["default", "paper-fc"])
def test_fitting_adds_one_member_to_any_model_and_new_weights_drop_it(preset, corpus, tmp_path):
    model, path = tiny_model(preset, corpus), tmp_path / "model.keras"
    saving.save(model, path, {"step": 3})
    before = modelfile.inspect(path)
    for _ in range(2):
        fitting.fit_if_possible(corpus, tmp_path)
    after = modelfile.inspect(path)
    assert after.checksums[:-1] == before.checksums and after.record == {"step": 3}
    assert "slant" in styling.working_controls(after)
    saving.save(model, path, {})
    with pytest.raises(InputError, match="model.keras: has no fitted styles.*glyphvae fit"):
        glyphvae.sample(model=path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(manifold.MEMBER, "not arrays")
    with pytest.raises(InputError, match="damaged styles"):
        glyphvae.sample(model=path)


def test_a_control_that_the_fonts_never_varied_in_is_refused(corpus, tmp_path):
    (tmp_path / "fonts").mkdir()
    for path in (workshop() / "fonts").glob("0-1-0.ttf"):
        for copy in "abcd":
            shutil.copy(path, tmp_path / "fonts" / (copy + path.name))
    saving.save(tiny_model("paper-fc", corpus), model := tmp_path / "model.keras", {})
    assert glyphvae.fit(tmp_path / "fonts", model) == ["wider", "slant"]
    with pytest.raises(InputError, match="vary too little to learn `bolder`"):
        glyphvae.complete_family(EXAMPLE, model=model)


def test_bad_requests_are_refused_in_one_line_and_write_nothing(refusal, tmp_path):
    out, fonts = f"--out={tmp_path}/out", workshop() / "fonts"
    assert "steps runs from 2" in refusal(main, "interpolate", EXAMPLE, EXAMPLE, out, "--steps=1")
    assert "no such file" in refusal(main, "interpolate", EXAMPLE, tmp_path / "x.ttf", out)
    assert "count runs from 1 to 64" in refusal(main, "sample", out, "--count=65")
    assert "already exists" in refusal(main, "sample", f"--out={fonts}")
    assert "no such folder" in refusal(main, "map", tmp_path / "absent", out)
    assert "bolder runs from" in refusal(main, "complete", EXAMPLE, out + ".ttf", "--bolder=nan")
    assert not list(tmp_path.iterdir())
    source = shutil.copy(EXAMPLE, tmp_path / "F-Bold.ttf")
    assert "is the source" in refusal(
        main, "complete", source, f"--out={tmp_path}/F.ttf", "--family"
    )
    digits = partial_font(tmp_path, outlines=varied(chars="123"))
    assert "no font here" in refusal(main, "similar", digits, f"--data={workshop()}/corpus")


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from glyphvae.cli.main import COMMANDS, main\n"
        "for name in COMMANDS: main([name, '--help'])\n"
        "assert not {'tensorflow', 'sklearn', 'matplotlib', 'fastapi', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
