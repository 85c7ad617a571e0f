"""Drives the browser that BROWSER names, over pages opened from file://."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import urlencode

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

# A table draws only the rows in sight, so this scrolls through it.
READ_ROWS = """
const [grid, found] = [document.getElementById(arguments[0]), []];
const titles = [...grid.querySelector(".head").children].map(
  (cell, i, all) => cell.textContent + (cell.textContent === "%" &&
    all[i - 1].textContent === "inclusive" ? " inclusive" : ""));
const start = grid.scrollTop;
for (let top = 0; top < grid.scrollHeight; top += grid.clientHeight) {
  if (arguments[1]) grid.scrollTop = top;
  grid.dispatchEvent(new Event("scroll"));
  for (const row of grid.querySelectorAll(".rows .row")) {
    const read = { chosen: row.ariaSelected === "true",
      isFaded: row.classList.contains("elsewhere") };
    [...row.children].forEach((cell, i) => read[titles[i]] ??= cell.innerText);
    for (const part of row.querySelectorAll(".subject span"))
      read[part.className] = part.textContent;
    [read.whole, ...read.facts] =
      row.querySelector(".name")?.title.split("\\n") ?? [];
    found[row.index] = read;
  }
  if (!arguments[1]) break;
}
grid.scrollTop = start;
grid.dispatchEvent(new Event("scroll"));
return found.filter(Boolean);
"""
WATCH_ERRORS = """
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
"""


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless disable-gpu disable-quic no-first-run disable-sync"
        " disable-background-networking disable-component-update"
    ).split():
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    return webdriver.Chrome(service=service, options=options)


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = os.path.realpath(
        shutil.which("firefox-esr") or shutil.which("firefox")
    )
    options.add_argument("--headless")
    options.set_preference("services.settings.server", "data:,")
    options.set_preference("network.proxy.type", 0)
    # Debian's selenium would ask for a protocol that Firefox has dropped.
    options.set_capability("moz:debuggerAddress", False)
    service = webdriver.firefox.service.Service(
        shutil.which("geckodriver"), log_path=os.devnull
    )
    return webdriver.Firefox(service=service, options=options)


@functools.cache
def browser():
    started = {"chromium": chromium, "firefox": firefox}[
        os.environ["BROWSER"]
    ]()
    atexit.register(started.quit)
    started.set_window_size(1300, 2100)
    return started


@functools.cache
def profrun(arguments):
    """Its standard output. A diff that exceeds a limit has some too."""
    ran = subprocess.run(
        ["profrun", *arguments.split()], capture_output=True, text=True,
        cwd="repository" if arguments.startswith("history") else None,
    )
    assert ran.returncode in (0, 122), ran.stderr
    return ran.stdout


def figures(arguments, region):
    return json.loads(profrun(f"{arguments} --format json"))["regions"][region]


@functools.cache
def address_of(arguments):
    _, path = tempfile.mkstemp(suffix=".html", dir=".")
    Path(path).write_text(profrun(f"{arguments} --format html"))
    return Path(path).resolve().as_uri()


def count(text):
    return int(text.replace(",", "") or 0)


class PageTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.browser = browser()

    def tearDown(self):
        self.assertEqual(self.run_script("return window.errors ?? []"), [])

    def run_script(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def visit(self, address):
        self.browser.get("about:blank")
        self.browser.get(address)
        self.run_script(WATCH_ERRORS)

    def open(self, arguments, state=""):
        self.visit(address_of(arguments) + state)

    def go(self, state):
        """As if the user had edited the address."""
        self.browser.execute_async_script(
            "addEventListener('hashchange', () => arguments[1](),"
            " {once: true}); location.hash = arguments[0]", urlencode(state))

    def open_at_width(self, arguments, width, height=1900, state=""):
        """In a frame, since a browser's window cannot be made so narrow."""
        frame = Path(f"frame-{os.getpid()}.html").resolve()
        frame.write_text(
            f"<iframe src='{address_of(arguments)}{state}' width={width}"
            f" height={height} style='border: 0'></iframe>"
        )
        self.visit(frame.as_uri())
        self.browser.switch_to.frame(0)
        self.run_script(WATCH_ERRORS)

    def assert_in_sight(self, selector):
        top, bottom, height = self.run_script(
            "const { top, bottom } = arguments[0].getBoundingClientRect();"
            "return [top, bottom, innerHeight]", self.find(selector))
        self.assertTrue(-1 <= top < bottom <= height + 1, (top, bottom))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector).get_attribute("textContent")

    def until(self, condition):
        WebDriverWait(self.browser, 20, 0.02).until(lambda _: condition())

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def rows(self, grid="rows", scrolls=True):
        return self.run_script(READ_ROWS, grid, scrolls)

    def scroll(self, grid, top):
        self.run_script("arguments[0].scrollTop = arguments[1]",
                        self.find(f"#{grid}"), top)

    def chosen(self, grid="rows"):
        """The rows that are marked, and in sight."""
        return [row for row in self.rows(grid, False) if row["chosen"]]

    def click_row(self, grid, text):
        self.run_script(
            "return [...document.querySelectorAll(`#${arguments[0]} .subject"
            " span`)].find((span) => span.textContent.includes(arguments[1]))",
            grid, text,
        ).click()

    def frame(self, path):
        """The box at the end of "caller;callee"."""
        return self.run_script(
            "const pathOf = (frame) => frame ?"
            " `${pathOf(frame.parent)};${frame.name}` : '';"
            "return [...document.querySelectorAll('.frame')].find((box) =>"
            " pathOf(box.frame).endsWith(`;${arguments[0]}`))",
            path,
        )

    def hover(self, path):
        """What the page then says of that frame."""
        box = self.frame(path)
        self.run_script("arguments[0].scrollIntoView({block: 'center'})", box)
        ActionChains(self.browser, duration=0).move_to_element(box).perform()
        return self.text("#flame-detail")

    def style(self, element, name):
        return self.run_script(
            "return getComputedStyle(arguments[0])[arguments[1]]",
            element, name,
        )

    def color(self, element, name):
        """Its red, green and blue."""
        inside = self.style(element, name).split("(")[1].split(")")[0]
        return [float(part) for part in inside.split(",")[:3]]
