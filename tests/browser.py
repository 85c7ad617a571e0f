"""browser.py PAGE HOSTILE_PAGE: uses the report of nested.c in Chromium."""

import os
import shutil
import sys
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium")
for flag in (
    "headless disable-gpu disable-quic no-first-run disable-sync"
    " disable-background-networking disable-component-update"
    " window-size=1300,1200"
).split():
    options.add_argument("--" + flag)
if os.geteuid() == 0:
    options.add_argument("--no-sandbox")
options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
service = Service(shutil.which("chromedriver"))

with webdriver.Chrome(service=service, options=options) as browser:

    def find(selector):
        return browser.find_element(By.CSS_SELECTOR, selector)

    def texts(selector):
        found = browser.find_elements(By.CSS_SELECTOR, selector)
        return [element.get_attribute("textContent") for element in found]

    def press(*keys):
        for key in keys:
            browser.switch_to.active_element.send_keys(key)

    def open_page(path):
        browser.get(Path(path).resolve().as_uri())
        assert browser.get_log("browser") == []
        requests = "return performance.getEntriesByType('resource').length"
        assert browser.execute_script(requests) == 0

    open_page(sys.argv[1])
    assert texts("#regions .name") == ["outer", "main"]
    assert texts("#functions td.name")[0] == "shared"
    assert texts("#callers td.name") == ["outer", "inner"]
    assert any("sink += n" in line for line in texts("#source td"))

    find("#functions th:nth-child(3) button").send_keys(Keys.ENTER)
    assert texts("#functions td.name") == ["outer", "shared", "inner"]
    find("#functions tr[tabindex='0']").send_keys(Keys.DOWN)
    press(Keys.ENTER)
    assert find("#selected").text == "inner"

    find("#flame").send_keys(Keys.DOWN)
    press(Keys.DOWN, Keys.RIGHT, Keys.ENTER)
    assert find(".frame.current").text == "inner"
    assert find(".frame.current").size["width"] == find("#flame").size["width"]
    press(Keys.ESCAPE)
    assert len(texts(".frame")) == 5

    press("/", "inn")
    assert texts("#functions td.name") == ["inner"]
    find("#regions button:nth-child(2)").click()
    assert "main" in texts(".frame")

    before = find("body").value_of_css_property("background-color")
    find("#theme").click()
    assert find("body").value_of_css_property("background-color") != before
    assert browser.get_log("browser") == []

    open_page(sys.argv[2])
    assert texts("#functions td.name")[0].startswith("</script><img src=x")
    assert texts("img") == [] and browser.title != "1"
