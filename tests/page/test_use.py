"""Moving about the page: its address, its controls and its layout."""

from selenium.webdriver.common.keys import Keys

from browser import PageTest, count, figures

# All that a reader sees, as one value.
SIGHT = """const byId = (id) => document.getElementById(id);
return [byId("event").value, byId("search").value, byId("reset").disabled,
  ...["region", "rows", "flame", "relations"].map((id) => byId(id).innerText)]
"""


def contrast(first, second):
    """As WCAG defines it, from 1 to 21."""
    def luminance(color):
        return 0.05 + sum(
            weight * ((part / 255 + 0.055) / 1.055) ** 2.4
            for weight, part in zip((0.2126, 0.7152, 0.0722), color))

    darker, lighter = sorted([luminance(first), luminance(second)])
    return lighter / darker


class Address(PageTest):
    def test_each_view_survives_back_forward_reload_and_a_link(self):
        self.open("export new")
        sights = [self.run_script(SIGHT)]
        for step in (
            lambda: self.click_row("regions", "steady"),
            lambda: self.choose("#event", "D1mr"),
            lambda: self.click_row("regions", "job"),
            lambda: self.frame("job;stride").click(),
            lambda: self.press("/", "help"),
            lambda: self.click_row("rows", "other.c"),
            lambda: self.find("#rows [data-key=self]").click(),
        ):
            step()
            self.assertNotEqual(self.run_script(SIGHT), sights[-1])
            sights.append(self.run_script(SIGHT))
        for move, expected in [(self.browser.back, sights[-2::-1]),
                               (self.browser.forward, sights[1:])]:
            for sight in expected:
                move()
                self.until(lambda: self.run_script(SIGHT) == sight)
        self.browser.refresh()
        self.assertEqual(self.run_script(SIGHT), sights[-1])
        link = self.browser.current_url
        self.visit(link)
        self.assertEqual(self.run_script(SIGHT), sights[-1])
        self.open("export new")
        self.browser.get(link)
        self.until(lambda: self.run_script(SIGHT) == sights[-1])

    def test_the_event_box_is_right_on_return_from_another_page(self):
        self.open("export new")
        self.choose("#event", "D1mr")
        sight = self.run_script(SIGHT)
        self.browser.get("about:blank")
        self.browser.back()
        self.until(lambda: self.run_script(SIGHT) == sight)

    def test_an_address_with_unknown_settings_opens_the_first_view(self):
        self.open("export new")
        sight = self.run_script(SIGHT)
        self.open("export new", "#event=%zz&by=constructor&zoom=1e9"
                  "&sort=length")
        self.assertEqual(self.run_script(SIGHT), sight)


class Controls(PageTest):
    def scroll_top(self, grid="rows"):
        return self.find(f"#{grid}").get_property("scrollTop")

    def test_sorting_searching_and_switching_start_at_the_top(self):
        self.open("export wide.out")
        for step in (lambda: self.find("#rows [data-key=inclusive]").click(),
                     lambda: self.press("/", "step")):
            self.scroll("rows", 5000)
            step()
            self.assertEqual(self.scroll_top(), 0)
        costs = [count(row["inclusive"]) for row in self.rows(scrolls=False)]
        self.assertEqual(costs, sorted(costs, reverse=True))
        self.open("export new", "#by=own")
        self.scroll("rows", 100)
        self.assertEqual(self.scroll_top(), 100)
        self.choose("#event", "Dr")
        self.assertEqual(self.scroll_top(), 0)

    def test_a_frame_and_its_row_mark_each_other(self):
        self.open("export new")
        self.click_row("rows", "work")
        self.assertCountEqual(
            self.browser.find_elements("css selector", ".frame.chosen"),
            [self.frame("left;work"), self.frame("right;work")])
        self.open("export wide.out")
        self.frame("module1::step_1(int)").click()
        self.assertEqual([row["name"] for row in self.chosen()],
                         ["module1::step_1(int)"])

    def test_a_search_with_no_match_leaves_the_details(self):
        self.open("export new")
        self.press("/", "no such name")
        self.assertIn("Nothing matches", self.text("#rows"))
        self.click_row("regions", "steady")
        self.assertEqual(self.text("#selected"), "stride")
        self.assertEqual(self.rows("callers")[0]["name"], "steady")

    def test_spaces_around_a_search_do_not_count(self):
        self.open("export new")
        self.press("/", " STRIDE ")
        self.assertEqual([row["name"] for row in self.rows()], ["stride"])
        self.assertEqual(self.find(".frame:not(.faded)"), self.frame("stride"))

    def test_the_cursor_of_a_table_stays_in_sight(self):
        self.open("export wide.out")
        self.press("/", Keys.DOWN)
        grid, head = self.find("#rows").rect, self.find("#rows .head").rect
        for keys in ([Keys.END], [Keys.UP] * 20, [Keys.PAGE_UP], [Keys.HOME]):
            self.press(*keys)
            row = self.find("#rows .cursor").rect
            self.assertGreaterEqual(row["y"] + 1, head["y"] + head["height"])
            self.assertLessEqual(row["y"] + row["height"] - 1,
                                 grid["y"] + grid["height"])
        self.press(Keys.DOWN, Keys.ENTER)
        self.assertEqual(self.text("#selected"),
                         self.rows(scrolls=False)[1]["whole"])

    def test_the_flame_graph_works_by_keyboard(self):
        self.open("export new")
        self.find("#flame").send_keys(Keys.DOWN)
        self.press(Keys.DOWN, Keys.DOWN, Keys.ENTER)
        self.assertEqual(self.text("#selected"), "work")
        self.assertEqual(self.find(".frame.cursor"), self.frame("right;work"))
        self.assertIsNone(self.frame("left"))
        self.press(Keys.ESCAPE)
        self.assertIsNotNone(self.frame("left"))

    def test_200_regions_can_be_sorted_and_searched_in_little_room(self):
        self.open("export many")
        self.assertLess(self.find("#regions").rect["height"], 300)
        self.find("#regions [data-key=total]").click()
        rows = self.rows("regions")
        self.assertEqual(len(rows), 200)
        self.assertRegex(rows[0]["name"], "bench_200$")
        self.find("#find-region").send_keys("_137", Keys.ENTER)
        self.press(Keys.ENTER)
        (row,) = self.rows("regions")
        self.assertEqual(self.text("#region-name"), row["name"])
        self.assertEqual(count(row["Ir"]),
                         figures("report many", row["name"])["totals"]["Ir"])
        self.click_row("rows", "bench_137")
        self.assertIn("spin(1370)", self.chosen("source")[0]["code"])


class Looks(PageTest):
    def test_names_are_readable_at_every_width(self):
        for width in (400, 700, 950, 1024, 1250):
            for page in ("export wide.out", "diff --by source old new"):
                self.open_at_width(page, width)
                squeezed = self.run_script(
                    "return [...document.querySelectorAll('.name')].filter("
                    "(name) => name.innerText.includes('…') &&"
                    " name.parentNode.offsetWidth < 240).map((n) => n.title)")
                self.assertEqual(squeezed, [], width)
                self.assertGreater(len(self.rows(scrolls=False)), 5)
                cut = self.run_script(
                    "return [...document.querySelectorAll('html, .name,"
                    " .figure')].filter((cell) => cell.scrollWidth >"
                    " cell.clientWidth + 1).map((cell) => cell.innerText)")
                self.assertEqual(cut, [], width)

    def test_the_cursor_and_faded_labels_stand_out_in_both_themes(self):
        self.open("export new", "#search=stride")
        grounds = []
        for _ in range(2):
            self.find("#theme").click()
            ground = self.color(self.find("#flame-panel"), "backgroundColor")
            grounds.append(ground)
            faded = self.frame("right")
            self.assertEqual(self.style(faded, "opacity"), "1")
            self.assertGreater(contrast(
                self.color(faded, "color"),
                self.color(faded, "backgroundColor")), 4.5)
            for panel in ("#flame", "#rows"):
                self.find(panel).send_keys(Keys.DOWN)
                cursor = self.find(f"{panel} .cursor")
                self.assertEqual(self.style(cursor, "outlineStyle"), "solid")
                self.assertGreater(
                    contrast(self.color(cursor, "outlineColor"), ground), 7)
        self.assertGreater(contrast(*grounds), 7)
