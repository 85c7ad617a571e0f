#!/usr/bin/env python3
"""check.py ENGINE FIRST COUNT FOLDER: tries profrun on random programs.

Each seed makes a program and a profile. The program runs under the oracle,
and then under the profrun and the valgrind on PATH. Every total and call count
must be the oracle's. A seed that fails is kept in FOLDER, where its ./again
runs profrun once more.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from judge import Judgement
from model import model_of, names_in, read_logs
from profiles import make_profile, spans_threads
from programs import CC, HERE, IS_AARCH64, Program

ARCH = "arm64" if IS_AARCH64 else "amd64"
VALGRIND = Path(shutil.which("valgrind"))
if VALGRIND.with_suffix(".bin").exists():  # behind Debian's script
    VALGRIND = VALGRIND.with_suffix(".bin")
DEADLINE = 300
# What profrun-engines(7) says that callgrind cannot measure exactly.
BEYOND_CALLGRIND = {"an end recursed", "recursed under within", "already open",
                    "called by a handler", "gone at the start",
                    "began in a handler", "numbered calls overlap"}


def build_tools(folder):
    """The oracle, among valgrind's own tools; and the programs' runtime."""
    prefix = VALGRIND.resolve().parent.parent
    core = f"valgrind/libcoregrind-{ARCH}-linux.a"
    libraries = next(path.parent for place in ("lib", "lib/*")
                     for path in prefix.glob(f"{place}/{core}"))
    for tool in (prefix / "libexec/valgrind").iterdir():
        (folder / tool.name).symlink_to(tool)
    subprocess.run(
        [CC, "-O2", "-fno-stack-protector", "-fno-builtin", "-fno-pie",
         f"-DVGA_{ARCH}", "-DVGO_linux", f"-DVGP_{ARCH}_linux",
         f"-I{prefix}/include/valgrind", HERE / "oracle.c", "-static",
         "-no-pie", "-nostdlib", "-u", "_start", "-Wl,--build-id=none",
         "-Wl,-Ttext-segment=0x58000000", f"-L{libraries}",
         f"-lcoregrind-{ARCH}-linux", f"-lvex-{ARCH}-linux", "-lgcc",
         f"-lgcc-sup-{ARCH}-linux", "-o", folder / f"oracle-{ARCH}-linux"],
        check=True)
    for name, source, *flags in [("runtime.o", "runtime.c"),
                                 ("fibers.o", "fibers.c"),
                                 ("by-hand.o", "fibers.c", "-DBY_HAND")]:
        subprocess.run([CC, "-O2", "-D_GNU_SOURCE", *flags, "-c",
                        HERE / source, "-o", folder / name], check=True)
    share = HERE / "../../share"
    subprocess.run([CC, "-O2", "-D_GNU_SOURCE", "-fPIC", "-r", f"-I{share}",
                    "-idirafter", prefix / "include",
                    *share.glob("markers/*.c"), "-o", folder / "markers.o"],
                   check=True)


def run(command, folder, **variables):
    return subprocess.run(
        command, cwd=folder, env={**os.environ, **variables}, text=True,
        capture_output=True, timeout=DEADLINE, stdin=subprocess.DEVNULL)


def models_for(profile, program, events, engine):
    """Takes the regions that are beyond the engine out of the profile."""
    while True:
        models = {name: model_of(region, profile, program, events, engine)
                  for name, region in profile["regions"].items()}
        beyond = [name for name, model in models.items()
                  if engine == "callgrind" and model.facts & BEYOND_CALLGRIND]
        if not beyond:
            return models
        del profile["regions"][beyond[0]]


def keep_to_own_threads(profile, program, models):
    """The model gives each thread its own work. `threads: auto` must agree,
    unless a region starts threads, or they pass a turn to one another."""
    takes_turns = program.has("threads") and not program.has("free threads")
    for name, region in profile["regions"].items():
        if (region.keys() != {"optional"} and not spans_threads(region) and (
                takes_turns or "starts threads" in models[name].facts)):
            region["threads"] = "own"


def try_seed(engine, seed, tools, folder):
    """Returns the faults, and what was tried."""
    random = Random(seed)
    program = Program(random, engine)
    program.build(folder, tools)
    oracle = run([VALGRIND, "-q", "--tool=oracle", "--log-file=oracle.%p",
                  "--read-inline-info=yes",
                  *["--sim-hints=fallback-llsc"] * IS_AARCH64, "./program"],
                 folder, VALGRIND_LIB=str(tools))
    oracle.check_returncode()
    events = read_logs(folder)
    profile = make_profile(random, program, names_in(events), engine)
    models = models_for(profile, program, events, engine)
    if not models:
        return [], Counter()
    if engine == "profgrind":
        keep_to_own_threads(profile, program, models)
    (folder / "profile.json").write_text(json.dumps(profile, indent=2))
    command = ["profrun", "-q", "--engine", engine, "-p", "profile.json",
               "-o", "out", "./program"]
    (folder / "again").write_text(f"#!/bin/sh\n{shlex.join(command)}\n")
    (folder / "again").chmod(0o755)
    measured = run(command, folder, VALGRIND_LIB=str(tools))
    if measured.returncode != 0:
        return [f"status {measured.returncode}: {measured.stderr}"], Counter()
    if measured.stdout != oracle.stdout:
        return ["the program's output changed"], Counter()
    record = json.loads((folder / "out/run.json").read_text())
    report = run(["profrun", "report", "--format", "json", "out"], folder)
    report.check_returncode()
    judgement = Judgement(program, models, engine)
    judgement.take(record, json.loads(report.stdout))
    return judgement.faults, Counter(
        regions=len(models), functions=judgement.functions,
        bounds=len(judgement.bounded),
        switches=record["instrumentation"]["switches"])


def check_seed(engine, tools, kept, seed):
    folder = Path(tempfile.mkdtemp(prefix=f"seed-{seed}.", dir=kept))
    try:
        faults, tried = try_seed(engine, seed, tools, folder)
    except subprocess.SubprocessError as error:
        faults, tried = [f"{error} {error.stderr}"], Counter()
    if faults:
        print(f"seed {seed} failed, and is kept in {folder}", *faults,
              sep="\n  ", flush=True)
    else:
        shutil.rmtree(folder)
    return tried + Counter(failures=int(bool(faults)))


def main(engine, first, count, kept):
    kept.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as tools:
        build_tools(Path(tools))
        with ProcessPoolExecutor() as pool:
            check = partial(check_seed, engine, Path(tools), kept)
            tried = sum(pool.map(check, range(first, first + count)),
                        Counter())
    print(f"{engine}: {count} seeds, {tried['failures']} failed; "
          f"{tried['regions']} regions, {tried['bounds']} of them upper "
          f"bounds; {tried['functions']} functions; "
          f"{tried['switches']} switches")
    return tried["failures"] > 0 or tried["regions"] == 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]),
                  Path(sys.argv[4]).resolve()))
