"""Work is never lost: not to a reload, a second tab, a new start, an upgrade or a fault."""

import base64
import json

from playwright.sync_api import expect

from glyphvae.studio.refusals import Refusal

MARKUP = '<img src=x onerror="window.ran=1">'
STEM = {"path": "M500 -660L500 -40", "width": 80}
# What the studio of version 0.3 left in a browser.
STORE_AS_EARLIER = """async ({ kept, uploads }) => {
    localStorage.setItem("glyphvae", JSON.stringify(kept));
    const opening = indexedDB.open("glyphvae");
    opening.onupgradeneeded = () => {
        const shelf = opening.result.createObjectStore("glyphvae");
        for (const slot in uploads) shelf.put(uploads[slot], slot);
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
}"""


def test_two_tabs_add_to_one_project_and_its_undo_survives_a_reload(tab, open_tab):
    second = open_tab()
    expect(second.strokes).to_have_count(1)
    tab.page.get_by_label("Type anything").fill("Kept")
    # The second tab hears nothing of the first from here on, as if it were frozen.
    tab.page.evaluate("BroadcastChannel.prototype.postMessage = () => {}")
    tab.draw((800, 660), (800, 40))
    tab.settle()
    second.page.get_by_role("option", name="B, made", exact=True).click()
    second.page.get_by_role("option", name="H, yours", exact=True).click()
    second.draw((400, 350), (800, 350))
    expect(second.strokes).to_have_count(3)
    expect(tab.strokes).to_have_count(3)

    tab.page.keyboard.press("Control+z")
    tab.reload()
    expect(tab.page.get_by_label("Type anything")).to_have_value("Kept")
    for keys, count in (("Control+z", 1), ("Control+Shift+z", 2), ("Control+y", 3)):
        tab.page.keyboard.press(keys)
        expect(tab.strokes).to_have_count(count)


def test_new_starts_and_project_files_replace_nothing(tab, font):
    page, projects = tab.page, tab.page.locator("#projects li")
    page.get_by_label("Font name").fill(MARKUP)
    page.get_by_label("Font file").check()
    tab.upload("Choose files", {"Mine.ttf": font})
    expect(page.locator("#source-list")).to_contain_text("Mine.ttf")
    saved = tab.project_file()
    assert (saved["version"], saved["project"]["name"]) == (1, MARKUP)

    page.get_by_role("link", name="My fonts").click()
    tab.press("Try the example")
    expect(page.get_by_label("Font name")).to_have_value("Seven Letters")
    page.go_back()
    expect(projects).to_have_count(2)
    for text, reason in (
        (json.dumps(saved)[:-9], "cut short"),
        (json.dumps(saved | {"version": 2}), "newer glyphvae"),
        (json.dumps(saved | {"project": {"drawings": {"H": [7]}}}), 'damaged at "drawings"'),
        (json.dumps(saved | {"files": {}}), "uploads is missing"),
    ):
        tab.upload("Open a project file", {"p.glyphvae.json": text.encode()})
        expect(tab.alert).to_contain_text(reason)

    tab.upload("Open a project file", {"p.glyphvae.json": json.dumps(saved).encode()})
    page.get_by_role("link", name="My fonts").click()
    expect(projects).to_have_count(3)
    projects.last.get_by_role("button", name="Delete").click()
    tab.press("Delete it for good")
    expect(projects).to_have_count(2)
    projects.first.get_by_role("link").click()
    tab.reload()
    opened = tab.project_file()
    assert opened["project"]["drawings"] == saved["project"]["drawings"]
    assert list(opened["files"].values()) == list(saved["files"].values())
    assert page.evaluate("!window.ran")


def test_the_work_of_an_earlier_studio_is_taken_over_whole_and_once(open_tab, model, font, photo):
    def upload(name, data, text=None):
        return {"files": [{"name": name, "data": base64.b64encode(data).decode()}], "text": text}

    settings = {"drawings": {"l": [STEM]}, "variants": {"g": 2}, "name": "Old", "blend": 0.25}
    settings |= {"scripts": ["greek"], "bolder": 10, "wider": -5, "slant": 3}
    view = {"char": "l", "pen": 40, "size": 30, "sample": "As I left it"}
    uploads = {"source": upload("a.jpg", photo(), "Hnd"), "other": upload("b.ttf", font)}
    kept = {"project": settings | {"source": None, "other": None}, "view": view}
    open_tab("/example.json").page.evaluate(STORE_AS_EARLIER, {"kept": kept, "uploads": uploads})

    tab = open_tab()
    expect(tab.strokes).to_have_count(1)
    tab.reload()
    saved = tab.project_file()
    project, files = saved["project"], saved["files"]
    assert settings.items() <= project.items() and view.items() <= saved["view"].items()
    (taken,) = project["photos"]
    assert (files[taken["upload"]], taken["text"]) == (uploads["source"]["files"], "Hnd")
    assert files[project["other"]["upload"]] == uploads["other"]["files"]
    tab.settle()
    assert model.last.photos and model.last.other and model.last.confirmed == "l"
    tab.page.get_by_role("link", name="My fonts").click()
    expect(tab.page.locator("#projects li")).to_have_count(1)


def test_strokes_outlast_a_lost_connection_a_fault_and_a_full_store(tab, model):
    page = tab.page
    page.context.set_offline(True)
    tab.choose("L")
    tab.draw()
    expect(tab.alert).to_contain_text("not answering")
    expect(page.locator("#saved")).to_have_text("Saved")
    page.context.set_offline(False)
    expect(page.locator("#status")).to_contain_text("2 yours")
    expect(tab.alert).to_have_count(0)

    model.refusals.append(RuntimeError())
    tab.draw()
    expect(tab.alert).to_contain_text("The studio failed")
    tab.press("Try again")
    tab.settle()
    expect(tab.alert).to_have_count(0)

    model.refusals.append(Refusal("No such name."))
    page.get_by_label("Font name").fill("Refused")
    expect(tab.alert).to_contain_text("No such name.")
    page.evaluate("""() => {
        window.put = IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    tab.draw()
    expect(tab.alert).to_contain_text("cannot save your work")
    page.evaluate("() => { IDBObjectStore.prototype.put = window.put; }")
    tab.draw()
    expect(tab.alert).to_have_count(0)
    tab.reload()
    expect(tab.strokes).to_have_count(4)
    expect(page.get_by_label("Font name")).to_have_value("")
