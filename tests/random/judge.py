"""Compares one run of profrun with the oracle's answer.

A warning must be true, and excuses nothing.
"""

import re

from model import LOADER_ALLOWANCE
from profiles import spans_threads
from programs import IS_EMULATED

# Words of a warning, and the fact that makes it true.
REGION_WARNINGS = [
    ("while the window was open", "windows interleave"),
    ("still open when the program ended", "open at the end"),
    ("kept or skipped together", "overlap"),
    ("its calls interleave", "overlap"),
    ("was already open when", "already open"),
    ("starts threads", "starts threads"),
]
# Ticks also restart system calls in profrun's run, unseen by the oracle.
TICKS_ALLOWANCE = 50


class Judgement:
    def __init__(self, program, models, engine):
        self.program = program
        self.models = models
        self.engine = engine
        self.faults = []
        self.bounded = set()
        self.functions = 0

    def take_warning(self, warning):
        named = re.match(r"region '(\w+)'", warning)
        is_true = (self.is_true_of_region(named[1], warning) if named
                   else self.is_true_of_run(warning))
        if not is_true:
            self.faults.append(f"a false warning: {warning}")

    def is_true_of_region(self, name, warning):
        if self.engine == "callgrind":
            if "only an upper bound" in warning:
                self.bounded.add(name)
                return True
            # These are about its functions, and promise an exact total.
            if "shared out among" in warning or "without names" in warning:
                return True
        if "without names" in warning:
            return IS_EMULATED  # its libc has no debug symbols
        # A call that yields may be waiting for whichever thread then runs.
        if "cannot tell whether that work was done for" in warning:
            return self.program.has("free threads")
        if "may start threads" in warning:
            return self.program.has("threads")
        return any(words in warning and fact in self.models[name].facts
                   for words, fact in REGION_WARNINGS)

    def is_true_of_run(self, warning):
        return self.engine == "callgrind" and (
            "are cold when" in warning or "system calls made" in warning)

    def allowance(self, model):
        allowance = sum(call.allowance for call in model.kept())
        if self.program.has("ticks"):
            allowance += TICKS_ALLOWANCE
        # A thread that has passed the turn on runs a little further.
        if self.program.has("threads") and spans_threads(model.region):
            allowance += model.allowances["switch"] * len(model.kept())
        if self.program.has("plugin") and spans_threads(model.region):
            allowance += LOADER_ALLOWANCE
        return allowance

    def compare_totals(self, name, measured):
        model = self.models[name]
        cost = sum(call.cost for call in model.kept())
        calls = sum(call.calls for call in model.kept())
        if "lines" in model.region:
            calls = None
        if model.region.keys() == {"optional"}:
            calls = int(cost > 0)
        error = measured["totals"].get("Ir", 0) - cost
        allowance = self.allowance(model)
        if name in self.bounded:
            is_right = error >= -allowance
        else:
            is_right = abs(error) <= allowance and measured["calls"] == calls
        if not is_right:
            self.faults.append(
                f"{name} {model.region}: {measured['calls']} calls and "
                f"{cost + error}, but the oracle has {calls} and {cost} "
                f"(give or take {allowance})")

    def compare_functions(self, name, measured):
        """The generated functions' own costs and calls, to the digit."""
        rows = {row["name"]: (row["self"]["Ir"], row["calls"])
                for row in measured.get("functions", [])}
        kept = self.models[name].kept()
        for function in self.program.all_functions:
            expected = (sum(call.own_costs[function] for call in kept),
                        sum(call.own_calls[function] for call in kept))
            self.functions += expected != (0, 0)
            if rows.get(function, (0, 0)) != expected:
                self.faults.append(
                    f"{name} {self.models[name].region}: {function} has the "
                    f"cost and calls {rows.get(function)}, but the oracle "
                    f"has {expected}")

    def take(self, record, report):
        for warning in record["warnings"]:
            self.take_warning(warning)
        for name in self.models:
            # Regions with the same caveat share one warning.
            for caveat in record["regions"][name].get("caveats", []):
                self.take_warning(caveat["text"])
            self.compare_totals(name, record["regions"][name])
            # callgrind shares some functions out by proportion.
            if self.engine == "profgrind":
                self.compare_functions(name, report["regions"].get(name, {}))
