"""verdicts.py PROGRAM FIRST COUNT: holds run, diff and merge to one verdict.

PROGRAM is tests/programs/jobs.c. Each seed makes a profile with limits, and
the work of an old and a new run. Work changes by a third or not at all, so the
right verdict follows from those numbers alone. Every verb must give it, from
run folders and from baselines, even if those were made with no limits.
"""

import json
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

EXCEEDED = 122
LIMITS = {
    "Ir": "+10%",
    "Ir/call": "+10%",
    "calls": 2,
    "calls(memcpy)": 2,
}


def exceeds(subject, function, old, new):
    """`old` and `new` are turns and calls; `old` is None for a new region."""
    turns, calls = new
    if subject == "calls" or subject == "calls(memcpy)":
        return calls > 2 and (subject == "calls" or function == "c")
    if old is None:
        return False
    return turns * calls > old[0] * old[1] if subject == "Ir" else (
        turns > old[0]
    )


class Trial:
    def __init__(self, program, seed):
        self.program, self.seed = program, seed
        rng = random.Random(seed)

        def some(items, share):
            return [item for item in items if rng.random() < share]

        def job():
            return rng.choice([1, 2, 4]), rng.choice([1, 2, 2, 4])

        self.functions = some("abc", 0.8) or ["c"]
        self.functions += some("t", 0.2)
        self.cases = rng.choice([[None], [None], ["one", "two"]])
        self.as_group = rng.random() < 0.4
        self.shared = some(LIMITS, 0.25)
        self.own = {f: some(LIMITS, 0.25) for f in self.functions}
        if self.as_group:
            self.own = dict.fromkeys(self.functions, some(LIMITS, 0.4))
        keys = [(case, f) for case in self.cases for f in "abct"]
        self.old = {key: job() for key in keys}
        self.new = {**self.old, **{key: job() for key in some(keys, 0.3)}}
        self.before = self.functions
        if rng.random() < 0.3:
            self.before = some("ab", 0.6) or ["a"]
        self.chosen = some([rng.choice(self.functions)], 0.3)
        self.allows_new = rng.random() < 0.3

    def subjects(self, function):
        return set(self.shared + self.own[function])

    def expected(self):
        has_limits = any(self.subjects(f) for f in self.functions)
        gone = set(self.before) - set(self.functions)
        if gone and has_limits and not self.chosen:
            return EXCEEDED
        for f in self.chosen or self.functions:
            subjects, is_new = self.subjects(f), f not in self.before
            is_relative = bool(subjects & {"Ir", "Ir/call"})
            if f == "t" and subjects:
                return EXCEEDED
            if is_new and is_relative and not self.allows_new:
                return EXCEEDED
            for case in self.cases:
                old = None if is_new else self.old[case, f]
                new = self.new[case, f]
                if any(exceeds(s, f, old, new) for s in subjects):
                    return EXCEEDED
        return 0

    def profile(self, functions, work, has_limits):
        def limits(subjects):
            return {s: LIMITS[s] for s in subjects if has_limits}

        def words(case):
            return ["%s%dx%d" % (f, *work[case, f]) for f in "abct"]

        names = [f"work_{f}" for f in functions]
        regions = {
            name: {"functions": name, "limits": limits(self.own.get(f, []))}
            for f, name in zip(functions, names)
        }
        if self.as_group and has_limits:
            own = limits(self.own[functions[0]])
            regions = {"group": {"each": names, "limits": own}}
        profile = {"regions": regions, "limits": limits(self.shared)}
        profile.update(reproducible=True, command=[self.program])
        # That engine loses the work of work_t's thread.
        profile["engine"] = "callgrind" if "t" in self.functions else "auto"
        if self.cases == [None]:
            profile["command"] += words(None)
        else:
            profile["cases"] = {case: words(case) for case in self.cases}
        return profile

    def statuses(self, folder):
        def profrun(line, must_pass=False):
            done = subprocess.run(
                ["profrun", *line.split()],
                cwd=folder,
                capture_output=True,
                text=True,
            )
            assert not must_pass or done.returncode == 0, done.stderr
            return done.returncode

        for name, arguments in {
            "old": (self.before, self.old, False),
            "new": (self.functions, self.new, False),
            "gate": (self.functions, self.new, True),
        }.items():
            with open(f"{folder}/{name}.yaml", "w") as file:
                json.dump(self.profile(*arguments), file)
        chosen = "".join(f" -r work_{f}" for f in self.chosen)
        gate = "-q -p gate.yaml" + " --allow-new" * self.allows_new
        profrun("-p old.yaml -o old --save-baseline old.json", True)
        profrun(f"-p new.yaml -o new --save-baseline new.json{chosen}", True)
        sources = ["new"]
        if self.cases != [None]:
            sources.append("s1 s2")
            for i in 1, 2:
                profrun(f"-p new.yaml -o s{i} --shard {i}/2{chosen}", True)
        lines = [f"{gate} -o gated --baseline old.json{chosen}"]
        for old in "./old", "old.json":
            for new in "new", "new.json", "gated":
                lines.append(f"diff {gate} {old} {new}")
            for source in sources:
                lines.append(f"merge {gate} -o all --baseline {old} {source}")
            lines.append(f"diff {gate} {old} all")
        return {line: profrun(line) for line in lines}

    def faults(self):
        with tempfile.TemporaryDirectory() as folder:
            return [
                f"seed {self.seed}: `profrun {line}` gave {status}, "
                f"not {self.expected()}"
                for line, status in self.statuses(folder).items()
                if status != self.expected()
            ]


def main():
    program, first, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    trials = [Trial(program, seed) for seed in range(first, first + count)]
    with ThreadPoolExecutor(2) as pool:
        faults = sum(pool.map(Trial.faults, trials), [])
    failing = sum(trial.expected() == EXCEEDED for trial in trials)
    print(*faults, sep="\n", end="\n" * bool(faults))
    print(f"{count - failing} must pass and {failing} must fail")
    sys.exit(bool(faults))


main()
