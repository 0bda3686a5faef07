"""The studio's API and guards on a server of its own, and its page in headless Chromium."""

import asyncio
import base64
import io
import runpy
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import httpx
import ots
import pytest
from explore_samples import EXAMPLE, fitted_model
from fontfile_samples import drawn
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect, sync_playwright

from glyphvae.cli.main import main
from glyphvae.model import generators
from glyphvae.sources.source import Sight
from glyphvae.studio import answers, app, materials
from glyphvae.studio.schema import Project

LOAD = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "studio_load.py"))
STEM = [{"path": "M500 -660L500 -40", "width": 80}]
SMALL = {"drawings": {"l": STEM}, "characters": "lHn"}
SVG = b'<svg viewBox="0 0 100 100"><path d="M20 10H35V75H70V90H20Z"/></svg>'
MARKUP = '<img src=x onerror="window.ran=1">'


@pytest.fixture(scope="module")
def server():
    with LOAD["studio"](fitted_model()) as running:
        yield running


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server[0], timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, server):
    """The studio with its example. Any script error or request to elsewhere fails the test."""
    page = browser.new_page(viewport={"width": 820, "height": 1180}, has_touch=True)
    errors, addresses = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(server[0])
    expect(page.get_by_role("status")).to_contain_text("7 yours")
    yield page
    page.close()
    assert not errors and all(a.startswith((server[0], "blob:", "data:")) for a in addresses)


def upload(files, text=None):
    encoded = [
        {"name": name, "data": base64.b64encode(data).decode()} for name, data in files.items()
    ]
    return {"files": encoded, "text": text}


def completed(client, **project):
    answer = client.post("/api/complete", json=project).raise_for_status().json()
    return answer, io.BytesIO(base64.b64decode(answer["font"]))


@given(
    st.sampled_from("Ao.,p-'"), st.integers(-300, 400), st.integers(1, 500), st.integers(20, 200)
)
def test_a_stroke_keeps_its_place_among_the_guide_lines(char, bottom, length, width):
    stroke = {"path": f"M300 {-bottom}L340 {-bottom - length}", "width": width}
    source = materials.source_of(Project(drawings={char: [stroke]}), Sight(char, 64))
    box = source.glyphs[char].metrics
    assert (box.bottom, box.top) == pytest.approx(
        (bottom - width / 2, bottom + length + width / 2), abs=1.5
    )


def test_a_drawing_replaces_one_letter_of_a_font_and_the_rest_stay(client):
    answer, font = completed(client, **SMALL, source=upload({"p.ttf": EXAMPLE.read_bytes()}))
    after, before = drawn(font, "Hl"), drawn(EXAMPLE, "H")
    em = TTFont(EXAMPLE)["head"].unitsPerEm
    assert sorted(answer["given"]) == sorted("Handglov")
    assert after["H"].path == before["H"].path and after["H"].advance == before["H"].advance
    left, bottom, right, top = after["l"].path.bounds
    assert (right - left, bottom, top) == pytest.approx((0.08 * em, 0, 0.7 * em), abs=2)


def test_a_photo_is_read_with_its_text_and_svgs_by_their_names_alone(client, tmp_path):
    photo, stream = Image.new("RGB", (700, 300), "wheat"), io.BytesIO()
    ImageDraw.Draw(photo).text((40, 40), "Hand", "navy", ImageFont.truetype(EXAMPLE, 180))
    photo.save(stream, "JPEG")
    answer, _ = completed(
        client, source=upload({"a.jpg": stream.getvalue()}, "Hand"), characters="Hn"
    )
    assert answer["given"] == "Hadn" and Image.open(io.BytesIO(base64.b64decode(answer["proof"])))
    answer, _ = completed(client, source=upload({f"{tmp_path}/L.svg": SVG}), characters="LT")
    assert answer["given"] == "L" and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("choice", "signature", "member"),
    [
        ({"format": "otf"}, b"OTTO", None),
        ({"format": "woff2"}, b"wOF2", None),
        ({"format": "ufo"}, b"PK", "Font.ufo/fontinfo.plist"),
        ({"format": "svg"}, b"PK", "Font/U+0048.svg"),
        ({"family": True}, b"PK", "BoldItalic.ttf"),
    ],
)
def test_a_download_has_its_format_and_a_harmless_name(choice, signature, member, client):
    response = client.post("/api/download", json=SMALL | choice | {"name": '../Ж"\r\nX: y'})
    assert response.content.startswith(signature) and "x" not in response.headers
    assert unquote(response.headers["content-disposition"]).split("''")[1].startswith("ЖXy")
    assert not member or member in zipfile.ZipFile(io.BytesIO(response.content)).namelist()


@pytest.mark.parametrize(
    ("project", "status", "reason"),
    [
        ({}, 400, "nothing to start from"),
        (SMALL | {"bolder": 500}, 400, "bolder runs from"),
        (SMALL | {"name": "x" * 64}, 400, "family name"),
        (SMALL | {"model": "other.keras"}, 422, "body.model"),
        ({"drawings": {"l": [{"path": 'M0 0"/><image', "width": 9}]}}, 422, "body.drawings.l"),
        ({"drawings": {"l": [{"path": "M0 0", "width": 9}]}}, 400, "the drawing of l: "),
        ({"drawings": {"ab": STEM}}, 422, "body.drawings"),
        ({"source": upload({"mine.ttf": b"text"})}, 400, "mine.ttf: not a font file"),
        ({"source": upload({"notes.txt": b"text"})}, 400, "notes.txt: not a font"),
        ({"source": upload({"A.svg": SVG, "logo.svg": SVG})}, 400, "logo.svg: several files"),
        ({"source": upload({"A.svg": SVG, "A_.svg": SVG})}, 400, "A.svg is 'A' too"),
    ],
)
def test_a_bad_request_gets_one_plain_line(project, status, reason, client):
    response = client.post("/api/complete", json=project)
    assert response.status_code == status and reason in response.json()["error"]


def test_foreign_hosts_foreign_pages_and_huge_bodies_are_refused(client, server):
    def status(**request):
        return client.post("/api/complete", **request).status_code

    assert status(json=SMALL, headers={"Host": "other.example"}) == 400
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert status(json=SMALL, headers={"Origin": origin}) == 403
    assert status(json=SMALL, headers={"Origin": server[0]}) == 200
    huge = b" " * (app.MAX_MEGABYTES * 2**20 + 1)
    assert status(content=huge) == status(content=iter([huge])) == 413
    assert client.get("/%2e%2e/app.py").status_code == 404
    assert {c.laddr.ip for c in server[1].net_connections("tcp")} == {"127.0.0.1"}


def test_work_beyond_the_queue_is_turned_away_until_there_is_room(monkeypatch):
    proceed, seen = threading.Event(), []
    monkeypatch.setattr(app, "MOST_QUEUED", 2)
    monkeypatch.setattr(answers, "complete", lambda *_: {"done": proceed.wait(60)})
    studio = app.create_app(generators.inspect(fitted_model()), "localhost")

    async def statuses():
        client = httpx.AsyncClient(
            transport=httpx.ASGITransport(studio), base_url="http://localhost"
        )
        for post in asyncio.as_completed([client.post("/api/complete", json={}) for _ in range(3)]):
            seen.append((await post).status_code)
            proceed.set()
        seen.append((await client.post("/api/complete", json={})).status_code)

    # Playwright may hold this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, statuses()).result()
    assert seen == [503, 200, 200, 200]


def test_twenty_clients_at_once_each_get_their_own_font(server):
    right, megabytes = LOAD["run"](*server, clients=20, requests=30)
    assert right == 30 and megabytes[-1] < 1.05 * megabytes[0]


def test_a_port_in_use_is_refused_in_one_line(server, refusal):
    assert "cannot listen on" in refusal(main, "studio", f"--port={server[0].split(':')[-1]}")


def test_a_letter_drawn_with_the_mouse_can_be_typed_and_downloaded(page, tmp_path):
    page.get_by_role("option", name="L, made", exact=True).click()
    pad = page.locator("#pad").bounding_box()
    scale = pad["width"] / 1300
    for step, (x, y) in enumerate([(400, 658), (400, 42), (1000, 42)]):
        page.mouse.move(pad["x"] + x * scale, pad["y"] + (900 - y) * scale, steps=8)
        if not step:
            page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("option", name="L, yours", exact=True)).to_be_visible()
    page.get_by_label("Type anything").fill("Lazy Ж")
    expect(page.locator("#missing")).to_have_text("Not in this font: Ж")
    page.get_by_label("Cyrillic").check()
    expect(page.get_by_role("option", name="Ж, made", exact=True)).to_be_visible()
    expect(page.locator("#missing")).to_be_empty()
    page.get_by_label("Font name").fill(MARKUP)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)

    assert ots.sanitize(str(path), capture_output=True).returncode == 0
    assert TTFont(path)["name"].getBestFamilyName() == MARKUP
    left, bottom, right, top = (letter := drawn(path, "L")["L"]).path.bounds
    assert (right - left, bottom, top) == pytest.approx((684, 0, 700), abs=15)
    widths = page.evaluate(
        """async (bytes) => {
            document.fonts.add(await new FontFace("Saved", new Uint8Array(bytes)).load());
            const context = new OffscreenCanvas(1, 1).getContext("2d");
            return ["Saved", getComputedStyle(sample).fontFamily].map((family) => {
                context.font = `1000px ${family}`;
                return context.measureText("L").width;
            });
        }""",
        list(path.read_bytes()),
    )
    assert widths == pytest.approx([letter.advance] * 2, abs=1)
    assert page.evaluate("!window.ran && document.documentElement.scrollWidth <= innerWidth")


def test_keyboard_and_touch_draw_and_the_strokes_survive_undo_and_reload(page):
    page.get_by_role("option", name="R, made", exact=True).focus()
    page.keyboard.press("i")
    page.locator("#pad").focus()
    for key in ["Space", *["ArrowUp"] * 20, "Space"]:
        page.keyboard.press(key)
    page.locator("#pad").tap(position={"x": 165, "y": 85})
    strokes = page.locator("#strokes path")
    for keys, count in (("Shift", 2), ("Control+z", 1), ("Control+Shift+z", 2)):
        page.keyboard.press(keys)
        expect(strokes).to_have_count(count)
    page.reload()
    expect(page.get_by_role("option", name="i, yours", exact=True)).to_be_visible()
    expect(strokes).to_have_count(2)


def test_a_bad_file_is_explained_as_text_and_a_good_one_is_kept_and_restyled(page):
    picker = page.locator("#source [type=file]")
    picker.set_input_files({"name": f"{MARKUP}.ttf", "mimeType": "font/ttf", "buffer": b"text"})
    expect(page.get_by_role("alert")).to_contain_text(f"{MARKUP}.ttf: not a font file")
    picker.set_input_files(EXAMPLE)
    expect(page.get_by_role("status")).to_contain_text("8 yours")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("8 yours")
    cell = page.get_by_role("option", name="H, yours", exact=True)
    upright = cell.screenshot()
    page.locator("#slant").fill("12")
    expect(page.get_by_role("status")).to_contain_text("8 yours")
    assert cell.screenshot() != upright
