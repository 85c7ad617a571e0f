"""Works out from the oracle's log what a region should measure.

This is the manual's definition of each kind of region, written out plainly.
It also notes facts about the run, by which warnings are judged true or false.
"""

import copy
from collections import Counter, namedtuple
from dataclasses import dataclass, field

from profiles import numbers_calls, spans_threads

Event = namedtuple("Event", "thread instructions own kind details")

# How many instructions an event in a region may add or take away. The block
# that exits is not counted. What libc does to start and join a thread depends
# on timing, and so does how far a thread runs once it has passed the turn on.
# A system call that a signal restarts runs its instruction again.
ALLOWANCES = {"profgrind": {"exit": 8, "switch": 24, "spawn": 400, "end": 400,
                            "restart": 1}}
# callgrind charges a block of code when the next begins, so the block that
# forks counts in both processes, and one that is interrupted counts late.
ALLOWANCES["callgrind"] = {**ALLOWANCES["profgrind"], "fork": 8, "signal": 24}
# The loader's work depends on the size of the environment.
LOADER_ALLOWANCE = 2000


def read_logs(folder):
    """The first process's events. A fork's details are the child's events."""
    logs, children = {}, {}
    for path in folder.glob("oracle.*"):
        pid = path.suffix[1:]
        lines = (line.split() for line in path.read_text().splitlines())
        logs[pid] = [Event(int(thread), int(count), int(own), kind, details)
                     for thread, count, own, kind, *details in lines]
        first = logs[pid][0]
        children[tuple(first.details) if first.kind == "born" else None] = pid
    for pid, events in logs.items():
        forks = [event for event in events if event.kind == "fork"]
        for number, event in enumerate(forks, 1):
            event.details.extend(logs[children[pid, str(number)]])
    return logs[children[None]]


def names_in(events):
    names = set()
    for event in events:
        if event.kind == "fork":
            names |= names_in(event.details)
        else:
            names.update(part_of(event) if event.kind == "part"
                         else event.details)
    return names


def part_of(event):
    """The functions that are inlined where it is, and all of their lines."""
    names, places = event.details[0::2], event.details[1::2]
    return names[:-1] + [int(place.split(":")[1][:-1]) for place in places]


@dataclass(eq=False)
class Call:
    """A call of the region, or a window."""
    cost: int = 0
    allowance: int = 0
    number: int = None
    calls: int = 1
    own_costs: Counter = field(default_factory=Counter)  # of each function
    own_calls: Counter = field(default_factory=Counter)


@dataclass
class Frame:
    name: str = None  # none for a signal handler, or for a thread's bottom
    is_within: bool = False
    is_left_out: bool = False
    is_reentry: bool = False  # a handler has called what it interrupted
    is_gone: bool = False  # it has made a tail call
    call: Call = None
    is_in_part: bool = False  # of the region: an inlined copy, or its lines
    at_entry: tuple = None  # is_left_out and is_in_part, whatever part runs
    part: list = None  # the last that ran
    fiber: int = None  # the number of the one whose bottom it is


def is_handler(frame):
    return frame.name is None


class Process:
    def __init__(self, has_begun):
        self.has_begun = has_begun
        self.stacks = {}
        self.window = None
        self.has_opened_window = False
        self.markers = {}  # for each thread, a Call and how often it is open
        self.suspended = {}  # each fiber's frames
        self.makers = {}  # for each fiber, the one that started it

    def child(self, thread):
        child = copy.copy(self)
        child.stacks = {thread: [copy.copy(frame)
                                 for frame in self.stacks[thread]]}
        child.has_opened_window = False
        child.suspended = dict(self.suspended)
        child.makers = dict(self.makers)
        return child


class Model:
    """What all kinds of region share: stacks, processes, and numbering."""

    def __init__(self, region, profile, members, engine):
        self.region = region
        self.allowances = ALLOWANCES[engine]
        self.members = members
        self.within = region.get("within", [])
        self.ends = region.get("from", []) + region.get("to", [])
        self.exclude = region.get("exclude", [])
        start = profile.get("instr-atstart")
        self.start = start["function"] if isinstance(start, dict) else []
        self.shares_dumps = engine == "callgrind" and any(
            map(spans_threads, profile["regions"].values()))
        self.numbers_calls = numbers_calls(region) or (
            profile.get("separate") == "calls")
        self.numbered = []
        self.parts = Call(calls=0)
        self.facts = set()

    def run(self, events, process=None):
        process = process or self.first_process()
        for event in events:
            stack = process.stacks.setdefault(event.thread, [Frame()])
            call = self.charged_call(process, event.thread, stack[-1])
            if call and process.has_begun:
                call.cost += event.instructions
                call.own_costs[stack[-1].name] += event.own
            self.allow_for(process, event, call)
            self.follow(process, event, stack)
        return self

    def first_process(self):
        return Process(has_begun=not self.start)

    def allow_for(self, process, event, call):
        """Only a window can tell when threads are switched."""
        if event.kind == "spawn" and call:
            self.facts.add("starts threads")
        kind = event.kind
        if kind == "leave" and is_handler(process.stacks[event.thread][-1]):
            kind = "signal"
        for other in {call, process.window, *self.open_calls(process)}:
            if other and (other is process.window or kind != "switch"):
                other.allowance += self.allowances.get(kind, 0)

    def open_calls(self, process):
        return {self.call_in(stack[-1]) for stack in process.stacks.values()}

    def call_in(self, frame):
        return frame.call or (self.parts if frame.is_in_part else None)

    def follow(self, process, event, stack):
        if event.kind in ("call", "tail-call"):
            stack[-1].is_gone |= event.kind == "tail-call"
            self.enter(process, event, stack)
        elif event.kind == "loop" and event.details[0] in self.ends:
            self.facts.add("an end recursed")  # as callgrind sees it
        elif event.kind == "part":
            self.on_part(stack[-1], part_of(event))
        elif event.kind == "signal":
            stack.append(Frame())
        elif event.kind == "fiber":
            self.switch_fibers(process, stack, int(event.details[0]))
        elif event.kind == "leave" and len(stack) > 1:
            self.on_leave(process, stack, stack.pop())
        elif event.kind == "fork":
            self.on_fork(process, event.thread)
            self.run(event.details, self.child_of(process, event.thread))
        elif event.kind == "exit" and process.window:
            if process.has_opened_window:
                self.facts.add("open at the end")
            self.close_window(process)

    def enter(self, process, event, stack):
        name, caller = event.details[0], stack[-1]
        if not process.has_begun and name in self.start:
            self.begin(process)
        frame = self.frame_for(name, caller)
        is_recursive = any(above.name == name for above in stack)
        stack.append(frame)
        self.on_enter(process, event, frame, is_recursive)
        call = self.charged_call(process, event.thread, frame)
        if call and process.has_begun:
            call.own_calls[name] += 1

    def switch_fibers(self, process, stack, number):
        """A fiber runs under the one that started it, or else the thread."""
        running = [0] + [frame.fiber for frame in stack if frame.fiber]
        maker = process.makers.setdefault(number, running[-1])
        kept = next(n for n in (number, maker, 0) if n in running)
        while running[-1] != kept:
            bottom = [frame.fiber for frame in stack].index(running[-1])
            process.suspended[running.pop()] = stack[bottom + 1:]
            del stack[bottom:]
        if kept == number:
            return
        stack.append(self.frame_for("fiber", stack[-1]))
        stack[-1].fiber = number
        for before in process.suspended.pop(number, []):
            frame = self.frame_for(before.name, stack[-1])
            self.on_resume(frame)
            if before.part:
                self.on_part(frame, before.part)
            stack.append(frame)

    def on_part(self, frame, part):
        frame.part = part
        frame.at_entry = frame.at_entry or (frame.is_left_out,
                                            frame.is_in_part)
        frame.is_left_out, frame.is_in_part = frame.at_entry
        frame.is_left_out |= any(name in self.exclude for name in part)
        if (frame.is_within or not self.within) and not frame.is_reentry:
            frame.is_in_part |= any(name in self.members for name in part)

    def frame_for(self, name, caller):
        is_excluded = name in self.exclude or name.startswith("profrun_")
        return Frame(name, caller.is_within or name in self.within,
                     caller.is_left_out or is_excluded, caller.is_reentry,
                     call=caller.call, is_in_part=caller.is_in_part)

    def begin(self, process):
        process.has_begun = True
        opening = self.region.get("from", self.members)
        for stack in process.stacks.values():
            for frame in stack[1:]:
                if frame.is_gone and frame.name in (
                        opening + self.within + self.exclude):
                    self.facts.add("gone at the start")
                if is_handler(frame):
                    self.facts.add("began in a handler")
                if frame.name in opening or self.call_in(frame):
                    self.facts.add("already open")

    def child_of(self, process, thread):
        return process.child(thread)

    def on_fork(self, process, thread):
        self.number(process.window)

    def number(self, call):
        if call and call.number is None:
            # The rest of a call that was open at the start goes with the last.
            call.number = bool(call.calls) + sum(other.calls
                                                 for other in self.numbered)
            self.numbered.append(call)

    def open_window(self, process):
        process.window = Call()
        process.has_opened_window = True

    def close_window(self, process):
        self.number(process.window)
        process.window = None

    def charged_call(self, process, thread, frame):
        return None if frame.is_left_out else process.window

    def on_enter(self, process, event, frame, is_recursive):
        pass

    def on_resume(self, frame):
        pass

    def on_leave(self, process, stack, frame):
        pass

    def kept(self):
        skip = self.region.get("skip", 0)
        last = skip + self.region.get("count", float("inf"))
        kept = [call for call in self.numbered
                if (skip < call.number or not skip) and call.number <= last]
        return kept + [self.parts] * (self.parts.cost > 0)


class WholeProgram(Model):
    def first_process(self):
        process = super().first_process()
        process.window = Call(allowance=LOADER_ALLOWANCE)
        return process


class Window(Model):
    def on_enter(self, process, event, frame, is_recursive):
        if not process.has_begun:
            return
        if process.window and frame.name in self.region["to"]:
            self.close_window(process)
            if is_recursive:
                self.facts.add("an end recursed")
        if frame.name in self.region["from"] and process.window:
            self.facts.add("windows interleave")
        elif frame.name in self.region["from"]:
            self.open_window(process)
            if is_recursive:
                self.facts.add("an end recursed")


class Functions(Model):
    def charged_call(self, process, thread, frame):
        return None if frame.is_left_out else self.call_in(frame)

    def on_enter(self, process, event, frame, is_recursive):
        if frame.name not in self.members:
            return
        self.note_overlaps(process, event.thread)
        if "overlap" in self.facts and self.numbers_calls:
            self.facts.add("numbered calls overlap")
        is_within = frame.is_within or not self.within
        if frame.call or frame.is_left_out or frame.is_reentry:
            return
        if not is_within:
            return
        if is_recursive and not self.within and "functions" in self.region:
            frame.is_reentry = True
            return
        if is_recursive:
            self.facts.add("recursed under within")
        self.open_call(process, frame)

    def note_overlaps(self, process, own_thread):
        for thread, stack in process.stacks.items():
            if thread != own_thread:
                if any(frame.name in self.members for frame in stack):
                    self.facts.add("overlap")
            elif not stack[-1].call and any(frame.call for frame in stack):
                self.facts |= {"overlap", "called by a handler"}

    def open_call(self, process, frame):
        frame.call = Call(calls=int(process.has_begun))
        if not self.numbers_calls:
            self.number(frame.call)  # a fiber may never be resumed

    def on_resume(self, frame):
        if frame.name in self.members and not frame.call and (
                frame.is_within or not self.within):
            frame.call = Call(calls=0)
            self.number(frame.call)

    def on_leave(self, process, stack, frame):
        if frame.call is not stack[-1].call:
            self.number(frame.call)

    def on_fork(self, process, thread):
        for owner, stack in process.stacks.items():
            for frame in stack if owner == thread or self.shares_dumps else []:
                self.number(frame.call)


class AllThreads(Functions):
    """A window that is open while any call is."""

    charged_call = Model.charged_call
    on_fork = Model.on_fork

    def open_call(self, process, frame):
        if process.window:
            process.window.calls += process.has_begun
        else:
            process.window = Call(calls=int(process.has_begun))
        frame.call = process.window

    def is_in_call(self, process):
        return any(frame.call for stack in process.stacks.values()
                   for frame in stack)

    def on_leave(self, process, stack, frame):
        if not self.is_in_call(process):
            self.close_window(process)

    def child_of(self, process, thread):
        child = process.child(thread)
        child.window = child.window if self.is_in_call(child) else None
        return child


class Marker(Model):
    def charged_call(self, process, thread, frame):
        call, _ = process.markers.get(thread, (None, 0))
        in_handler = any(map(is_handler, process.stacks[thread][1:]))
        return None if frame.is_left_out or in_handler else call

    def open_calls(self, process):
        return {call for call, _ in process.markers.values()}

    def on_enter(self, process, event, frame, is_recursive):
        if frame.name == "profrun_begin" and "marked" not in self.facts:
            self.facts.add("marked")
            if any(above.is_gone and above.name in self.exclude
                   for stack in process.stacks.values() for above in stack):
                self.facts.add("gone at the start")
        if event.details[1:] != [self.region["marker"]]:
            return
        if not process.markers and any(
                is_handler(above) for stack in process.stacks.values()
                for above in stack[1:]):
            self.facts.add("began in a handler")
        call, depth = process.markers.get(event.thread, (None, 0))
        depth += 1 if frame.name == "profrun_begin" else -1
        if depth == 0:
            self.number(call)
        process.markers[event.thread] = (depth and (call or Call()), depth)


def model_of(region, profile, program, events, engine):
    members = region.get("functions", [])
    if "lines" in region:
        first, last = map(int, region["lines"].split(":")[1].split("-"))
        members = list(range(first, last + 1))
    if "object" in region and not members:
        members = program.files[region["object"][2:-3]]
    if "marker" in region:
        kind = Marker
    elif "from" in region:
        kind = Window
    elif not members:
        kind = WholeProgram
    else:
        kind = AllThreads if spans_threads(region) else Functions
    return kind(region, profile, members, engine).run(events)
