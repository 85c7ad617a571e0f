"""The page's figures are those of the command line."""

import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import samples
from browser import PageTest, count, figures, profrun


def annotated(arguments, file):
    rows = csv.DictReader(profrun(f"{arguments} --format csv").splitlines())
    return [row for row in rows if row["file"].endswith(file)]


def path_total(arguments, path):
    stacks = profrun(f"export --format folded {arguments}").splitlines()
    pairs = [line.rsplit(" ", 1) for line in stacks]
    return sum(int(n) for stack, n in pairs if f";{path};" in f";{stack};")


class Events(PageTest):
    def assert_functions(self, event, by, key):
        expected = figures(f"report new --by {by}", "job")[key]
        self.assertCountEqual(
            [(row["whole"], count(row[f"self {event}"]),
              count(row["inclusive"])) for row in self.rows()],
            [(item["name"], item["self"][event], item["inclusive"][event])
             for item in expected],
        )

    def test_every_part_follows_the_event(self):
        for run in ("new", "inferred"):
            self.open(f"export {run}", "#function=stride")
            for event in ("D1mr", "cycles", "Ir"):
                self.choose("#event", event)
                options = f"-r job -e {event} {run}"
                stride = path_total(options, "job;stride")
                share = stride / path_total(options, "job")
                self.assertIn(f"{stride:,} {event} · {share:.1%}",
                              self.hover("job;stride"))
                self.assertAlmostEqual(
                    self.frame("job;stride").rect["width"]
                    / self.frame("job").rect["width"], share, delta=0.002)
                (row,) = self.chosen()
                self.assertEqual(row["% inclusive"], f"{share:.1%}")
                self.assertEqual(
                    [count(row[event]) for row in self.rows("source")
                     if row[event]],
                    [int(row["cost"]) for row in
                     annotated(f"annotate {options}", "reviewed.c")
                     if int(row["cost"] or 0)])
                self.assertEqual(
                    count(self.rows("callers")[0]["inclusive"]), stride)

    def test_the_event_is_kept_across_regions(self):
        self.open("export new")
        self.choose("#event", "D1mr")
        self.click_row("regions", "steady")
        misses = figures("report new", "steady")["totals"]["D1mr"]
        self.assertEqual(self.find("#event").get_attribute("value"), "D1mr")
        self.assertEqual(count(self.chosen("regions")[0]["D1mr"]), misses)
        self.assertIn(f"{misses:,} D1mr", self.hover("steady;steady"))

    def test_events_are_described_and_rates_are_offered(self):
        self.open("export new", "#function=stride")
        self.assertIn("D1mr: reads that missed", self.text("#event"))
        self.assertIn("cycles: ", self.text("#event optgroup"))
        self.choose("#event", "D1-miss")
        table = profrun("report new -r job --sort D1-miss").splitlines()
        (line,) = [line for line in table if " stride " in line]
        rate = self.chosen()[0]["rate"]
        self.assertEqual(f"{float(rate[:-1]):.1f}%", line.split()[6])
        self.assertIn(f"D1-miss {rate}", self.hover("job;stride"))

    def test_real_and_source_functions_are_those_of_report(self):
        self.open("export new", "#event=D1mr")
        self.assert_functions("D1mr", "source", "source_functions")
        tags = {row["name"]: row.get("tag") for row in self.rows()}
        self.assertEqual(tags["allocate"], "[inlined]")
        self.find("#tabs [value=function]").click()
        self.choose("#event", "Ir")
        self.assert_functions("Ir", "function", "functions")
        self.assertIsNone(self.frame("job;allocate"))

    def test_an_inlined_frame_leads_to_its_function(self):
        self.open("export new")
        total = path_total("-r job new", "job;allocate [inlined]")
        self.assertRegex(self.hover("job;allocate"),
                         rf"\[inlined\].*{total:,} Ir")
        self.frame("job;allocate").click()
        self.assertEqual(count(self.chosen()[0]["inclusive"]), total)

    def test_own_lines_are_those_of_report(self):
        self.open("export new --by own")
        self.assertCountEqual(
            [(row["lead"], count(row["Ir"])) for row in self.rows()],
            [(f"{Path(line['file']).name}:{line['line']}", line["cost"]["Ir"])
             for line in figures("report new --by own", "job")["own_lines"]],
        )
        (row,) = [r for r in self.rows() if "malloc 300" in r["led to"]]
        self.click_row("rows", row["lead"])
        (line,) = self.chosen("source")
        self.assertIn("more often", line["code"])
        self.assertEqual(line["Ir"], row["Ir"])
        self.assertEqual(self.text("#selected"), "allocate")


class Functions(PageTest):
    def test_upper_bounds_keep_their_sign(self):
        self.open("export cycle.out")
        shown = [row["inclusive"] for row in self.rows()]
        shown = [text for text in shown if "≤" in text]
        self.assertEqual(len(shown), 2)
        self.assertEqual(
            shown, re.findall(r"≤\d+", profrun("report cycle.out")))
        self.assertEqual(
            [row["Ir"] for row in self.rows("source") if "→" in row["code"]],
            re.findall(r"(≤?\d+) .*→", profrun("annotate cycle.out")))
        self.assertIn("inclusive ≤", self.text("#selected-figures"))

    def test_a_frame_opens_its_own_namesake(self):
        for run, by in [("new", "source"), ("new", "function"),
                        ("inferred", "source")]:
            self.open(f"export {run}", f"#by={by}")
            functions = figures(f"report {run}", "job")["functions"]
            for path, file in [("job;helper", "reviewed.c"),
                               ("from_other_file;helper", "other.c")]:
                (cost,) = [f["self"]["Ir"] for f in functions
                           if f["name"] == "helper" and file in f["file"]]
                self.frame(path).click()
                self.browser.refresh()
                (row,) = self.chosen()
                self.assertEqual((row["place"], count(row["self Ir"])),
                                 (file, cost))
                self.assertIn(file, self.find("#file").get_attribute("value"))
                self.find("#reset").click()

    def test_the_hottest_line_is_kept_and_the_rest_is_accounted_for(self):
        self.open("export long.out")
        (row,) = self.chosen("source")
        self.assertEqual((count(row["line"]), row["Ir"]),
                         (samples.LONG_SOURCE_LINES, "999,999,999"))
        lines, cost = map(count, re.search(
            r"leaves out ([\d,]+) cheaper lines with ([\d,]+) Ir",
            self.text("#source-note")).groups())
        self.assertEqual(cost, sum(range(lines + 1)))
        self.scroll("source", 0)
        first = self.rows("source", False)[0]
        self.assertEqual(count(first["line"]), lines + 1)

    def test_hiding_says_why_there_is_no_source(self):
        self.open("export new --hide work")
        self.assertNotIn("work", [row["name"] for row in self.rows()])
        self.assertIn("--hide leaves no lines", self.text("#source-note"))

    def test_long_names_look_different_and_are_searched_whole(self):
        self.open("export alike.out")
        for row in self.rows():
            self.assertEqual(row["name"], "engine::Visitor<…>::visit(int)")
            self.assertIn(row["hint"].strip("‹›") + ">::visit", row["whole"])
        self.press("/", "tag17x")
        self.assertEqual([row["whole"] for row in self.rows()],
                         [samples.long_name(17)])
        self.click_row("rows", "Visitor")
        self.assertEqual(self.text("#selected"), samples.long_name(17))

    def test_names_are_shortened_as_the_terminal_does(self):
        names = [
            samples.long_name(1),
            "bool std::operator< <char, std::char_traits<char> >(std::__cxx11"
            "::basic_string<char> const&, char const*)",
            "(anonymous namespace)::Parser::operator()(std::map<int, std::"
            "vector<int> > const&) const [clone .isra.0]",
            "decltype (f({parm#1})) app::call<app::Task<int> >(app::Task<int>"
            ", auto (*)(int) -> long)",
            "<alloc::vec::Vec<T,A> as core::iter::traits::collect::Extend<T>>"
            "::extend::{{closure}}",
            "a_function_of_c_whose_name_is_very_long_and_has_no_parts_to_drop",
            "/a/path/that/some/other/tool/gave/as/the/name/of/a/function.php",
            *samples.PHP_NAMES,
            "std::unique_ptr<app::Node, app::Deleter>::operator->() const",
        ]
        self.open("export cycle.out")
        pairs = []
        for name in names:
            for letters in (9, 20, 33, 48, 70, 110):
                # The svg is 1,180 units wide, and 7.3 go to a letter.
                width = round(letters * 7.3 + 9)
                samples.write("name.out", [
                    "events: Ir", f"fn={name}", f"1 {width}",
                    "fn=other", f"1 {1180 - width}"])
                svg = profrun.__wrapped__("export --format svg name.out")
                (label,) = [g[2].text for g in ElementTree.fromstring(svg)
                            if len(g) and g[0].text.startswith(name)]
                pairs.append((name, letters, label))
        self.assertEqual(
            self.run_script("return arguments[0].map(([name, columns]) =>"
                            " shortened(name, columns))", pairs),
            [label for _, _, label in pairs])

    def test_names_stay_text_and_nothing_is_fetched(self):
        self.open("export hostile.out")
        self.click_row("rows", "script")
        self.browser.refresh()
        self.assertEqual(self.text("#selected"), samples.HOSTILE)
        self.assertEqual(self.run_script(
            "return [document.images.length,"
            " performance.getEntriesByType('resource').length]"), [0, 0])


class Heap(PageTest):
    def test_sizes_are_the_terminals_and_there_are_no_calls(self):
        self.open("export heap --by function")
        for event in ("bytes", "peak", "blocks"):
            self.choose("#event", event)
            table = profrun(f"report heap -e {event} --format markdown")
            cells = [line.split(" | ") for line in table.splitlines()
                     if re.match(r"\| [0-9]", line)]
            rows = self.rows()
            self.assertGreater(len(rows), 1 if event == "peak" else 5)
            self.assertCountEqual(
                [(row[f"self {event}"], row["inclusive"]) for row in rows],
                [(row[0][2:], row[2]) for row in cells])
            self.assertNotIn("calls", rows[0])


class Time(PageTest):
    def test_times_are_the_terminals(self):
        self.open("export timed")
        table = profrun("report timed --format markdown")
        cells = [line.split(" | ") for line in table.splitlines()
                 if re.match(r"\| [0-9]", line)]
        self.assertGreater(len(cells), 4)
        self.assertCountEqual(
            [(row["self ns"], row["inclusive"], row["calls"])
             for row in self.rows()],
            [(row[0][2:], row[2], row[4]) for row in cells])
        self.assertIn("traced", self.text("#notes"))
        self.click_row("rows", "right")
        self.assertIn(self.chosen()[0]["inclusive"], self.hover("job;right"))
