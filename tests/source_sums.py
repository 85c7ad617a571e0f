#!/usr/bin/env python3
"""source_sums.py PROGRAM [ARG...]: the independent answer for inlined code.

Runs the program under plain callgrind with --dump-instr, and asks
llvm-symbolizer whose code each address is. Prints JSON with, for each source
function and each FILE:LINE, its `self` cost, and its `total`: the cost of all
the instructions that have it among their frames, and of the calls from those.
That is right unless such a call leads back to it.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

# Debian's script would change the environment, and so move the stack.
VALGRIND = shutil.which("valgrind.bin", path=Path(
    shutil.which("valgrind")).parent) or "valgrind"


def read_costs(path, program):
    """Each address's own cost, and that of its calls by callee."""
    own, calls = Counter(), defaultdict(Counter)
    is_ours, callee, is_call = False, None, False
    for line in path.read_text(errors="replace").splitlines():
        key, _, value = line.partition("=")
        if key == "ob":
            is_ours = value == program
        elif key == "cfn":
            callee = value.split("'")[0]
        elif key == "calls":
            is_call = True
        elif line.startswith("0x"):
            address, _, cost = line.split()
            if is_ours and not is_call:
                own[address] += int(cost)
            elif is_ours and ".cold" not in callee:  # that is a mere jump
                calls[address][callee] += int(cost)
            is_call = False
    return own, calls


def frames_of(program, addresses):
    """For each address: symbols, and places, from the innermost outwards."""
    answers = subprocess.run(
        ["llvm-symbolizer", "-i", "--no-demangle", "-e", program], check=True,
        input="\n".join(addresses), text=True, capture_output=True).stdout
    for address, answer in zip(addresses, answers.strip().split("\n\n")):
        lines = answer.splitlines()
        yield address, lines[0::2], [
            os.path.basename(place).rpartition(":")[0]
            for place in lines[1::2]]


def plain(symbol):
    """Without a clone's suffix. Rust's symbols have dots of their own."""
    for suffix in (".cold", ".part.", ".isra.", ".constprop.", ".lto_priv.",
                   ".llvm."):
        symbol = symbol.split(suffix)[0]
    return symbol


def main(program, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out"
        subprocess.run(
            [VALGRIND, "-q", "--tool=callgrind", "--dump-instr=yes",
             "--demangle=no", "--compress-pos=no", "--compress-strings=no",
             f"--callgrind-out-file={out}", program, *arguments],
            check=True, stdout=subprocess.DEVNULL)
        own, calls = read_costs(out, os.path.realpath(program))
    sums = defaultdict(lambda: {"self": 0, "total": 0, "inlined": False})
    for address, symbols, places in frames_of(program, [*{*own, *calls}]):
        symbols = [plain(symbol) for symbol in symbols]
        sums[symbols[0]]["self"] += own[address]
        sums[places[0]]["self"] += own[address]
        for symbol in symbols[:-1]:
            sums[symbol]["inlined"] = True
        for name in {*symbols, *places}:
            sums[name]["total"] += own[address] + sum(
                cost for callee, cost in calls[address].items()
                if plain(callee) != name)
    json.dump(sums, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
