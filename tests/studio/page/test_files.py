"""Uploads, photos and downloads."""

import io

from fontTools.ttLib import TTCollection, TTFont
from playwright.sync_api import expect

from glyphvae.studio.refusals import Refusal

SVG = '<svg viewBox="0 0 100 100"><path d="M20 10H35V75H70V90H20Z"/></svg>'


def test_a_refused_or_complete_file_leaves_the_project_untouched(tab, model, font):
    page, before = tab.page, tab.project_file()["project"]
    page.get_by_label("Font file").check()
    tab.upload("Choose files", {"<b>notes.txt": b"text"})
    expect(tab.alert).to_contain_text("<b>notes.txt")
    model.refusals.append(Refusal("Bad.ttf has no letters.", field="other"))
    tab.upload("Blend with a font", {"Bad.ttf": font})
    expect(tab.alert).to_contain_text("Bad.ttf has no letters.")
    model.overrides = {"nothing_to_add": "Full.ttf already has every character."}
    tab.upload("Choose files", {"Full.ttf": font})
    expect(tab.alert).to_contain_text("already has every character")
    assert tab.project_file()["project"] == before

    tab.upload("Choose files", {"Full.ttf": font})
    tab.press("Use it anyway")
    expect(page.locator("#status")).to_contain_text("2 yours")
    expect(tab.alert).to_have_count(0)
    # As after a restart of the server.
    model.refusals.append(Refusal("Forgotten.", 410, missing=[model.last.source.id]))
    with page.expect_request("**/api/uploads"):
        tab.press("Another take")
    expect(page.get_by_label("Seed")).to_have_value("1")


def test_a_folder_is_picked_or_dropped_and_a_collection_asks_which_font(tab, model, font, tmp_path):
    page, source = tab.page, tab.page.locator("#source-list")
    (folder := tmp_path / "letters").mkdir()
    (folder / ".DS_Store").write_bytes(b"\0")
    for code in range(0x100, 0x230):
        (folder / f"U+{code:04X}.svg").write_text(SVG)
    page.get_by_label("Font file").check()
    with page.expect_request("**/api/uploads") as by_picker:
        tab.upload("Choose a folder", folder)
    source.get_by_role("button", name="Remove").click()
    devtools = page.context.new_cdp_session(page)
    drag = {"x": 600, "y": 200, "data": {"items": [], "files": [str(folder)]}}
    drag["data"]["dragOperationsMask"] = 1
    with page.expect_request("**/api/uploads") as by_drop:
        for kind in ("dragEnter", "dragOver", "drop"):
            devtools.send("Input.dispatchDragEvent", drag | {"type": kind})
    expect(source).to_be_visible()
    for request in (by_picker, by_drop):
        names = {file["name"] for file in request.value.post_data_json["files"]}
        assert names == {f"letters/{path.name}" for path in folder.iterdir()}

    collection = TTCollection()
    collection.fonts = [TTFont(io.BytesIO(font)) for _ in range(2)]
    collection.save(stream := io.BytesIO())
    tab.upload("Choose files", {"Two.ttc": stream.getvalue()})
    page.locator("#choices button").nth(1).click()
    expect(page.locator("#notices")).to_contain_text("has replaced")
    assert model.last.source.font == 2 and "H" in model.last.drawings


def test_a_photo_is_cropped_corrected_ruled_on_and_retaken(tab, model, photo):
    page, status = tab.page, tab.page.locator("#proof-status")
    page.get_by_label("Photos").check()
    with page.expect_download() as template:
        tab.press("Template on A4")
    assert template.value.path().read_bytes().startswith(b"%PDF")
    tab.upload("Add a photo", {"1.jpg": photo()})
    expect(status).to_contain_text("2 characters in your font")
    sheet = page.locator("#sheet").bounding_box()
    assert sheet["width"] > 700

    page.get_by_role("option", name="d, in doubt").click()
    tab.press("Keep")
    expect(status).to_contain_text("3 characters")
    page.get_by_role("option", name="d, in the font").focus()
    for key in ("ArrowLeft", "u", "ArrowLeft", "Delete"):
        page.keyboard.press(key)
    expect(page.get_by_role("option", name="H, left out")).to_be_focused()
    expect(page.get_by_role("option", name="u, in the font")).to_be_visible()
    tab.press("Crop")
    for share, act in ((0.1, page.mouse.down), (0.9, page.mouse.up)):
        page.mouse.move(sheet["x"] + share * sheet["width"], sheet["y"] + share * sheet["height"])
        act()
    for text, outcome in (("wrong", "keeps the last reading"), ("Hud", "2 characters")):
        page.get_by_label("What it says").fill(text)
        tab.press("Use this text")
        expect(status).to_contain_text(outcome)
    tab.press("Done")
    tab.reload()
    tab.settle()
    (first,) = model.last.photos
    assert first.text == "Hud" and [round(side) for side in first.crop] == [10, 10, 90, 90]
    rulings = [(ruling.keep, ruling.character) for ruling in first.letters]
    assert rulings == [(True, None), (True, "u"), (False, None)]
    assert not any(taken.text == "wrong" for project in model.asked for taken in project.photos)

    tab.upload("Add a photo", {"1.jpg": photo("white")})
    tab.press("Replace the earlier one")
    expect(status).to_contain_text("2 characters")
    (retaken,) = model.last.photos
    assert retaken.id != first.id and not retaken.letters and not model.last.source


def test_a_download_has_every_choice_and_says_how_to_install(tab, model):
    page = tab.page
    tab.press("Download")
    page.locator("#download").get_by_role("button", name="Languages").click()
    page.get_by_label("Find a language").fill("viet")
    page.get_by_label("Vietnamese", exact=True).last.check()
    page.get_by_label("Cyrillic", exact=True).check()
    page.get_by_label("Add characters").fill("₹ ½")
    tab.press("Done")
    page.get_by_label("With bold and italic").check()
    page.get_by_label("The italic only leans").check()
    expect(page.locator("#help-install [open]")).to_contain_text("Install")

    def ordered():
        with page.expect_download():
            tab.press("Save the font")
        return next(project for project in reversed(model.asked) if hasattr(project, "format"))

    page.get_by_label("Call it").fill("Just typed")
    order = ordered()
    assert (order.name, order.extra, order.scripts) == ("Just typed", "₹½", ("cyrillic",))
    assert order.languages == ("vi_Latn",) and order.family and order.oblique and not order.draft
    expect(page.locator("#download-status")).to_contain_text("A note on the format.")
    page.get_by_label("Format").select_option("svg")
    page.get_by_label("Any weight").check()
    order = ordered()
    assert (order.variable, order.family, order.format) == (True, False, "ttf")
