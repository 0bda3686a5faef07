"""The page in headless Chromium, served by the real app with a stand-in for the model."""

import base64
import io
import json
import shutil
import socket
import threading
from pathlib import Path

import pytest
import uvicorn
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from glyphvae import modelfile
from glyphvae.studio import answers, app, downloads

FONT = (Path(__file__).parents[3] / "examples" / "Partial.ttf").read_bytes()
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
# Headless Chromium still draws its own address bar, and starts processes ahead of need.
FRUGAL = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,RenderDocument,PaintHolding",
]


class StandIn:
    """Answers at once with one font, and remembers what it was asked."""

    def __init__(self):
        self.asked, self.photos, self.refusals, self.overrides = [], [], [], {}

    @property
    def last(self):
        return self.asked[-1]

    def complete(self, _file, _shelf, project):
        self.asked.append(project)
        if self.refusals:
            raise self.refusals.pop(0)
        given = "".join(project.drawings) + "Z" * bool(project.source or project.photos)
        characters = project.characters or "".join(map(chr, range(33, 127))) + given + project.extra
        answer = {"font": base64.b64encode(FONT).decode(), "name": project.name or "Untitled"}
        answer |= {"characters": characters, "given": given, "added": "xy", "next": "W"}
        return answer | {"notes": [], "waiting": {}, "languages": []} | self.overrides

    def designs_of(self, _file, _shelf, request):
        designs = [
            {"pick": pick, "path": f"M0 0H{size}V-700Z", "advance": 600, "chosen": False}
            for pick, size in ((None, 300), ("second", 400), ("third", 500))
        ]
        return {"designs": designs[: request.most]}

    def photo(self, _shelf, request):
        """Finds "Hnd", unless it is told that the photo says "wrong"."""
        self.photos.append(request)
        rulings = {ruling.at: ruling for ruling in request.letters}
        letters = []
        for char, x, status in (("H", 20, "kept"), ("n", 50, "kept"), ("d", 80, "doubtful")):
            if ruling := rulings.get((x, 50)):
                char, status = ruling.character or char, "kept" if ruling.keep else "dropped"
            corners = [(x - 9, 30), (x + 9, 30), (x + 9, 70), (x - 9, 70)]
            letter = {"character": char, "at": (x, 50), "corners": corners, "status": status}
            letters.append(letter | {"reason": ""})
        page = {"picture": base64.b64encode(jpeg()).decode(), "width": 300, "height": 200}
        problem = "The text was not found." if request.text == "wrong" else None
        return {"text": "Hnd", "problem": problem, "pages": [page | {"letters": letters}]}

    def download(self, _file, _shelf, project):
        self.asked.append(project)
        return downloads.Saved(FONT, f"Font.{project.format}", ["A note on the format."])


def jpeg(colour="wheat"):
    Image.new("RGB", (300, 200), colour).save(stream := io.BytesIO(), "JPEG")
    return stream.getvalue()


class Tab:
    """What a user does in one tab. Places on the pad are in its units, with y up."""

    def __init__(self, page):
        self.page = page
        self.strokes, self.alert = page.locator("#strokes path"), page.get_by_role("alert")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def settle(self):
        expect(self.page.locator("body")).to_have_attribute("data-state", "ready")
        expect(self.page.locator("#saved")).not_to_have_text("Saving…")

    def reload(self):
        expect(self.page.locator("#saved")).to_have_text("Saved")
        self.page.reload()
        expect(self.page.locator("#name")).to_be_visible()

    def on_screen(self, *points):
        script = """points => points.map(([x, y]) => {
            const at = new DOMPoint(x, -y).matrixTransform(pad.getScreenCTM());
            return [at.x, at.y];
        })"""
        return self.page.evaluate(script, [list(point) for point in points])

    def draw(self, *points):
        first, *rest = self.on_screen(*points or ((400, 660), (400, 40)))
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def choose(self, char):
        self.page.get_by_label("Type any character").fill(char)

    def upload(self, opener, files):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name=opener).click()
        if isinstance(files, dict):
            files = [{"name": n, "mimeType": "", "buffer": data} for n, data in files.items()]
        chooser.value.set_files(files)

    def project_file(self):
        self.page.locator("#undo").wait_for()
        with self.page.expect_download() as download:
            self.page.keyboard.press("Control+s")
        return json.loads(download.value.path().read_text("utf-8"))


@pytest.fixture(scope="session")
def address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        studio = app.create_app(modelfile.inspect(), "127.0.0.1")
        server = uvicorn.Server(uvicorn.Config(studio, log_level="critical", lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


# Not for the session: Playwright holds this thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        options = {"executable_path": shutil.which("chromium"), "args": FRUGAL}
        yield (browser := playwright.chromium.launch(**options))
        browser.close()


@pytest.fixture
def model(monkeypatch):
    stand_in = StandIn()
    for name in ("complete", "designs_of", "photo"):
        monkeypatch.setattr(answers, name, getattr(stand_in, name))
    monkeypatch.setattr(downloads, "download", stand_in.download)
    return stand_in


@pytest.fixture(scope="module")
def window(browser):
    """One for a module's tests, since a new profile costs Chromium more than most of them do."""
    return browser.new_context(**DESKTOP).new_page()


@pytest.fixture
def open_tab(browser, window, address):
    """Opens tabs that share an empty store. A script error or a request elsewhere fails a test."""
    pages, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def note_error(error):
        faults.append(error)

    def opened(path="/", **device):
        if device or pages:
            page = (pages[0].context if pages else browser.new_context(**device)).new_page()
        else:
            page = window
        page.on("pageerror", note_error)
        page.on("console", note_violation)
        pages.append(page)
        page.goto(address + path)
        return Tab(page)

    yield opened
    for page in pages:
        page.remove_listener("pageerror", note_error)
        page.remove_listener("console", note_violation)
        if page is not window:
            page.close()
    window.unroute_all()
    window.context.set_offline(False)
    window.goto("about:blank")
    everything = {"origin": address, "storageTypes": "indexeddb,local_storage"}
    window.context.new_cdp_session(window).send("Storage.clearDataForOrigin", everything)
    assert not faults


@pytest.fixture
def tab(open_tab, model):
    """A new project with one stroke, of H."""
    tab = open_tab()
    tab.page.locator("#start-draw").click()
    expect(tab.page.locator("#pad")).to_be_focused()
    tab.draw()
    expect(tab.page.locator("#status")).to_contain_text("1 yours")
    return tab


@pytest.fixture
def font():
    return FONT


@pytest.fixture
def photo():
    return jpeg
