"""Compares one run of profrun with the oracle's answer."""

import re

from model import ALLOWANCES, LOADER_ALLOWANCE, model_of
from profiles import spans_threads

# Words of a warning; the fact that makes it true; and whether it says that
# the region's figures may be wrong.
REGION_WARNINGS = [
    ("while the window was open", "windows interleave", False),
    ("still open when the program ended", "open at the end", False),
    ("was entered while it was already running", "an end recursed", True),
    ("called under `within` while", "recursed under within", True),
    ("a signal handler made one of its calls", "called by a handler", True),
    ("kept or skipped together", "overlap", True),
    ("that are not the region's", "overlap", True),
    ("its calls interleave", "overlap", False),
    ("was already open when", "already open", True),
    ("had left the stack by a tail call", "gone at the start", True),
    ("starts threads", "starts threads", False),
]
# With an interrupted system call, a tick runs its instruction again.
TICKS_ALLOWANCE = 50


class Judgement:
    def __init__(self, program, profile, events):
        self.program = program
        self.profile = profile
        self.models = {name: model_of(region, profile, program, events)
                       for name, region in profile["regions"].items()}
        self.faults = []
        self.excused = set()
        self.bounded = set()
        self.were_open = set()
        self.compared = 0

    def may_refuse(self, message):
        return re.search("(while|inside) a signal handler", message) and any(
            "began in a handler" in model.facts
            for model in self.models.values())

    def take_warning(self, warning):
        named = re.match(r"region '(\w+)'", warning)
        is_true = (self.is_true_of_region(named[1], warning) if named
                   else self.is_true_of_run(warning))
        if not is_true:
            self.faults.append(f"a false warning: {warning}")

    def is_true_of_region(self, name, warning):
        facts = self.models[name].facts
        if "only an upper bound" in warning:
            self.bounded.add(name)
            return True
        # These two are about its functions, and promise an exact total.
        if "shared out among" in warning or "without names" in warning:
            return True
        if "may start threads" in warning:
            return self.program.has("threads")
        for words, fact, excuses in REGION_WARNINGS:
            if words in warning:
                if excuses:
                    self.excused.add(name)
                # Once the figures are off, so is the model's idea of the run.
                return fact in facts or name in self.were_open or (
                    "an end recursed" in facts and not excuses)
        return False

    def is_true_of_run(self, warning):
        if "interrupted the replay" in warning:
            self.excused.update(self.models)
            return self.program.has(
                "threads" if "another thread" in warning else "ticks")
        if "plugin.so was reached while a signal handler ran" in warning:
            self.excused.update(self.models)
            return self.program.has("signals") or self.program.has("ticks")
        return "are cold when" in warning or "system calls made" in warning

    def allowance(self, model):
        allowance = sum(call.allowance for call in model.kept())
        if self.program.has("ticks"):
            allowance += TICKS_ALLOWANCE
        # A thread that has passed the turn on runs a little further.
        if self.program.has("threads") and spans_threads(model.region):
            allowance += ALLOWANCES["switch"] * len(model.kept())
        if self.program.has("plugin") and spans_threads(model.region):
            allowance += LOADER_ALLOWANCE
        return allowance

    def compare(self, name, measured):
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
            is_right = error >= -allowance or "skip" in model.region or (
                "count" in model.region)
        else:
            is_right = abs(error) <= allowance and measured["calls"] == calls
            self.compared += 1
        if not is_right:
            self.faults.append(
                f"{name} {model.region}: {measured['calls']} calls and "
                f"{cost + error}, but the oracle has {calls} and {cost} "
                f"(give or take {allowance})")

    def take_record(self, record):
        self.were_open = {
            name for name, model in self.models.items()
            if "already open" in model.facts and any(
                re.match(f"region '{name}'.*was already open when", warning)
                for warning in record["warnings"])}
        for warning in record["warnings"]:
            self.take_warning(warning)
        for name in self.models.keys() - self.excused:
            self.compare(name, record["regions"][name])
