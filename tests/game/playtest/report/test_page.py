"""The page, used in a real browser as a designer would: by the pointer, by the keyboard, and in a narrow window."""

import re
import shutil
from io import BytesIO
from math import dist

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

from game import cli
from game.playtest.report.page import page as page_of
from tests.kit import ROOT, block, slab

from .kit import QUICK, START, drawings_in, entries_in, far_side

pytestmark = pytest.mark.long

TITLE = "<img src=x onerror=alert(1)>"
FERRY = slab((30, 32), (0, 2)) + block("[solid.motion]", path=[[0, 40, 0]], speed=4)
WALL = slab((-2.5, -2), (-2, 4), 6, 7)
LEVELS = {
    "course": f'name = "{TITLE}"\n' + START + WALL + FERRY + far_side(5) + block("[[collectible]]", position=[1, 1, 1]),
    "gap": START + slab((-2, 2), (4, 8), 1, 2) + far_side(24),
}
COURSE, GAP = LEVELS
WIDE, NARROW = (1100, 700), (640, 700)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    for name, text in (LEVELS | {"config": ""}).items():
        (folder / f"{name}.toml").write_text(text)
    words = [*(folder / f"{name}.toml" for name in LEVELS), "--config", folder / "config.toml", "--out", folder]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUREFOOT_HOME", str(folder / "home"))
        assert cli.main(["playtest", *map(str, (*words, *QUICK))]) == 1
    return folder


@pytest.fixture(scope="module")
def browser():
    """Both programs are named, or Selenium would download them."""
    program, driver = shutil.which("chromium") or shutil.which("google-chrome"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    # CI may run as root, for whom there is no sandbox. No name resolves, so nothing can reach the network.
    for flag in (
        "headless",
        "no-sandbox",
        "disable-gpu",
        "disable-dev-shm-usage",
        "host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Page:
    def __init__(self, browser, folder, level, size):
        self.browser, self.run = browser, browser.execute_script
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        browser.get("about:blank")
        browser.get(f"{(folder / 'index.html').as_uri()}#{level}")
        self.wait(lambda: self.run("return document.body.ariaBusy") == "false")

    def wait(self, holds):
        WebDriverWait(self.browser, 30, 0.05, [StaleElementReferenceException]).until(lambda _: holds())

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def __getitem__(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def entry(self, words):
        return self.browser.find_element(By.XPATH, f'//button[@class="entry"][contains(., "{words}")]')

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, element):
        for _ in range(60):
            if self.browser.switch_to.active_element == element:
                return
            self.press(Keys.TAB)
        pytest.fail("Tab never reaches it")

    def line(self, kind):
        """The points of the last line of a kind, as they are drawn, in metres."""
        numbers = re.findall(r"-?[\d.]+", self.all(f"#sheet .{kind} .line")[-1].get_attribute("d"))
        return np.array(numbers, float).reshape(-1, 2)

    def camera(self):
        return self.run("return [camera.x, camera.y, camera.zoom]")

    def middle(self, element):
        return self.run(
            "const r = arguments[0].getBoundingClientRect(); return [r.x + r.width / 2, r.y + r.height / 2]", element
        )

    def on_screen(self, point):
        frame, (x, y) = self["#map"].rect, self.run("return camera.onScreen(arguments[0])", point)
        return frame["x"] + x, frame["y"] + y

    def colors_at(self, *points):
        picture = Image.open(BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")
        return [picture.getpixel(tuple(map(round, self.on_screen(point)))) for point in points]


@pytest.fixture
def open_page(browser, report):
    yield lambda level="", size=WIDE, folder=report: Page(browser, folder, level, size)
    assert browser.get_log("browser") == []


def test_it_opens_at_a_finding_with_the_way_to_it_the_best_try_and_the_gap(open_page):
    page = open_page()
    assert page["nav [aria-current=true]"].text == "gap blocked"
    way, tried, gap = page.line("way"), page.line("try"), page.line("gap")
    assert (dist(way[0], (0, 0)) < 0.1, dist(way[-1], tried[0]) < 0.1) == (True, True)
    assert gap[:, 1] == pytest.approx([8, 28], abs=0.5)
    assert 12 < tried[-1, 1] < 22
    assert re.fullmatch(r"(19|20)\.\d m across, 1\.0 m down", page[".label"].text)


def test_a_cut_spares_the_way_and_fit_undoes_it(open_page):
    page = open_page(GAP)
    on_the_way = page.run("return player.run.steps.find(({ at }) => at[1] > 4.6).at")
    beside = [-1.5 if on_the_way[0] > 0 else 1.5, 5.5, 1]
    before = page.colors_at(on_the_way, beside)
    page["#cut"].send_keys(Keys.HOME)
    way, floor = page.colors_at(on_the_way, beside)
    assert (page["#cut-text"].text, way[0] > 200, floor != before[1]) == ("z ≤ 0.0", True, True)
    page["#fit"].click()
    assert (page["#cut-text"].text, page.colors_at(on_the_way, beside)) == ("none", before)


def test_a_run_has_one_time_ends_at_the_goal_and_moves_the_solids(open_page, report):
    page, entry = open_page(COURSE), entries_in(report)[0]
    time = re.fullmatch(r"finished in (.+) s", entry["summary"])[1]
    assert (f": {time} s" in page.entry("quickest").text, page["#time-text"].text) == (True, f"0.0 of {time} s")
    assert 1 < dist(page.line("run")[-1], (0, 13)) < 2  # The goal's radius is 1.5 m.
    page["#time"].send_keys(Keys.HOME, *[Keys.RIGHT] * 10)
    waited, (x, y) = drawings_in(report)[0]["runs"][entry["run"]]["waited"], page.run("return map.runner")[:2]
    assert (page["#time-text"].text, 3 < y < 10) == (f"1.0 of {time} s", True)
    assert page.middle(page["#runner"]) == pytest.approx(page.on_screen([x, y, 0]), abs=1)
    assert page.line("mover")[:, 1].min() == pytest.approx(4 * (1 + waited), abs=0.1)
    Select(page["#speed"]).select_by_value("4")
    page["#play"].click()
    page.wait(lambda: page["#play"].text == "Play")
    assert page["#time-text"].text == f"{time} of {time} s"


def test_every_jump_is_drawn_and_a_side_view_has_the_walls(open_page, report):
    page = open_page(COURSE)
    (jump,) = entries_in(report)[0]["jumps"]
    assert len(page.all("#lines .jump")) == 1
    start, end = page.line("jump")[[0, -1], 1]
    assert (start == pytest.approx(jump["from"][1], abs=0.3), 8.7 < end < 11) == (True, True)  # It has no run-up.
    Select(page["#view"]).select_by_visible_text("From the east")
    assert page.line("jump")[:, 1].max() > 0.8
    wall, air = page.colors_at([0, -1, 4], [0, 7, 5])
    assert sum(wall) > sum(air) + 80


def test_a_pin_can_be_clicked_an_entry_returns_to_its_place_and_no_row_moves(open_page):
    page = open_page(COURSE)

    def rows():
        return page.run("return [...document.querySelectorAll('.row')].map((row) => [row.offsetTop, row.offsetHeight])")

    before, frame = rows(), page["#map"].rect
    page['.pin[title^="Collectible 1"]'].click()
    assert page["#facts [aria-current=true]"] == page.entry("Collectible 1")
    there = page.camera()
    ActionChains(page.browser).move_to_element_with_offset(page["#map"], -200, 0).click_and_hold().move_by_offset(
        90, 40
    ).release().perform()
    assert page.camera() != there
    page.entry("Collectible 1").click()
    assert page.camera() == there
    page.entry("to spare").click()
    assert (rows(), page["#map"].rect) == (before, frame)


def test_it_works_by_the_keyboard_alone_and_replay_copies_the_command(open_page, report):
    page = open_page(COURSE)
    page.browser.execute_cdp_cmd(
        "Browser.grantPermissions", {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    )
    page.tab_to(page.all("nav button")[1])
    page.press(Keys.ENTER)
    page.wait(lambda: page["#facts h2"].text == "gap blocked")
    page.press(Keys.ESCAPE)
    assert not page.all("#lines .way")
    page.press("l", Keys.DOWN, Keys.ENTER)
    assert page.all("#lines .way")
    x, y, zoom = page.camera()
    page.press("m", Keys.RIGHT, "+")
    assert (page.camera()[0] > x, page.camera()[1], page.camera()[2] > zoom) == (True, y, True)
    page.press("p")
    page.wait(page["#runner"].is_displayed)
    page.press("l", Keys.TAB, Keys.ENTER)
    command = drawings_in(report)[1]["commands"][entries_in(report)[1]["findings"][0]["recording"]]
    assert (page["#command"].is_displayed(), page["#command"].get_property("value")) == (True, command)
    page.press(Keys.ENTER)
    page.wait(lambda: page["#copied"].text)
    assert page.run("return navigator.clipboard.readText()") == command
    page.press(Keys.ESCAPE)
    assert (page["#replay"].is_displayed(), page.browser.switch_to.active_element.text) == (False, "Replay")


def test_all_of_it_fits_in_640_pixels(open_page):
    page = open_page(GAP, NARROW)
    page.entry("Blocked").click()
    assert page.run("return [document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [*NARROW]
    assert page["#map"].rect["height"] > 250
    for control in page.all("#chart :is(button, select, input):not(.pin), #facts .replay, .pin[aria-current=true]"):
        on_top = page.run("return document.elementFromPoint(...arguments[0])", page.middle(control))
        assert page.run("return arguments[0].contains(arguments[1])", control, on_top), control.get_attribute("id")


def test_a_levels_name_stays_text(open_page):
    page = open_page(COURSE)
    assert (page["#facts h2"].text, page.all("img")) == (f"{TITLE} clean", [])


def test_a_level_from_the_first_releases_report_is_shown(open_page, tmp_path):
    old = drawings_in(ROOT / "tests" / "samples" / "report-1")
    (tmp_path / "index.html").write_text(page_of(old), "utf-8")
    page = open_page(folder=tmp_path)
    assert (page["#facts h2"].text.startswith(old[0]["title"]), len(page.line("run")) > 2) == (True, True)
