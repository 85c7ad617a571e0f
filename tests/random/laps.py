"""laps.py FIRST COUNT: holds the figures of random benchmarks to callgrind's.

Each seed is a program of Google Benchmarks, whose first iterations do work
that no later one does. Plain callgrind runs each with 24 iterations and with
48, and the difference gives the steady one.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BENCHMARKS, ITERATIONS = 12, 24
# What is left of the library's start, where the loop cannot be followed.
MARGIN = 40
HEAD = """#include <benchmark/benchmark.h>
#include <cstdlib>
using benchmark::DoNotOptimize;
__attribute__((noinline)) long spin(long n) {
    for (long i = 0; i < n; i++) DoNotOptimize(i);
    return n;
}
static void fix(benchmark::internal::Benchmark *b) {
    if (getenv("ITERATIONS")) b->Iterations(atoi(getenv("ITERATIONS")));
}
"""
LOOPS = ["for (auto _ : state)", "while (state.KeepRunning())"]


def statement(dice, depth, locals_):
    size, number = dice.choice([1, 2, 3, 4, 7, 100]), len(locals_)
    locals_.append("")
    kind = dice.randrange(7 if depth < 2 else 5)
    if kind == 0:
        return f"DoNotOptimize(spin({size * 10}));"
    if kind == 1:
        return f"static long s{number} = spin(50000); spin(s{number} % 7);"
    if kind == 2:
        locals_[number] = f"long l{number} = 0;"
        return f"if (!l{number}) l{number} = spin(50000); spin({size});"
    if kind == 3:
        locals_[number] = f"bool f{number} = true;"
        return (f"if (f{number}) {{ f{number} = false; "
                "for (long i = 0; i < 9000; i++) DoNotOptimize(i); }")
    if kind == 4:
        return "DoNotOptimize(n);"
    inner = body(dice, depth + 1, locals_)
    if kind == 5:
        bound = dice.choice([str(size), f"n * {size}"])
        return (f"for (long i{number} = 0; i{number} < {bound}; i{number}++) "
                f"{{ {inner} }}")
    return (f"if (n {dice.choice(['==', '!='])} 1) {{ {inner} }} "
            f"else spin({size});")


def body(dice, depth, locals_):
    return " ".join(statement(dice, depth, locals_)
                    for _ in range(dice.randint(1, 3)))


def program(dice):
    text = HEAD
    for number in range(BENCHMARKS):
        locals_ = []
        inner = body(dice, 0, locals_)
        text += (f"void B{number}(benchmark::State &state) {{\n"
                 f"    long n = state.range(0); {' '.join(locals_)}\n"
                 f"    {dice.choice(LOOPS)} {{ {inner} DoNotOptimize(n); }}\n"
                 "}\n"
                 f"BENCHMARK(B{number})->Arg(1)->Apply(fix);\n")
    return text + "BENCHMARK_MAIN();\n"


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, **options)


def totals(iterations):
    """Of each benchmark's function, with all that it calls."""
    names = [f"B{number}(benchmark::State&)" for number in range(BENCHMARKS)]
    out = f"out{iterations}"
    run("valgrind", "--tool=callgrind", f"--callgrind-out-file={out}",
        "--zero-before=benchmark::State::StartKeepRunning()",
        "--dump-before=benchmark::State::FinishKeepRunning()", "./suite",
        env=os.environ | {"ITERATIONS": str(iterations), "LD_BIND_NOW": "1"})
    return [int(re.search(r"(?m)^summary: (\d+)",
                          Path(f"{out}.{i + 1}").read_text())[1])
            for i in range(len(names))]


def faults_of(seed):
    dice = random.Random(seed)
    Path("suite.cpp").write_text(program(dice))
    compiler = [dice.choice(["g++", "clang++"]),
                dice.choice(["-O0", "-O1", "-O2", "-O3", "-Os"])]
    run(*compiler, "-w", "suite.cpp", "-lbenchmark", "-pthread", "-o", "suite")
    run("profrun", "--harness", "auto", "-o", "run", "./suite")
    regions = json.loads(Path("run/run.json").read_text())["regions"]
    for number, (few, many) in enumerate(zip(totals(ITERATIONS),
                                             totals(2 * ITERATIONS))):
        expected = round((many - few) / ITERATIONS)
        actual = regions[f"B{number}/1"]["totals"]["Ir"]
        if abs(actual - expected) > MARGIN:
            yield (f"seed {seed}, {' '.join(compiler)}: B{number} has "
                   f"{actual}, and its steady iteration {expected}")


def main(first, count):
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for seed in range(first, first + count):
            faults += faults_of(seed)
    print("\n".join(faults + [f"{count * BENCHMARKS} benchmarks, "
                              f"{len(faults)} wrong"]))
    return bool(faults)


sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
