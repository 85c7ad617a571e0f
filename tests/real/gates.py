#!/usr/bin/env python3
"""gates.py FOLDER [EDITS [PACKAGE...]]: tries the gate on real projects.

Of EDITS harmless edits, 100 by default, none may fail a limit of +1%. Of as
many planted rises, all must, and 95% must name the edited line first. A rise
counts if it has truly raised some region's total by 3%. An edit that does not
compile, or raises none so far, is drawn again.

An unused function can use up the compiler's budget for inlining, and then the
program really does more. If the gate fails such an edit, and nm shows other
sizes for the functions that were there, it is counted apart as "recompiled",
and one more is made.
"""

import json
import os
import re
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import edits
from projects import PROJECTS, download, must, prepare, shell

GATE = "profrun -p gate.yaml -o ../{package}.out "
RECOMPILED = "recompiled"


def totals_of(run):
    regions = json.loads((run / "run.json").read_text())["regions"]
    return {name: region["totals"]["Ir"] for name, region in regions.items()}


def lines_that_ran(project, tree, run):
    report = shell(f"profrun report --by own --format json {run} 2>/dev/null",
                   tree)
    sources = {str(path): edits.read(path)
               for path in tree.glob(project.sources)}
    cheapest = {}
    for region in json.loads(report.stdout)["regions"].values():
        for line in region["own_lines"]:
            place = os.path.normpath(line["file"]), line["line"]
            total = region["totals"]["Ir"]
            cheapest[place] = min(cheapest.get(place, total), total)
    return [edits.Line(Path(path), number, total)
            for (path, number), total in sorted(cheapest.items())
            if path in sources and number
            and edits.takes_statement_before(sources[path], number)]


class Trial:
    def __init__(self, project, folder):
        self.project, self.tree = project, prepare(project, folder)
        self.run = folder / f"{project.package}.out"
        self.gate = GATE.format(package=project.package)
        baseline = folder / f"{project.package}.json"
        baseline.unlink(missing_ok=True)
        must(f"{self.gate} --save-baseline {baseline}", self.tree)
        self.gate += ("--against main" if project.is_against
                      else f"--baseline {baseline} --allow-new")
        self.totals, self.sizes = totals_of(self.run), self.function_sizes()
        self.lines = lines_that_ran(project, self.tree, self.run)
        print(f"{project.package}: {len(self.totals)} regions, and a baseline "
              f"of {baseline.stat().st_size:,} bytes", flush=True)
        assert baseline.stat().st_size < 1_000_000

    def function_sizes(self):
        must(self.project.build, self.tree)
        listed = shell(f"nm -S {self.project.programs}", self.tree).stdout
        return Counter(re.findall(r"(?m)^\w+ (\w+) [tTW] ", listed))

    def judge(self):
        """None if the edit does not compile."""
        if self.project.is_against:
            result = shell(self.gate, self.tree)
            return None if "does not build" in result.stdout else result
        if shell(self.project.build, self.tree).returncode:
            return None
        return shell(self.gate, self.tree)

    def judge_elsewhere(self, random):
        must(self.project.build, self.tree)
        other = self.tree.with_name("x" * random.randint(1, 60)
                                    + self.project.package)
        must(f"cp -a '{self.tree}' {other}", self.tree)
        variables = " ".join(f"EXTRA_{i}={'y' * random.randint(0, 300)}"
                             for i in range(random.randint(1, 3)))
        result = shell(f"{variables} {self.gate}", other)
        shutil.rmtree(other)
        return result

    def harmless(self, random, number):
        edit = edits.HARMLESS[number % len(edits.HARMLESS)]
        line = random.choice(self.lines)
        if edit(random, self.project, self.tree, line) is False:
            return None
        result = (self.judge_elsewhere(random) if edit is edits.another_place
                  else self.judge())
        if (result and result.returncode == 122
                and edit is edits.unused_function
                and self.sizes - self.function_sizes()):
            return RECOMPILED, result, True, True
        return result and (edit.__name__, result, result.returncode == 0, True)

    def planted(self, random, number):
        line = random.choice(self.lines)
        kind, edited = edits.plant(random, line)
        result = self.judge()
        if not result or not any(total >= 1.03 * self.totals.get(name, 0) > 0
                                 for name, total
                                 in totals_of(self.run).items()):
            return None
        first = re.search(r"\nlimit exceeded(?s:.*?)\n  (\S+)", result.stdout)
        return (kind, result, result.returncode == 122,
                bool(first) and first[1] == f"{line.path.name}:{edited}")


def try_edit(trial, step, number):
    name = f"{trial.project.package}, {step.__name__} edit {number}"
    random = Random(name)
    for _ in range(50):
        must("git checkout -q .", trial.tree)
        if outcome := step(random, number):
            break
    assert outcome, f"{name}: no edit could be made"
    kind, result, is_right, names_line = outcome
    if not is_right or not names_line:
        print(f"{name} ({kind}), status {result.returncode}:",
              shell("git diff -U1", trial.tree).stdout[:1500],
              result.stdout[-3000:], sep="\n", flush=True)
    return {RECOMPILED if kind == RECOMPILED else step.__name__: 1,
            f"wrong {step.__name__}": not is_right,
            "other line": not names_line}


def try_project(project, folder, count):
    trial, counts = Trial(project, folder), Counter()
    for step in trial.harmless, trial.planted:
        number = 0
        while 100 * counts[step.__name__] < count * project.share:
            counts.update(try_edit(trial, step, number))
            number += 1
    print(f"{project.package}: {dict(counts)}", flush=True)
    return counts


def main():
    folder = Path(sys.argv[1]).resolve()
    count = int(sys.argv[2]) if sys.argv[2:] else 100
    projects = [each for each in PROJECTS
                if each.package in sys.argv[3:] or not sys.argv[3:]]
    folder.mkdir(parents=True, exist_ok=True)
    download(folder)
    with ThreadPoolExecutor(len(projects)) as pool:
        counts = sum(pool.map(lambda each: try_project(each, folder, count),
                              projects), Counter())
    planted = counts["planted"]
    named = planted - counts["other line"]
    print(f"{counts['wrong harmless']} of {counts['harmless']} harmless edits "
          f"failed, and {counts[RECOMPILED]} more were recompiled; "
          f"{planted - counts['wrong planted']} of {planted} rises "
          f"failed, and {named} named the edited line first")
    return (counts["wrong harmless"] or counts["wrong planted"]
            or named < 0.95 * planted)


if __name__ == "__main__":
    sys.exit(1 if main() else 0)
