"""Makes a random profile for a random program."""

from programs import INLINABLE, IS_EMULATED, MARKERS


def make_profile(random, program, ran, engine):
    """`ran` is the functions and markers that the program really reaches."""
    maker = RegionMaker(random, program, ran)
    count = random.choice([1, 1, 1, 2, 2, 3, 4])
    if maker.markers:
        regions = [maker.marker(name) for name in maker.markers[:count]]
    else:
        regions = [maker.region() for _ in range(count)]
    profile = {"regions": {f"r{i}": {**region, "optional": True}
                           for i, region in enumerate(regions)}}
    separable = ["processes", "calls"]
    if not any(spans_threads(region) for region in regions):
        separable += ["threads"]
    if any("object" in region and "functions" not in region
           for region in regions):
        separable.remove("calls")
    elif program.has("fibers"):
        separable.remove("calls")
    starts = ["yes"]
    if maker.has_order and not maker.markers and not maker.has_parts:
        starts += [{"function": maker.functions(1)}] * 2
    keys = [(0.2, "instr-atstart", starts),
            (0.2, "separate", separable),
            (0.1, "stacks", [2, 5, 20]),
            (0.05, "events", ["syscalls"]),
            (0.05, "detail", ["instructions"]),
            (0.05, "children", [True])]
    if engine == "callgrind":
        keys += [(0.05, "events", ["branches", "bus"]),
                 (0.03, "detail", ["jumps"])]
        # A signal may spoil a late start, which is then warned of.
        if program.has("ticks") or program.has("free threads") or (
                program.has("signals") and program.has("plugin")):
            keys += [(1, "instr-atstart", ["yes"])]
        if not any(map(numbers_calls, regions)):
            keys += [(0.03, "entry-depth", [3, 16])]
    for chance, key, values in keys:
        if random.random() < chance:
            profile[key] = random.choice(values)
    # profrun cannot ask an emulated loader for the libraries beforehand.
    if IS_EMULATED and program.has("library"):
        profile["children"] = True
        if isinstance(profile.get("instr-atstart"), dict):
            del profile["instr-atstart"]
    return profile


def spans_threads(region):
    return "from" in region or region.get("threads") == "all"


def numbers_calls(region):
    return "skip" in region or "count" in region


class RegionMaker:
    def __init__(self, random, program, ran):
        self.random = random
        self.program = program
        self.markers = [name for name in MARKERS if name in ran]
        linked = program.linked_functions
        self.likely = [name for name in linked if name in ran] or linked
        self.inlined = [name for name in INLINABLE if name in ran]
        self.lines = sorted(name for name in ran if isinstance(name, int))
        self.has_parts = False
        # What depends on the order of threads and ticks has no one answer.
        self.has_order = not program.has("free threads")
        # The model does not follow a call's number through a fiber's switch.
        self.has_numbers = self.has_order and not program.has("fibers")
        self.has_windows = self.has_order and not program.has("ticks")

    def functions(self, most):
        count = min(self.random.randint(1, most), len(self.likely))
        return self.random.sample(self.likely, count)

    def maybe(self, chance):
        return self.random.random() < chance

    def others(self, key, region):
        """Adds the key, with functions that have no part in the region yet."""
        taken = [name for value in region.values() if isinstance(value, list)
                 for name in value]
        names = [name for name in self.functions(2) if name not in taken]
        if key == "exclude" and self.inlined and self.maybe(0.6):
            names = [name for name in self.copies() if name not in taken]
        if names:
            region[key] = names

    def copies(self):
        self.has_parts = True
        return [self.random.choice(self.inlined)]

    def of_parts(self):
        """Inlined copies or lines, which have no calls to number."""
        if self.inlined and self.maybe(0.6):
            region = {"functions": self.copies() + self.functions(1)
                      * self.maybe(0.2)}
        else:
            first = self.random.choice(self.lines)
            last = min(first + self.random.randint(0, 3), self.lines[-1])
            region = {"lines": f"main.c:{first}-{last}"}
            self.has_parts = True
        for key in ("within", "exclude"):
            if self.maybe(0.25):
                self.others(key, region)
        return region

    def with_numbers(self, region):
        if self.has_numbers and self.maybe(0.2):
            region["skip"] = self.random.randint(1, 4)
        if self.has_numbers and self.maybe(0.2):
            region["count"] = self.random.randint(1, 6)
        return region

    def marker(self, name):
        region = {"marker": name}
        if self.maybe(0.3):
            self.others("exclude", region)
        return self.with_numbers(region)

    def window(self):
        region = {"from": self.functions(1), "to": self.functions(2)}
        if self.maybe(0.2):
            self.others("exclude", region)
        return self.with_numbers(region)

    def in_file(self, file):
        region = {"object": f"./{file}.so"}
        if self.maybe(0.3):
            return region
        region["functions"] = [self.random.choice(self.program.files[file])]
        return self.with_numbers(region)

    def of_functions(self):
        region = {"functions": self.functions(self.random.choice([1, 1, 3]))}
        if self.maybe(0.25):
            self.others("within", region)
        if self.maybe(0.25):
            self.others("exclude", region)
        if self.has_windows and self.has_numbers and (
                "within" not in region and self.maybe(0.2)):
            region["threads"] = "all"
        return self.with_numbers(region)

    def region(self):
        files = [file for file in self.program.files if file != "main"]
        if self.lines and self.maybe(0.6):
            return self.of_parts()
        if files and self.maybe(0.3):
            return self.in_file(self.random.choice(files))
        if self.has_windows and self.maybe(0.2):
            return self.window()
        if self.has_windows and self.maybe(0.03):
            return {}
        return self.of_functions()
