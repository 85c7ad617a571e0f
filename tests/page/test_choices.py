"""What is chosen in one panel holds in the others, and stays in sight."""

from pathlib import Path

from selenium.webdriver.common.keys import Keys

import samples
from browser import PageTest, count


class Choices(PageTest):
    def test_an_inlined_line_leads_to_its_host_among_real_functions(self):
        self.open("export new --by own")
        self.click_row("rows", "allocate")
        (line,) = self.chosen("source")
        self.find("#tabs [value=function]").click()
        self.assertEqual([row["name"] for row in self.chosen()], ["job"])
        self.assertEqual(self.text("#selected"), "job")
        self.assertEqual(self.chosen("source")[0]["line"], line["line"])
        self.assertIn("function=job", self.browser.current_url)

    def test_a_link_to_an_inlined_function_opens_its_host(self):
        self.open("export new", "#by=function&function=allocate")
        self.assertEqual(self.text("#selected"), "job")

    def test_the_flame_graph_and_its_caption_follow_the_choice(self):
        self.open("export new", "#by=function")
        self.frame("job;left").click()
        self.assertIsNone(self.frame("job;stride"))
        self.click_row("rows", "stride")
        self.assertIn("chosen", self.frame("stride").get_attribute("class"))
        self.assertRegex(self.text("#flame-detail"), "^stride ")
        self.frame("job;right").click()
        self.assertRegex(self.text("#flame-detail"), "^right ")
        self.find("#reset").click()
        self.assertIsNotNone(self.frame("job;stride"))
        self.assertRegex(self.text("#flame-detail"), r"^job .* 100\.0%")

    def test_the_caption_of_one_path_gives_the_functions_whole_cost(self):
        self.open("export new", "#by=function&function=work")
        self.assertIn(f"has {self.chosen()[0]['inclusive']} over all paths",
                      self.text("#flame-detail"))

    def test_a_linked_function_is_in_sight(self):
        self.open_at_width("diff -p p.yaml --allow-new old new", 1280, 720,
                           "#by=function&function=stride")
        self.assertEqual(self.text("#rows [aria-selected=true] .name"),
                         "stride")
        self.assert_in_sight("#rows [aria-selected=true]")

    def test_a_link_to_what_is_not_there_says_so(self):
        self.open_at_width("export new", 1280, 720, "#function=stirde")
        self.assertIn("no function named stirde", self.text("#missing"))
        self.assert_in_sight("#missing")
        self.assertEqual(self.chosen(), [])
        self.assertFalse(self.find("#relations").is_displayed())
        self.open("export new", "#region=jbo&function=work")
        self.assertIn("no region named jbo", self.text("#missing"))
        self.click_row("rows", "stride")
        self.assertEqual((self.text("#missing"), self.text("#selected")),
                         ("", "stride"))

    def test_back_undoes_a_click_on_a_source_line(self):
        self.open("export new", "#by=source&function=stride")
        before = self.chosen("source")
        self.click_row("source", "sink += memory[i]")
        self.click_row("source", "block = malloc(32)")
        self.assertEqual(self.text("#selected"), "allocate")
        for _ in range(2):
            self.browser.back()
        self.until(lambda: self.chosen("source") == before)
        self.assertEqual(self.text("#selected"), "stride")

    def test_the_marked_row_is_the_functions_largest_in_each_event(self):
        for event, callee in [("Ir", "right"), ("D1mr", "stride")]:
            self.open("export new", f"#function=job&event={event}")
            line, call = self.chosen("source")
            self.assertEqual(line["code"].strip(), f"{callee}();")
            self.assertEqual(count(call[event]), max(
                count(row[event]) for row in self.rows("source")
                if not row["isFaded"]))

    def test_focus_stays_in_sight_on_a_narrow_screen(self):
        self.open_at_width("export documents", 400, 700,
                           "#region=BM_parse&by=source&function=BM_parse")
        self.find("#callees").send_keys(Keys.HOME)
        seen = set()
        for _ in range(8):
            self.press(Keys.ENTER)
            seen.add(self.text("#selected"))
            self.assertEqual(self.browser.switch_to.active_element,
                             self.find("#callees"))
            self.assert_in_sight("#callees .rows > :first-child")
        self.assertGreater(len(seen), 5)

    def test_focus_is_kept_when_a_callee_has_no_source(self):
        self.open_at_width("export new", 400, 700, "#function=allocate")
        self.click_row("source", "→ malloc")
        self.assertFalse(self.find("#source").is_displayed())
        self.assertEqual(self.browser.switch_to.active_element,
                         self.find("#source-panel"))
        self.assert_in_sight("#source-panel")

    def test_figures_stay_when_the_source_scrolls_sideways(self):
        self.open_at_width("export long.out", 400)
        cells = "#source [aria-selected=true] > "
        places = [self.find(cells + name).rect["x"]
                  for name in (".figure", ".muted", ".subject")]
        self.run_script("document.getElementById('source').scrollLeft = 200")
        for name, place, shift in zip((".figure", ".muted", ".subject"),
                                      places, (0, 0, 200)):
            self.assertAlmostEqual(self.find(cells + name).rect["x"],
                                   place - shift, delta=1)

    def test_a_files_name_finds_its_functions(self):
        for search in ("other.c", "src/other"):
            self.open("export new", "#by=function")
            self.press("/", search)
            self.assertCountEqual([row["name"] for row in self.rows()],
                                  ["helper", "from_other_file"])

    def test_the_theme_lasts_through_a_reload(self):
        self.open("export new")
        for _ in range(2):
            self.find("#theme").click()
            ground = self.color(self.find("body"), "backgroundColor")
            self.browser.refresh()
            self.assertEqual(
                self.color(self.find("body"), "backgroundColor"), ground)

    def test_php_names_keep_their_ends(self):
        self.open_at_width("export php.out", 400)
        names = {row["whole"]: row["name"] for row in self.rows()}
        method, included = samples.PHP_NAMES
        self.assertRegex(names[method], r"^…\\.*UrlMatcher->matchCollection$")
        self.assertRegex(names[included], r"^require_once::….*/autoload.php$")

    def test_a_page_that_is_cut_to_size_says_what_it_leaves_out(self):
        self.open("export huge.out")
        self.assertEqual(self.text("#row-count"),
                         "6,000; 1,000 cheap ones are left out")
        costs = {line[3:]: int(cost.split()[1]) for line, cost in zip(*(
            Path("huge.out").read_text().splitlines()[start::2]
            for start in (1, 2)))}
        self.assertEqual(self.text("#selected"), max(costs, key=costs.get))
        self.go({"function": min(costs, key=costs.get)})
        self.assertIn("the page leaves out", self.text("#missing"))
