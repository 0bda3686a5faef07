"""Drawing, by mouse, stylus, finger and keys, and what the page shows of it."""

import re

import ots
import pytest
from fontfile_samples import drawn
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def places(stroke):
    numbers = [int(number) for number in re.findall(r"-?\d+", stroke["path"])]
    return [(x, -y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def test_many_strokes_a_long_one_and_shift_lose_nothing(tab, model):
    page = tab.page
    start, bend, corner, astray, end = tab.on_screen(
        (200, 600), (400, 700), (600, 600), (1100, 500), (600, 100)
    )
    page.mouse.move(*start)
    page.mouse.down()
    for point in (bend, corner, astray, end):
        if point == astray:
            page.keyboard.down("Shift")
        page.mouse.move(*point)
    page.keyboard.up("Shift")
    page.mouse.up()
    # Events made in the page, as thousands of real ones would take long.
    zigzag = tab.on_screen(*((100 + n, 100 + 400 * (n % 2)) for n in range(1000)))
    page.evaluate(
        """(strokes) => {
            pad.setPointerCapture = () => {};
            for (const points of strokes) {
                const moves = points.map(([clientX, clientY]) =>
                    new PointerEvent("pointermove", { clientX, clientY }));
                const [clientX, clientY] = points[0];
                pad.dispatchEvent(new PointerEvent("pointerdown", { clientX, clientY }));
                pad.dispatchEvent(new PointerEvent("pointermove", { coalescedEvents: moves }));
                pad.dispatchEvent(new PointerEvent("pointerup"));
            }
        }""",
        [zigzag[n : n + 2] for n in range(60)] + [zigzag],
    )
    tab.settle()
    strokes = [stroke.model_dump() for stroke in model.last.drawings["H"]]
    shifted, long = places(strokes[1]), [place for s in strokes[62:] for place in places(s)]
    assert [*shifted[0], *shifted[-2], *shifted[-1]] == pytest.approx(
        [200, 600, 600, 600, 600, 100], abs=3
    )
    assert max(x for x, _ in shifted) < 610
    assert len(set(long)) == 1000
    expect(tab.alert).to_have_count(0)


def test_a_stylus_has_pressure_and_the_eraser_and_any_character_reach_the_font(tab, model):
    page, devtools = tab.page, tab.page.context.new_cdp_session(tab.page)
    tab.choose("ж")
    points = tab.on_screen((400, 600), (400, 300), (400, 40), (400, 40))
    kinds = ("mousePressed", "mouseMoved", "mouseMoved", "mouseReleased")
    for kind, (x, y), force in zip(kinds, points, (0.1, 0.6, 1, 0), strict=True):
        pen = {"pointerType": "pen", "force": force, "button": "left", "buttons": int(force > 0)}
        devtools.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y} | pen)
    page.get_by_label("Eraser").check()
    tab.draw((300, 300), (500, 300))
    page.get_by_role("radio", name="Accents").check()
    page.get_by_role("option", name="acute accent").first.click()
    tab.draw((600, 600), (700, 720))
    tab.settle()
    (pressed, erased), drawings = model.last.drawings["ж"], model.last.drawings
    assert (pressed.points[0][2], pressed.points[-1][2]) == (0.1, 1)
    assert erased.erase and not pressed.erase and "\u0301" in drawings


def test_on_a_phone_nothing_moves_or_covers_the_pad(open_tab, model):
    tab = open_tab(**PHONE)
    page, pad = tab.page, tab.page.locator("#pad")
    page.locator("#start-draw").tap()
    expect(pad).to_be_in_viewport(ratio=1)
    place = pad.bounding_box()
    page.evaluate("""() => {
        window.tops = new Set();
        const measure = () => tops.add(pad.getBoundingClientRect().top);
        new MutationObserver(measure).observe(document.body, { subtree: true, childList: true });
    }""")
    model.overrides = {"waiting": {"H": "It does not look like H yet. " * 5}, "provisional": True}
    pad.tap()
    expect(page.locator("#pad-note")).to_contain_text("does not look like")
    expect(page.get_by_role("option", name="H, unfinished", exact=True)).to_be_attached()
    model.overrides = {}
    model.refusals.append(RuntimeError())
    page.get_by_role("button", name="Use it anyway").tap()
    page.get_by_role("button", name="Try again").tap()
    expect(page.locator("#status")).to_contain_text("1 yours")
    assert model.last.confirmed == "H" and page.evaluate("[...tops]") == [place["y"]]
    for width, height in ((320, 640), (740, 360), (820, 1180)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert pad.bounding_box()["height"] <= height
    page.set_viewport_size(PHONE["viewport"])
    page.locator("#style").scroll_into_view_if_needed()
    expect(page.locator("header")).not_to_be_in_viewport()


def test_a_design_is_picked_traced_and_kept_when_other_things_change(tab, model):
    page, third = tab.page, tab.page.get_by_role("button", name="Design 3")
    tab.choose("g")
    third.click()
    expect(page.locator("#ghost path")).to_have_attribute("d", "M0 0H500V-700Z")
    page.locator("#slant").fill("10")
    tab.choose("L")
    tab.draw()
    tab.choose("g")
    tab.reload()
    expect(third).to_have_attribute("aria-pressed", "true")
    assert model.last.picks == {"g": "third"} and model.last.slant == 10
    page.get_by_label("Trace").uncheck()
    expect(page.locator("#ghost path")).to_have_count(0)


def test_the_line_is_drafted_first_and_superseded_work_is_dropped(tab, model):
    page, held = tab.page, []
    page.get_by_label("Type anything").fill("Hi Hi ő")
    page.get_by_label("Mark my letters").check()
    expect(page.locator("#sample-copy b")).to_have_text(["H", "H"])
    for setting, name in (("text", "Paragraphs"), ("poster", "Poster"), ("typed", "Line")):
        page.get_by_label(name, exact=True).check()
        expect(page.locator(f"#{setting}")).to_be_visible()

    def is_whole(request):
        return request.url.endswith("complete") and "job" in request.post_data_json

    page.route("**/complete", lambda r: held.append(r) if is_whole(r.request) else r.continue_())
    page.route("**/progress/*", lambda r: r.fulfill(json={"stage": "Kerning", "done": 0.5}))
    tab.draw()
    expect(page.locator("#status")).to_have_text("Kerning…")
    assert model.last.draft and model.last.characters == "Hiő"
    with page.expect_event("requestfailed", is_whole):
        tab.draw()
    page.unroute_all()
    page.locator("#missing").get_by_role("button", name="Add").click()
    tab.settle()
    assert model.last.extra == "ő"


def test_keys_alone_lead_from_the_first_screen_to_a_real_font(open_tab):
    tab = open_tab()
    page = tab.page

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    page.locator("#start-draw").wait_for()
    press("Tab", "Enter")
    expect(page.locator("#pad")).to_be_focused()
    press("Escape", "K", "ArrowRight", "Enter")
    press(*["Shift+ArrowUp"] * 6, "Space", *["Shift+ArrowDown"] * 6)
    press(*["Shift+ArrowRight"] * 3, "Space", "Enter")
    expect(page.locator("#status")).to_contain_text("1 yours", timeout=120_000)
    press("Space", "Space")  # A stray dot, for the next letter.
    expect(page.get_by_role("option", name="H, unfinished", exact=True)).to_be_visible()
    press("Control+Enter")
    with page.expect_download(timeout=120_000) as download:
        press("Enter")

    path = download.value.path()
    assert ots.sanitize(str(path), capture_output=True).returncode == 0
    letters = drawn(path, "LH")
    left, bottom, right, top = letters["L"].path.bounds
    assert (right - left, bottom, top) == pytest.approx((384, 0, 682), abs=4)
    assert letters["H"].path.bounds[3] == pytest.approx(top, abs=30)
    tab.settle()
    width = page.evaluate("""() => {
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context.font = `1000px ${getComputedStyle(sample).fontFamily}`;
        return context.measureText("L").width;
    }""")
    assert width == pytest.approx(letters["L"].advance, abs=1)
