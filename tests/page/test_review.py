"""The page of a comparison."""

from pathlib import Path

from browser import PageTest, count, figures, profrun

DIFF = "diff -p p.yaml --allow-new old new"
OF_BASELINE = "diff -p p.yaml --allow-new old.json new"


def changes(rows, event, key):
    return [(row[key], count(row[f"old {event}"]), count(row["new"]))
            for row in rows if row["change"]]


class Review(PageTest):
    def test_it_opens_with_the_verdict_the_limit_and_the_two_runs(self):
        self.open(DIFF)
        lines = profrun(DIFF).splitlines()
        (limit,) = [line for line in lines if line.startswith("limit exc")]
        self.assertEqual(self.text("main h2").lower(), lines[-1].lower())
        self.assertEqual(
            self.text("#verdict summary"),
            limit.replace("limit exceeded: region 'job'", "job"))
        self.assertRegex(self.text("#verdict .sides"),
                         r"^old old app .*new new app ")
        self.assertEqual(self.text("#region-name"), "job")
        self.click_row("regions", "steady")
        self.find("#verdict a").click()
        self.assertEqual(self.text("#region-name"), "job")

    def test_a_pass_is_said_to_be_one(self):
        self.open("diff -p p.yaml new new")
        self.assertEqual(self.text("main h2"), "Passed: 3 limits held")

    def test_many_failures_leave_room_for_the_regions(self):
        self.open_at_width("diff -p strict.yaml many more", 1280, 720)
        self.assertIn("200 limits exceeded", self.text("main h2"))
        self.assertLess(self.find("#verdict").rect["height"], 240)
        self.assert_in_sight("#regions")
        self.assertEqual(self.find("#verdict").text.count("edited:"), 1)

    def test_a_renamed_region_is_compared_with_its_old_self(self):
        self.open("diff --allow-new old renamed", "#region=calm")
        (row,) = self.chosen("regions")
        self.assertEqual(
            (row["tag"], count(row["old Ir"])),
            ("[renamed]", figures("report old", "steady")["totals"]["Ir"]))
        self.assertIn("it was named steady", self.text("#notes"))

    def test_the_detail_and_the_calls_have_old_costs(self):
        def calls(run, end, name):
            report = figures(f"report {run} --{end}s {name}", "job")
            return {call[end]: call["inclusive"]["Ir"]
                    for call in report[f"{end}s"]}

        for end, name in [("caller", "work"), ("callee", "job")]:
            self.open(DIFF, f"#by=source&function={name}")
            old, new = calls("old", end, name), calls("new", end, name)
            self.assertCountEqual(
                [(row["name"], count(row["old Ir"]), count(row["new"]),
                  count(row["change"])) for row in self.rows(f"{end}s")],
                [(far, old[far], new[far], new[far] - old[far])
                 for far in new])
        self.open(DIFF, "#by=source&function=work")
        old, new = (sum(calls(run, "caller", "work").values())
                    for run in ("old", "new"))
        change = f"{old:,} → {new:,} Ir ({new - old:+,}, "
        self.assertEqual(self.text("#selected-figures").count(change), 2)
        self.open(OF_BASELINE, "#by=source&function=work")
        self.assertIn(f"self {change}", self.text("#selected-figures"))
        self.assertIn("keeps no callers", self.text("#relations-note"))

    def test_a_call_that_is_gone_is_listed_with_its_old_cost(self):
        self.open("diff cycle.out shorter.out", "#function=top")
        self.assertEqual(
            [(row["name"], row["tag"], row["old Ir"], row["new"])
             for row in self.rows("callees")], [("ping", "[gone]", "70", "0")])

    def test_each_region_has_old_new_and_change(self):
        self.open(DIFF)
        for event in ("Dr", "Ir"):
            self.choose("#event", event)
            rows = self.rows("regions")
            for row in rows:
                total = figures(f"{DIFF} -e {event}", row["name"])["total"]
                self.assertEqual(
                    [count(row[title])
                     for title in (f"old {event}", "new", "change")],
                    [total["old"], total["new"], total["delta"]])
        self.assertEqual(
            {row["name"]: row.get("tag") for row in rows},
            {"job": "[fails]", "dropped": "[gone, fails]",
             "added": "[new]", "steady": None})

    def test_a_region_of_one_side_says_so(self):
        self.open(DIFF, "#region=dropped")
        self.assertIn("is gone", self.text("#notes"))
        self.assertFalse(self.find("#details").is_displayed())
        self.click_row("regions", "added")
        self.assertIn("is new", self.text("#notes"))
        self.assertEqual(self.rows()[0]["lead"][:11], "reviewed.c:")

    def test_functions_change_as_in_diff(self):
        for diff, by, event in [(DIFF, "function", "Ir"),
                                (DIFF, "source", "Dw"),
                                (OF_BASELINE, "source", "Ir"),
                                (f"{DIFF} --hide work", "function", "Ir")]:
            self.open(diff, f"#by={by}&event={event}")
            job = figures(f"{diff} --by {by} -e {event}", "job")
            expected = job["source_functions" if by == "source"
                           else "functions"]
            self.assertCountEqual(
                changes(self.rows(), event, "whole"),
                [(item["name"], item["self"]["old"], item["self"]["new"])
                 for item in expected if item["self"]["delta"]])

    def test_lines_change_as_in_diff_though_they_have_moved(self):
        for diff, event in [(DIFF, "Ir"), (DIFF, "Dw"), (OF_BASELINE, "Ir")]:
            self.open(diff, f"#event={event}")
            expected = [
                (line["line"], line["cost"]["old"], line["cost"]["new"])
                for line in figures(f"{diff} -e {event}", "job")["own_lines"]]
            self.assertGreater(len(expected), 2)
            self.assertCountEqual(
                changes(self.rows(), event, "lead"),
                [(f"reviewed.c:{n}", old, new) for n, old, new in expected])
            self.assertCountEqual(
                changes(self.rows("source"), event, "line"),
                [(str(n), old, new) for n, old, new in expected])

    def test_a_line_has_the_own_cost_that_it_had_before_it_moved(self):
        def costs(rows, title, moved_by):
            return {count(row["line"]) + moved_by: count(row[title])
                    for row in rows if row["line"] and count(row[title])}

        self.open("export old", "#function=work")
        before = costs(self.rows("source"), "Ir", 3)
        self.open(DIFF, "#by=function&function=work")
        self.assertEqual(costs(self.rows("source"), "old Ir", 0), before)

    def test_rows_lead_to_the_function_and_the_line(self):
        source = Path("src/reviewed.c").read_text().splitlines()
        number = 1 + ["more often" in line for line in source].index(True)
        self.open(DIFF)
        self.assertEqual(self.text("#selected"), "work")
        self.click_row("rows", f"reviewed.c:{number}")
        self.assertEqual(self.text("#selected"), "allocate")
        self.assertIn("more often", self.chosen("source")[0]["code"])
        self.find("#tabs [value=function]").click()
        self.click_row("rows", "work")
        self.assertEqual(self.text("#selected"), "work")
        self.assertRegex(self.chosen("source")[0]["change"], r"^\+")

    def test_each_path_has_its_own_color_and_change(self):
        self.open(DIFF)
        red, _, blue = self.color(self.frame("left;work"), "backgroundColor")
        self.assertGreater(blue, red + 20)
        red, _, blue = self.color(self.frame("right;work"), "backgroundColor")
        self.assertGreater(red, blue + 20)
        old, new = (
            dict(line.rsplit(" ", 1) for line in profrun(
                f"export --format folded -r job {run}").splitlines()
            )["job;left;work"] for run in ("old", "new"))
        self.assertIn(f"this path {int(old):,} → {int(new):,}",
                      self.hover("left;work"))
        self.assertIn("no change", self.hover("job;stride"))
