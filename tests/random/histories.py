"""histories.py FIRST COUNT: holds `profrun history` to plain callgrind.

Each seed makes a repository of random commits. The answer comes from building
and running every one of them, with none of profrun's savings.
"""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

COMMITS = 16
PROGRAM = """#include <stdio.h>
#include "turns.h"
static volatile long sink;
static long bytes;
__attribute__((noipa)) void {name}(void)
{{
    for (long i = 0; i < TURNS + 100 * bytes; i++) sink++;
{loops}}}
int main(void)
{{
    const char *paths[] = {{"data", "extra"}};
    for (int i = 0; i < 2; i++)
        for (FILE *f = fopen(paths[i], "r"); f && getc(f) != EOF;) bytes++;
    {name}();
    return {status};
}}
"""


def output(*command, check=True):
    return subprocess.run(command, check=check, capture_output=True,
                          text=True, stdin=subprocess.DEVNULL)


def change(dice, state, number):
    """Most kinds of commit leave the cost as it was."""
    kind = dice.choice(
        "rise slight slight header data extra rename break fail readme readme"
        " notes other".split())
    state["is_broken"] = kind == "break"
    state["status"] = int(kind == "fail")
    if kind in ("rise", "slight"):
        turns = dice.randint(*(3000, 9000) if kind == "rise" else (100, 600))
        state["loops"] += (
            f"    for (long i = 0; i < {turns + number}; i++) sink++;\n")
    elif kind == "header":
        state["turns"] += dice.randint(-4000, 4000)
    elif kind == "rename":
        state["name"] = f"work_{number}"
    elif kind in ("data", "extra", "readme", "notes", "other"):
        path = {"notes": f"notes-{number}", "other": "other.c"}.get(kind, kind)
        with open(path, "a") as file:
            file.write("/**/" * dice.randint(1, 9) + "\n")
    return kind


def commit(state, subject):
    Path("app.c").write_text(
        PROGRAM.format(**state) + "#error\n" * state["is_broken"])
    Path("turns.h").write_text(f"#define TURNS {state['turns']}\n")
    output("git", "add", "-A")
    output("git", "-c", "user.name=tests", "-c",
           "user.email=tests@example.invalid", "commit", "--allow-empty",
           "-m", subject)


def true_total(name):
    """None where it does not build, or fails."""
    if output("make", "-B", check=False).returncode:
        return None
    ran = output("valgrind", "--tool=callgrind", f"--toggle-collect={name}",
                 "--callgrind-out-file=raw.out", "./app", check=False)
    last = Path("raw.out").read_text().split()[-1]
    return None if ran.returncode else int(last)


def make_history(dice):
    """Returns each commit's total, and the function's last name."""
    state = {"name": "work", "loops": "", "turns": 100000, "status": 0,
             "is_broken": False}
    output("git", "init", "-b", "main")
    Path("Makefile").write_text(
        "CFLAGS = -O2 -g\nall: app other\napp: app.c\n")
    Path("other.c").write_text("int main(void) { return 0; }\n")
    Path(".gitignore").write_text("app\nother\n*.out\n")
    for path in "data", "readme":
        Path(path).write_text("text\n")
    totals = []
    for number in range(COMMITS):
        commit(state, change(dice, state, number) if number else "first")
        totals.append(true_total(state["name"]))
    return totals, state["name"]


def history(name, *options):
    shutil.rmtree("profrun.out", ignore_errors=True)
    found = json.loads(output(
        "profrun", "history", "-f", name, "--build", "make", "--format",
        "json", *options, "main", "--", "./app").stdout)
    places = {each["commit"]: i for i, each in enumerate(found["commits"])}
    totals = {i: each["regions"].get(name, {}).get("totals", {}).get("Ir")
              for i, each in enumerate(found["commits"])
              if each["status"] != "skipped"}
    return totals, [places[step["commit"]] for step in found["steps"]]


def is_step(old, new):
    return abs(new - old) * 100 > old


def check(seed):
    dice = random.Random(seed)
    truth, name = make_history(dice)
    good = [i for i, total in enumerate(truth) if total]
    steps = [b for a, b in zip(good, good[1:]) if is_step(truth[a], truth[b])]
    jobs = f"-j{dice.randint(1, 3)}"
    assert history(name, jobs) == (dict(enumerate(truth)), steps), seed

    totals, found = history(name, jobs, "--step", "1%")
    assert totals == {i: truth[i] for i in totals}, seed
    assert set(found) <= set(steps), seed
    # A step may be missed only between two measured commits that agree.
    for missed in set(steps) - set(found):
        before = max(i for i in totals if i < missed and totals[i])
        after = min(i for i in totals if i >= missed and totals[i])
        assert not is_step(truth[before], truth[after]), seed
    return len(steps)


def main():
    first, count = map(int, sys.argv[1:])
    steps = 0
    for seed in range(first, first + count):
        Path(f"seed-{seed}").mkdir()
        os.chdir(f"seed-{seed}")
        steps += check(seed)
        os.chdir("..")
    print(f"{count} histories agree, with {steps} steps")


if __name__ == "__main__":
    main()
