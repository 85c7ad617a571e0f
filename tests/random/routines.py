#!/usr/bin/env python3
"""routines.py FIRST COUNT: holds the work of libc's routines to a model.

Each seed makes a program that calls routines on random strings. Their calls
and bytes must be the model's, wherever the strings lie, and the change from
one place to another must be set aside whole.
"""

import json
import subprocess
import sys
from collections import Counter
from random import Random

CALLS = 150
LONGEST = 5000


def up_to(text, stops):
    """How many bytes, with the first for which `stops` is true."""
    return next((i + 1 for i, byte in enumerate(text) if stops(i, byte)),
                len(text))


def compared(a, b, count=None):
    return up_to((a + "\0")[:count],
                 lambda i, byte: byte != (b + "\0")[i] or byte == "\0")


def searched(text, wanted):
    count = len(wanted)
    for start in range(len(text) + 1):
        rest = text[start:start + len(wanted)] + "\0"
        same = up_to(wanted + "\1", lambda i, byte: byte != rest[i])
        count += same
        if same > len(wanted) or start + same > len(text):
            return count


def draw_call(random, a, b):
    """Returns its name, its arguments and its bytes."""
    letter = random.choice("abzZ")
    count = random.randint(0, min(len(a), len(b)))
    found = up_to(a + "\0", lambda _, byte: byte == letter)
    return random.choice([
        ("strlen", "a", len(a) + 1),
        ("strnlen", f"a, {count + 3}", min(len(a) + 1, count + 3)),
        ("strchr", f"a, '{letter}'", found),
        ("strrchr", f"a, '{letter}'", len(a) + 1),
        ("memchr", f"a, '{letter}', {count}", min(found, count)),
        ("memrchr", f"a, '{letter}', {count}",
         up_to(a[:count][::-1], lambda _, byte: byte == letter)),
        ("strcmp", "a, b", compared(a, b)),
        ("strncmp", f"a, b, {count}", compared(a, b, count)),
        ("strcasecmp", "a, b", compared(a.lower(), b.lower())),
        ("memcmp", f"a, b, {count}", compared(a, b, count)),
        ("strcpy", "room, a", len(a) + 1),
        ("strncpy", f"room, a, {count}", count),
        ("memcpy", f"room, a, {count}", count),
        ("memset", f"room, 0, {count}", count),
        ("strspn", 'a, "ab"',
         3 + up_to(a + "\0", lambda _, byte: byte not in "ab")),
        ("strcspn", 'a, "zZ"',
         3 + up_to(a + "\0", lambda _, byte: byte in "zZ")),
        ("strstr", 'a, "abz"', searched(a, "abz")),
        ("malloc", f"{count}", count),
        ("calloc", f"{count}, 3", 3 * count)])


def make_program(random):
    calls, work, steps = Counter(), Counter(), []
    for _ in range(CALLS):
        length = random.randint(0, random.choice([9, 70, LONGEST]))
        a = "".join(random.choices("abzZ", [90, 90, 1, 1], k=length))
        b = a[:random.randint(0, length)] + random.choice(["", "Z", "z", a])
        name, arguments, examined = draw_call(random, a, b[:LONGEST])
        calls[name] += 1
        work[name] += examined
        steps.append(f'place(a, "{a}"); place(b, "{b[:LONGEST]}"); '
                     f"kept = (long){name}({arguments});")
    source = f"""#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
char memory[3][{2 * LONGEST + 100}];
volatile long kept;
void place(volatile char *to, char *from) {{ while ((*to++ = *from++)); }}
void work(char *a, char *b, char *room) {{ {" ".join(steps)} }}
int main(int count, char **words) {{
    int shift = atoi(words[1]);
    kept = (long)malloc(shift);
    work(memory[0] + shift, memory[1] + 2 * shift % 4096, memory[2] + shift);
}}
"""
    return source, {name: [calls[name], work[name]] for name in calls}


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def check(seed):
    random = Random(seed)
    source, expected = make_program(random)
    with open("app.c", "w") as file:
        file.write(source)
    run("gcc", "-g", "-fno-builtin", "app.c", "-o", "app",
        *["-static"] * (seed % 3 == 0))
    with open("p.yaml", "w") as file:
        file.write(f"regions: [work]\nreproducible: {seed % 2 == 0}\n")
    for side in "old", "new":
        run("profrun", "-q", "-p", "p.yaml", "-o", side, "./app",
            str(random.randint(0, 4095)))
        with open(f"{side}/run.json") as file:
            routines = json.load(file)["regions"]["work"]["routines"]
        found = {name: figures[:2] for name, figures in routines.items()
                 if name != "lazy binding"}
        assert found == expected, (seed, found, expected)
    change = json.loads(run("profrun", "diff", "--format", "json", "old",
                            "new"))["regions"]["work"]
    assert change["set_aside"] == change["total"]["delta"] != 0, (seed, change)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        check(seed)
    print(f"{count} seeds: the routines' work is exact")
