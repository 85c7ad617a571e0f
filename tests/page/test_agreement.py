"""The panels agree with one another, and with the terminal, on real code."""

import random
from urllib.parse import urlencode

from browser import PageTest, count, figures, profrun

UNITS = {"B": 1, "KiB": 2**10, "MiB": 2**20}
# For the chosen function: the width of its outermost frames, and what their
# children leave of all its frames. Then the root's children, and the width of
# the stacks that lack some calls.
FLAME = """
const root = document.querySelector(".frame").frame;
const cost = (frame) => frame.totals[arguments[0]] ?? 0;
const below = (frame, sum) =>
  frame.children.reduce((all, child) => all + sum(child), 0);
const outermost = (counts) => function sum(frame) {
  return counts(frame) ? cost(frame) : below(frame, sum);
};
const isChosen = ({ target }) => target?.name === arguments[1];
const own = (frame) =>
  below(frame, own) + (isChosen(frame) ? cost(frame) - below(frame, cost) : 0);
return [outermost(isChosen)(root), own(root),
  root.children.map(cost).filter(Boolean),
  outermost(({ name }) => name.startsWith("(calls left out"))(root)];
"""
# Narrow frames are left out, and inlined ones are shared out by proportion.
FLAME_ERROR = 0.005


def amount(text):
    """A figure, and how far its rounding may be from the truth."""
    number, _, unit = text.lstrip("≤").partition(" ")
    scale = UNITS.get(unit, 1)
    digits = len(number.partition(".")[2])
    value = float(number.replace(",", "") or 0) * scale
    return value, (scale > 1) * scale / 10**digits / 2


def is_recursive(row):
    return "[recursive]" in row["facts"]


class Agreement(PageTest):
    def assert_sum(self, texts, expected, what):
        values, errors = zip(*map(amount, ["0", *texts]))
        self.assertAlmostEqual(sum(values), expected, delta=sum(errors),
                               msg=what)

    def check_relations(self, item, event):
        """Returns whether it is in a cycle with other functions."""
        own, whole = item["self"][event], item["inclusive"][event]
        callers, callees = self.rows("callers"), self.rows("callees")
        if "inclusive_is_upper_bound" in item:
            self.assertTrue(any(map(is_recursive, callers)))
            return True
        if callers:
            self.assert_sum([row["inclusive"] for row in callers], whole,
                            "its callers")
        if any(is_recursive(row) and row["whole"] != item["name"]
               for row in callers + callees):
            return True
        self.assert_sum([row["inclusive"] for row in callees], whole - own,
                        "its callees")
        return False

    def check_flame(self, item, event, totals, is_in_cycle):
        width, own, roots, lacking = self.run_script(
            FLAME, list(totals).index(event), item["name"])
        error = FLAME_ERROR * totals[event]
        self.assertEqual(roots, [totals[event]])
        self.assertAlmostEqual(own, item["self"][event], delta=error)
        # Calls alone do not say how deep into a cycle a cost lies.
        if is_in_cycle and "inferred" in self.text("#flame-note"):
            return
        excess = item["inclusive"][event] - width
        self.assertGreaterEqual(excess, -error)
        if "inclusive_is_upper_bound" not in item:
            self.assertLessEqual(excess, error + lacking)

    def check_source(self, item, event, by):
        if not self.find("#source").is_displayed():
            self.assertRegex(self.text("#source-note"), "not found|no line")
            return
        rows = [row for row in self.rows("source") if not row["isFaded"]]
        costs = [amount(row[event])[0] for row in rows]
        self.assertEqual(
            max(cost for cost, row in zip(costs, rows) if row["chosen"]),
            max(costs))
        self.assertTrue(self.chosen("source"))
        if item["file"].endswith("documents.cpp") and by == "source":
            self.assert_sum([row[event] for row in rows],
                            item["inclusive"][event], "its lines")

    def check_table(self, run, region, event, by):
        report = figures(f"report {run} --top 0 --by {by}", region)
        items = report.get("source_functions") or report["functions"]
        items = [item for item in items if item["inclusive"][event]]
        state = {"region": region, "event": event, "by": by}
        self.open(f"export {run}", f"#{urlencode(state)}")
        rows = self.rows()
        self.assert_sum([row[f"self {event}"] for row in rows],
                        report["totals"][event], "the table")
        self.assertCountEqual([row["whole"] for row in rows],
                              [item["name"] for item in items])
        names = [item["name"] for item in items]
        items = [item for item in items if names.count(item["name"]) == 1]
        items.sort(key=lambda item: -item["inclusive"][event])
        for item in items[:4] + random.Random(1).sample(items[4:40], 4):
            with self.subTest(run=run, event=event, by=by, name=item["name"]):
                self.go({**state, "function": item["name"]})
                (row,) = self.chosen()
                self.assertEqual(self.text("#selected"), item["name"])
                self.assert_sum([row["inclusive"]], item["inclusive"][event],
                                "its row")
                self.assertIn(f"inclusive {row['inclusive']}",
                              self.text("#selected-figures"))
                self.check_flame(item, event, report["totals"],
                                 self.check_relations(item, event))
                self.check_source(item, event, by)

    def test_table_flame_graph_source_callers_and_callees_agree(self):
        for event in ("Ir", "bytes"):
            self.check_table("documents", "BM_parse", event, "source")
            self.check_table("documents", "BM_parse", event, "function")
            self.check_table("stacked", "BM_parse", event, "source")
            self.check_table("sqlite", "sqlite3_step", event, "function")

    def test_a_benchmark_has_its_cost_in_its_own_file(self):
        for region in ("BM_parse", "BM_count"):
            total = figures("report documents", region)["totals"]["Ir"]
            for by in ("source", "function"):
                self.open("export documents",
                          f"#region={region}&by={by}&function={region}")
                (row,) = self.chosen()
                self.assertEqual(
                    (row["place"], count(row["inclusive"]), row["calls"]),
                    ("documents.cpp", total, ""))
                self.assertIn("documents.cpp", self.text("#selected-place"))

    def test_an_inlined_call_has_its_heap_on_its_line(self):
        lines = profrun("annotate documents -r BM_parse -e blocks")
        call = lines.split("json::parse(text)")[1].splitlines()[1]
        self.open("export documents", "#region=BM_parse&event=blocks&by=own")
        rows = self.rows("source")
        at = ["json::parse(text)" in row["code"] for row in rows].index(True)
        line, under = rows[at:at + 2]
        self.assertGreater(count(line["blocks"]), 300)
        self.assertRegex(under["code"], r"::parse<.* \(inlined\)")
        self.assertEqual(under["blocks"], line["blocks"])
        self.assertRegex(call, rf"^ *{line['blocks']} .*::parse<")

    def test_recursion_is_marked_and_counted_once(self):
        self.open("export demo", "#region=sort&by=function"
                  "&function=msort_with_tmp.part.0")
        outer, inner = self.rows("callers")
        self.assertEqual(outer["inclusive"], self.chosen()[0]["inclusive"])
        self.assertEqual((inner["name"], inner["tag"], inner["inclusive"]),
                         ("msort_with_tmp.part.0", "[recursive]", ""))
        self.assertGreater(count(inner["calls"]), 100)
