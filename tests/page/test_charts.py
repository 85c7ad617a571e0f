"""The page of a history, and the plot of a region's growth."""

import json
import math

from selenium.webdriver.common.by import By

from browser import PageTest, count, profrun

HISTORY = "history -q -p p.yaml v0..main"
SIZED = "export sized"
CENTRES = """
return [...arguments[0].querySelectorAll(arguments[1])].map((shape) => {
  const box = shape.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
});
"""


class Charts(PageTest):
    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def assert_fits(self):
        self.assertEqual(self.run_script(
            "const { scrollWidth, clientWidth } = document.documentElement;"
            "return [scrollWidth - clientWidth, ...[...document."
            "querySelectorAll('.chart text')].filter((text) => {"
            " const [box, svg] = [text, text.ownerSVGElement].map("
            "  (node) => node.getBoundingClientRect());"
            " return box.left < svg.left - 1 || box.right > svg.right + 1;"
            "}).map((text) => text.textContent)]"), [0])


class History(Charts):
    def setUp(self):
        super().setUp()
        self.found = json.loads(profrun(f"{HISTORY} --format json"))
        (self.step,) = self.found["steps"]

    def test_a_step_stands_at_its_figure_on_its_regions_chart(self):
        self.open(HISTORY)
        cards = self.all(".card")
        self.assertEqual(
            [card.find_element(By.TAG_NAME, "h2").text for card in cards],
            ["parse", "render", "load"])
        labels = cards[0].find_elements(By.CSS_SELECTOR, "[text-anchor=end]")
        levels = self.run_script(CENTRES, cards[0], ".level")
        ((_, height),) = self.run_script(CENTRES, cards[0], ".mark circle")
        low, high = (count(label.get_attribute("textContent"))
                     for label in labels[:2])
        share = (height - levels[0][1]) / (levels[1][1] - levels[0][1])
        self.assertAlmostEqual(low + share * (high - low), self.step["new"],
                               delta=200)
        self.assertEqual(
            [len(self.all(f".card {kind}"))
             for kind in (".mark", ".drifting", ".trouble")], [1, 1, 3])

    def test_a_step_leads_to_its_lines_and_back_closes_them(self):
        self.open(HISTORY)
        self.find(".mark circle").click()
        self.until(lambda: self.all(".cause"))
        (line,) = self.step["own_lines"]
        self.assertEqual(self.text(".cause").split(None, 1),
                         [str(line["line"]), line["text"]])
        self.browser.refresh()
        self.assertIn(self.step["commit"], self.text(".step-detail"))
        self.browser.back()
        self.until(lambda: not self.all(".step-detail"))

    def test_a_subject_stays_text_and_no_output_of_a_build_is_there(self):
        self.open(HISTORY)
        self.assertIn("<img", self.step["subject"])
        self.assertIn(self.step["subject"], self.text(".steps a"))
        self.assertEqual(self.all("img"), [])
        self.assertIn("does not build: break it", self.text("#warnings"))
        self.assertIn("secret", json.dumps(self.found))
        self.assertNotIn("secret", self.browser.page_source)

    def test_it_fits_a_phone_and_a_laptop(self):
        for width in 400, 1280:
            self.open_at_width(HISTORY, width)
            self.find(".steps a").click()
            self.until(lambda: self.all(".cause"))
            self.assertEqual(len(self.all(".chart svg")), 3)
            self.assert_fits()


class Growth(Charts):
    def test_it_plots_the_totals_on_logarithmic_axes(self):
        self.open(SIZED)
        growth = json.loads(profrun("report sized --format json"))["growth"]
        totals = [size["totals"]["Ir"] for size in growth["job"]["sizes"]]
        self.assertEqual(self.text("#growth-name"), "job: Ir grows as n^2")
        dots = self.run_script(CENTRES, self.find("#growth-chart"), "circle")
        self.assertEqual(len(dots), 4)
        for (x, y), total, doublings in zip(dots, totals, range(4)):
            self.assertAlmostEqual(
                (x - dots[0][0]) / (dots[3][0] - dots[0][0]), doublings / 3,
                delta=0.01)
            self.assertAlmostEqual(
                (y - dots[0][1]) / (dots[3][1] - dots[0][1]),
                math.log(total / totals[0], totals[3] / totals[0]), delta=0.02)

    def test_the_fastest_line_leads_to_its_source_at_the_largest_size(self):
        self.open(SIZED)
        button = self.find("#growth-lines button")
        self.assertIn(" ".join(button.text.split()),
                      " ".join(profrun("report sized").split()))
        button.click()
        self.assertEqual(self.text("#region-name"), "800/job")
        (row,) = self.chosen("source")
        self.assertIn("n * n", str(row))

    def test_it_follows_the_event_and_is_absent_without_sizes(self):
        self.open(SIZED)
        self.choose("#event", "bytes")
        self.assertEqual(self.text("#growth-name"), "job: bytes grows as n")
        self.open("export new")
        self.assertFalse(self.find("#growth-panel").is_displayed())

    def test_it_fits_a_phone_and_a_laptop(self):
        for width in 400, 1280:
            self.open_at_width(SIZED, width)
            self.until(lambda: self.all("#growth-chart svg"))
            self.assert_fits()
