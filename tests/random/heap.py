"""heap.py ENGINE FIRST COUNT FOLDER: counts the heap of random programs.

A program is a list of functions, each of which may call only later ones. The
answer comes from running that list in Python, so it shares nothing with the
engine or the compiler. A region must be exact; under DHAT, it may be within
what its warning allows. A seed that fails is kept in FOLDER.
"""

import json
import random
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import CC, IS_AARCH64

FUNCTIONS = 9
# A call that the compiler has merged with another belongs to only one of
# their inlined functions, so that is off.
GCC = f"{CC} -g -fno-crossjumping -fno-tree-tail-merge"
CLANG = (
    "clang -gdwarf-4 -mllvm -enable-tail-merge=false "
    "-mllvm -simplifycfg-sink-common=false"
)
BUILDS = [
    f"{GCC} -O2",
    f"{GCC} -O3 -flto",
    f"{GCC} -Os -no-pie -fno-pic",
    f"{GCC} -O0",
    f"{GCC} -O2 -static",
]
if not IS_AARCH64:
    BUILDS += [
        f"{GCC} -O2 -fno-plt -fcf-protection",
        f"{CLANG} -O2",
        f"{CLANG} -Os -fno-plt",
    ]
HEADER = """#include <stdlib.h>
void *volatile kept;
volatile int yes = 1, no, ticks;
#ifdef __clang__
#define REAL __attribute__((noinline))
#else
#define REAL __attribute__((noipa))
#endif
#define INLINE static inline __attribute__((always_inline))
"""


def make_program(rng):
    """Each size is used once, so that no two functions are alike."""
    sizes = iter(rng.sample(range(1, 3000), 500))
    is_inlined = [
        index > 0 and rng.random() < 0.25 for index in range(FUNCTIONS)
    ]

    def action(index):
        later = range(index + 1, FUNCTIONS)
        if not later or rng.random() < 0.3:
            kind = rng.choice(["malloc", "calloc", "realloc", "replace"])
            return (kind, next(sizes))
        callee = rng.choice(later)
        return (
            "pointer"
            if not is_inlined[callee] and rng.random() < 0.15
            else "call",
            callee,
        )

    def function(index):
        steps = [
            (rng.choice([0, 1, 1, 1, 2]), action(index))
            for _ in range(rng.randint(0, 3))
        ]
        endings = [action(index) for _ in range(rng.choice([0, 1, 1, 2]))]
        return {
            "inlined": is_inlined[index],
            "steps": steps,
            "endings": endings,
            "mark": next(sizes),
        }

    return [function(index) for index in range(FUNCTIONS)]


def expression(action):
    kind, number = action
    return {
        "malloc": f"malloc({number})",
        "calloc": f"calloc({number}, 1)",
        "realloc": f"realloc(kept, {number})",
        "replace": f"(free(kept), malloc({number}))",
        "call": f"f{number}()",
        "pointer": f"to_f{number}()",
    }[kind]


def source_of(program):
    lines = [HEADER]
    actions = [
        action
        for function in program
        for action in [step[1] for step in function["steps"]]
        + function["endings"]
    ]
    for index, function in reversed(list(enumerate(program))):
        kind = "INLINE" if function["inlined"] else "REAL"
        lines += [
            f"{kind} void *f{index}(void) {{",
            f"    ticks = {function['mark']};",
        ]
        for times, action in function["steps"]:
            lines.append(f"    for (int i = 0; i < {times} * yes; i++)")
            lines.append(f"        kept = {expression(action)};")
        endings = [expression(action) for action in function["endings"]] or [
            "kept"
        ]
        if len(endings) == 2:
            lines.append(f"    if (no) return {endings.pop()};")
        lines += [f"    return {endings[0]};", "}"]
        if ("pointer", index) in actions:
            lines.append(f"void *(*volatile to_f{index})(void) = f{index};")
    return "\n".join(
        lines + ["int main(void) { kept = f0(); kept = f1(); return 0; }\n"]
    )


def run_model(program):
    """Each stack that runs, with the action that allocates, or with None."""

    def perform(action, stack):
        kind, number = action
        if kind not in ("call", "pointer"):
            yield stack, action
            return
        stack += (number,)
        yield stack, None
        for times, inner in program[number]["steps"]:
            for _ in range(times):
                yield from perform(inner, stack)
        for inner in program[number]["endings"][:1]:
            yield from perform(inner, stack)

    return [
        event for first in (0, 1) for event in perform(("call", first), ())
    ]


def make_regions(rng, program, events):
    """Only a function that runs is sure to be in the program."""
    named = sorted(
        {index for stack, _ in events for index in stack}
        | {
            index
            for index, function in enumerate(program)
            if not function["inlined"]
        }
    )
    real = [index for index in named if not program[index]["inlined"]]
    regions = {}
    for member in rng.sample(named, min(4, len(named))):
        region = {"functions": member}
        for key, choices in ("within", real), ("exclude", named):
            others = [index for index in choices if index != member]
            if others and rng.random() < 0.3:
                region[key] = rng.choice(others)
        regions[f"r{member}"] = region
    return regions


def answer(engine, region, events):
    """Whether it ran, its bytes, blocks, peak and what is unfreed."""

    def enters(stack):
        member, within = region["functions"], region.get("within")
        return member in stack and (
            within is None or within in stack[: stack.index(member)]
        )

    def is_inside(stack):
        return enters(stack) and region.get("exclude") not in stack

    sizes, held, peak, last = [], 0, 0, 0
    for stack, action in events:
        if not action:
            continue
        # Each block goes to `kept`, where the next action may free it.
        kind, size = action
        held -= last if kind in ("realloc", "replace") else 0
        last = size if is_inside(stack) else 0
        sizes += [size] * is_inside(stack)
        held += last
        peak = max(peak, held)
    counts = enters if engine == "dhat" else is_inside
    has_run = any(counts(stack) for stack, _ in events)
    return has_run, sum(sizes), len(sizes), peak, held


def judge(engine, name, expected, record):
    """Returns "exact", "warned", or what is wrong."""
    region = record["regions"][name]
    events = ["bytes", "blocks"] + ["peak", "unfreed"] * (engine != "dhat")
    found = ("empty" not in region, *map(region["totals"].get, events))
    if found == expected[: len(found)]:
        return "exact"
    doubt = re.search(
        "may be off by up to ([0-9,]+) ",
        " ".join(caveat["text"] for caveat in region.get("caveats", [])),
    )
    if (
        doubt
        and engine == "dhat"
        and found[0] == expected[0]
        and abs(found[2] - expected[2]) <= int(doubt[1].replace(",", ""))
    ):
        return "warned"
    return f"{name}: {found}, and not {expected}"


def check(engine, seed, folder):
    rng = random.Random(seed)
    program = make_program(rng)
    events = run_model(program)
    regions = make_regions(rng, program, events)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "app.c").write_text(source_of(program))
    written = {
        name: {
            "optional": True,
            **{key: f"f{index}" for key, index in region.items()},
        }
        for name, region in regions.items()
    }
    (folder / "p.yaml").write_text(
        json.dumps({"engine": engine, "events": "heap", "regions": written})
    )
    builds = [b for b in BUILDS if engine != "dhat" or "-static" not in b]
    subprocess.run(
        builds[seed % len(builds)].split() + ["-w", "app.c", "-o", "app"],
        cwd=folder,
        check=True,
    )
    run = subprocess.run(
        ["profrun", "-q", "-p", "p.yaml", "-o", "out", "./app"],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    if run.returncode:
        return [run.stderr]
    record = json.loads((folder / "out/run.json").read_text())
    verdicts = [
        judge(engine, name, answer(engine, region, events), record)
        for name, region in regions.items()
    ]
    if set(verdicts) <= {"exact", "warned"}:
        shutil.rmtree(folder)
    return verdicts


def main():
    engine, folder = sys.argv[1], Path(sys.argv[4])
    first, count = int(sys.argv[2]), int(sys.argv[3])
    seeds = range(first, first + count)
    with ThreadPoolExecutor(2) as pool:
        results = list(
            pool.map(lambda n: check(engine, n, folder / f"heap-{n}"), seeds)
        )
    faults = [
        f"seed {seed}: {verdict}"
        for seed, verdicts in zip(seeds, results)
        for verdict in verdicts
        if verdict not in ("exact", "warned")
    ]
    everything = [verdict for verdicts in results for verdict in verdicts]
    print(
        *faults,
        f"{engine}: {count} seeds, {everything.count('exact')} regions exact, "
        f"{everything.count('warned')} rightly warned of, {len(faults)} wrong",
        sep="\n",
    )
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
