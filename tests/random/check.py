#!/usr/bin/env python3
"""check.py FIRST COUNT FOLDER: tries profrun on that many random programs.

Each seed makes a program and a profile. The program runs under the oracle,
and then under the profrun and the valgrind on PATH. Every total and call count
must be the oracle's, or come with a warning that is true. A seed that fails is
kept in FOLDER, where its ./again runs profrun once more.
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
from model import names_in, read_logs
from profiles import make_profile
from programs import HERE, Program

BUILD = Path(shutil.which("profrun")).parent
VALGRIND = Path(shutil.which("valgrind"))
if VALGRIND.with_suffix(".bin").exists():  # behind Debian's script
    VALGRIND = VALGRIND.with_suffix(".bin")
DEADLINE = 300


def build_tools(folder):
    """The oracle, among valgrind's own tools; and the programs' runtime."""
    prefix = VALGRIND.resolve().parent.parent
    core = "valgrind/libcoregrind-amd64-linux.a"
    libraries = next(path.parent for place in ("lib", "lib/*")
                     for path in prefix.glob(f"{place}/{core}"))
    for tool in (prefix / "libexec/valgrind").iterdir():
        (folder / tool.name).symlink_to(tool)
    subprocess.run(
        ["gcc", "-O2", "-fno-stack-protector", "-fno-builtin", "-fno-pie",
         "-DVGA_amd64", "-DVGO_linux", "-DVGP_amd64_linux",
         f"-I{prefix}/include/valgrind", HERE / "oracle.c", "-static",
         "-no-pie", "-nostdlib", "-u", "_start", "-Wl,--build-id=none",
         "-Wl,-Ttext-segment=0x58000000", f"-L{libraries}",
         "-lcoregrind-amd64-linux", "-lvex-amd64-linux", "-lgcc",
         "-lgcc-sup-amd64-linux", "-o", folder / "oracle-amd64-linux"],
        check=True)
    subprocess.run(["gcc", "-O2", "-D_GNU_SOURCE", "-c", HERE / "runtime.c",
                    "-o", folder / "runtime.o"], check=True)


def run(command, folder, **variables):
    return subprocess.run(
        command, cwd=folder, env={**os.environ, **variables}, text=True,
        capture_output=True, timeout=DEADLINE, stdin=subprocess.DEVNULL)


def try_seed(seed, tools, folder):
    """Returns the faults, and what was tried."""
    random = Random(seed)
    program = Program(random)
    program.build(folder, tools / "runtime.o", BUILD)
    oracle = run([VALGRIND, "-q", "--tool=oracle", "--log-file=oracle.%p",
                  "--read-inline-info=yes", "./program"],
                 folder, VALGRIND_LIB=str(tools))
    oracle.check_returncode()
    events = read_logs(folder)
    profile = make_profile(random, program, names_in(events))
    (folder / "profile.json").write_text(json.dumps(profile, indent=2))
    command = ["profrun", "-q", "-p", "profile.json", "-o", "out", "./program"]
    (folder / "again").write_text(f"#!/bin/sh\n{shlex.join(command)}\n")
    (folder / "again").chmod(0o755)
    measured = run(command, folder, VALGRIND_LIB=str(tools))

    judgement = Judgement(program, profile, events)
    if measured.returncode == 125 and judgement.may_refuse(measured.stderr):
        return [], Counter(refusals=1)
    if measured.returncode != 0:
        return [f"status {measured.returncode}: {measured.stderr}"], Counter()
    if measured.stdout != oracle.stdout:
        return ["the program's output changed"], Counter()
    record = json.loads((folder / "out/run.json").read_text())
    judgement.take_record(record)
    return judgement.faults, Counter(
        regions=len(profile["regions"]), compared=judgement.compared,
        switches=record["instrumentation"]["switches"])


def check_seed(tools, kept, seed):
    folder = Path(tempfile.mkdtemp(prefix=f"seed-{seed}.", dir=kept))
    try:
        faults, tried = try_seed(seed, tools, folder)
    except subprocess.SubprocessError as error:
        faults, tried = [f"{error} {error.stderr}"], Counter()
    if faults:
        print(f"seed {seed} failed, and is kept in {folder}", *faults,
              sep="\n  ", flush=True)
    else:
        shutil.rmtree(folder)
    return tried + Counter(failures=int(bool(faults)))


def main(first, count, kept):
    kept.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as tools:
        build_tools(Path(tools))
        with ProcessPoolExecutor() as pool:
            tried = sum(pool.map(partial(check_seed, Path(tools), kept),
                                 range(first, first + count)), Counter())
    print(f"{count} seeds, {tried['failures']} failed; {tried['compared']} "
          f"of {tried['regions']} regions compared, and the others rightly "
          f"warned of; {tried['switches']} switches")
    return tried["failures"] > 0 or tried["compared"] == 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]),
                  Path(sys.argv[3]).resolve()))
