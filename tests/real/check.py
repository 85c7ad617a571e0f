#!/usr/bin/env python3
"""check.py FOLDER [PROGRAM...]: holds profrun to callgrind on real programs.

For each program, one run of the profrun on PATH measures its costliest
functions. Each total must be that of a run of callgrind that toggles on just
that function. Then twenty runs on busy cores must give one figure.
"""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import build_programs

FUNCTIONS_EACH = 27
BUSY_RUNS = 20
VALGRIND = Path(shutil.which("valgrind"))
if VALGRIND.with_suffix(".bin").exists():  # behind Debian's script
    VALGRIND = VALGRIND.with_suffix(".bin")
BUILD = Path(shutil.which("profrun")).parent
# Counts depend on the size of the environment, so both sides get this one.
ENVIRONMENT = {"PATH": os.environ["PATH"], "PYTHONHASHSEED": "0",
               "PERL_HASH_SEED": "0",
               "LD_PRELOAD": str(BUILD / "libprofrun-random.so")}
# Rust's start-up calls this. It reads /proc/self/maps, which lists valgrind's
# tool and its files, so it really does other work under each tool.
READS_MAPS = "pthread_getattr_np"


def run(command):
    done = subprocess.run(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL,
                          capture_output=True)
    if done.returncode != 0:
        sys.exit(f"{command} failed: {done.stderr.decode()}")
    return done.stdout


def callgrind(command, output, *options):
    run([VALGRIND, "-q", "--tool=callgrind", "--demangle=no",
         f"--callgrind-out-file={output}", *options, *command])
    lines = Path(output).read_text().splitlines()
    os.remove(output)
    return lines


def toggled(command, symbols, output):
    lines = callgrind(command, output,
                      *(f"--toggle-collect={symbol}" for symbol in symbols))
    return int(lines[-1].split()[1])


def costliest_functions(command):
    """Each symbol with its object. A toggle goes by name, so it is unique."""
    costs, entries = Counter(), defaultdict(set)
    lines = iter(callgrind(command, "all.out", "--compress-strings=no",
                           "--compress-pos=no", "--dump-instr=yes",
                           "--separate-recs=1"))
    keys, symbols = {}, set()
    for line in lines:
        key, _, value = line.partition("=")
        keys[key] = value
        if key == "fn":
            symbols.add(value)
        if key == "calls":
            place = keys.pop("cob", None) or keys["ob"]
            entries[keys["cfn"]].add((place, value.split()[1]))
            costs[keys["cfn"]] += int(next(lines).split()[2])
    # profrun takes a function's clones for the function.
    cloned = {symbol.split(".")[0] for symbol in symbols if "." in symbol}
    chosen = {}
    for symbol, _ in costs.most_common():
        (place, _), *others = entries[symbol]
        is_named = not symbol.startswith(("0x", "(")) and place != "???"
        if is_named and not others and symbol not in cloned and not (
                ".cold" in symbol or "/ld-linux" in place
                or "libc_start" in symbol):
            chosen[symbol] = place
    return dict(list(chosen.items())[:FUNCTIONS_EACH])


def measured(command, functions):
    regions = {f"r{i}": {"functions": symbol, "object": place,
                         "inlined": False}
               for i, (symbol, place) in enumerate(functions.items())}
    Path("profile.json").write_text(json.dumps({"regions": regions}))
    run(["profrun", "-q", "--engine", "profgrind", "-p", "profile.json",
         "-o", "out", *command])
    record = json.loads(Path("out/run.json").read_text())
    return [record["regions"][name]["totals"]["Ir"] for name in regions]


def cost_of_reading_maps(region):
    report = run(["profrun", "report", "--format", "json", "out"])
    return sum(row["inclusive"]["Ir"]
               for row in json.loads(report)["regions"][region]["functions"]
               if row["name"].startswith(READS_MAPS))


def compare(name, command):
    functions = costliest_functions(command)

    def judge(index, symbol, total):
        raw = toggled(command, [symbol], f"raw.{index}")
        if raw == total:
            return "equal"
        print(f"{name}: {symbol} has {total}, and a raw toggle has {raw}")
        rest = total - cost_of_reading_maps(f"r{index}")
        if rest != total and rest == toggled(
                command, [symbol, f"{READS_MAPS}*"], f"raw.{index}"):
            return "equal but for reading /proc/self/maps"
        return "differ"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = Counter(pool.map(judge, range(len(functions)), functions,
                                   measured(command, functions)))
    print(f"{name}: {dict(results)}", flush=True)
    return results


def figures_on_busy_cores(command):
    functions = dict(list(costliest_functions(command).items())[5:10])
    burners = [subprocess.Popen(["sh", "-c", "while :; do :; done"])
               for _ in range(os.cpu_count())]
    try:
        return {tuple(measured(command, functions)) for _ in range(BUSY_RUNS)}
    finally:
        for burner in burners:
            burner.kill()


def main(folder, names):
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    programs = build_programs()
    results = sum((compare(name, programs[name])
                   for name in names or programs), Counter())
    print(f"all: {dict(results)}")
    if names:
        return results["differ"] > 0
    figures = figures_on_busy_cores(programs["nlohmann-json"])
    print(f"{BUSY_RUNS} runs on busy cores give {len(figures)} figure(s)")
    return results["differ"] > 0 or results["equal"] < 200 or len(figures) > 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
