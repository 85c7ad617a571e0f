"""Makes a random C program from a seed."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
CC = os.environ.get("TARGET_CC", "gcc")
MACHINE = subprocess.check_output([CC, "-dumpmachine"], text=True)
IS_AARCH64 = MACHINE.startswith("aarch64")
IS_EMULATED = not MACHINE.startswith(os.uname().machine)
MARKERS = ("alpha", "beta")
INLINABLE = ("zfi0", "zfi1", "zfi2")
# How often a program has each feature.
FEATURES = {"longjmp": 0.4, "signals": 0.35, "threads": 0.4, "fork": 0.25,
            "library": 0.35, "plugin": 0.25, "ticks": 0.12, "markers": 0.1,
            "static": 0.2, "inlining": 0.35, "fibers": 0.25,
            "long loops": 0.1}


class Program:
    """Functions zf0, zf1... that call one another until `depth` runs out."""

    def __init__(self, random, engine):
        self.random = random
        self.features = {name for name, chance in FEATURES.items()
                         if random.random() < chance}
        if self.has("threads") and random.random() < 0.3:
            self.features |= {"free threads"}
            self.features -= {"fork"}
        if self.has("static"):
            self.features -= {"library", "plugin"}
        if self.has("markers"):
            self.features -= {"longjmp", "fork"}  # these would unpair them
        if self.has("markers") or engine == "callgrind":
            self.features -= {"fibers"}
        self.fibers = random.choice(["fibers.o", "by-hand.o"])
        self.optimisation = random.choice(["-O0", "-O2", "-O2"])
        self.files = {"main": self.name_functions(0, random.randint(4, 9))}
        for file in ("library", "plugin"):
            if self.has(file):
                self.files[file] = self.name_functions(len(self.functions), 2)
        self.inlinable = []  # those that are written so far
        self.sources = {file: self.write_file(file) for file in self.files}
        # With these, callgrind takes each stub for a function of its own.
        stubs = "-Wl,-z,force-bti" if IS_AARCH64 else "-Wl,-z,ibtplt"
        self.stubs = [stubs] if random.random() < 0.25 else []

    @staticmethod
    def name_functions(first, count):
        return [f"zf{first + i}" for i in range(count)]

    def has(self, feature):
        return feature in self.features

    @property
    def functions(self):
        return [name for names in self.files.values() for name in names]

    @property
    def all_functions(self):
        return self.functions + list(INLINABLE)

    @property
    def linked_functions(self):
        return self.files["main"] + self.files.get("library", [])

    def arguments(self, depth):
        return f"{depth}, x * 33 + {self.random.randint(1, 99)}"

    def call(self, depth="depth - 1"):
        arguments = self.arguments(depth)
        kind = self.random.random()
        if kind < 0.25 and self.has("plugin"):
            return f"call_plugin({self.random.randrange(2)}, {arguments})"
        if 0.25 <= kind < 0.6 and self.inlinable:
            name = self.random.choice(self.inlinable)
            callee = name if kind < 0.52 else f"{name}_pointer"
            return f"{callee}({arguments})"
        if kind > 0.8:
            return f"table[x % {len(self.linked_functions)}]({arguments})"
        name = self.random.choice(self.linked_functions)
        if kind > 0.7:
            names = self.linked_functions
            name = f"EITHER({name}, {names[names.index(name) - 1]}, x & 2)"
        return f"{name}({arguments})"

    def spin(self):
        longest = 30000 if self.has("free threads") else 400
        return f"SPIN ({self.random.randint(1, longest)}) continue;"

    def actions(self, file, depth):
        """What a function may do; the more often listed, the more likely."""
        choice = self.random.choice
        call = f"sum += {self.call(depth)}"
        deferred = f"{choice(self.linked_functions)}, {self.arguments(depth)}"
        marker = choice(MARKERS)
        actions = [f"{call};"] * 5 + [self.spin(), "rest();"]
        if self.has("longjmp"):
            actions += [f"CATCH({call});", "throw_to_catcher();"]
        if self.has("signals"):
            actions += [f"sum += call_by_signal({deferred});"]
        if self.has("threads"):
            actions += ["pass_turn();"] * 2
        if self.has("threads") and not self.has("free threads"):
            actions += [f"spawn({deferred});"]
        if self.has("free threads") or self.has("ticks"):
            actions += [f"rest(); END_TIME_SLICE_SOON(); "
                        f"SPIN ({self.random.randint(270, 300)}) continue; "
                        f"{call};"] * 2
        if self.has("fibers"):
            actions += [f"start_fiber({deferred});", "resume_fiber(x);",
                        "leave_fiber();"] * 2
        if self.has("long loops"):
            rounds = choice([200000, 1000000, 4000000])
            actions += [f"LOOP_THROUGH_LIBRARY({rounds});"] * 2
        if self.has("fork"):
            ending = choice(["end_child(sum);", ""])
            actions += [f"if (fork_and_wait()) {{ {call}; {ending} }}"]
        if self.has("markers") and file == "main":
            actions += [f'if (!handler_depth()) {{ profrun_begin("{marker}"); '
                        f'{call}; profrun_end("{marker}"); }}'] * 2
        return actions

    def statement(self, file, may_catch):
        action = self.random.choice([
            action for action in self.actions(file, "depth - 1")
            if may_catch or "CATCH" not in action])
        guard = self.random.choice(
            ["depth", "depth", "depth == 1", "depth > 1", "depth && x % 3"])
        return f"if ({guard}) {{ {action} }}"

    def write_function(self, name, file, is_inlined=False):
        attributes = ("static inline __attribute__((always_inline))"
                      if is_inlined else "__attribute__((noipa))")
        lines = ["volatile unsigned sum = x;"]
        if self.random.random() < 0.15 and not is_inlined:
            lines += [f"if (x % 16) return sum + {name}(depth, x - 1) * sum;"]
        lines += [self.statement(file, may_catch=not is_inlined)
                  for _ in range(self.random.randint(1, 4))]
        lines.insert(self.random.randint(1, len(lines)), self.spin())
        if self.random.random() < 0.4:
            lines += [f"if (depth) return {self.call()};"]
        return (f"{attributes} unsigned {name}"
                f"(unsigned depth, unsigned x)\n{block(lines, 'sum')}")

    def write_inlinable(self, name):
        """It is inlined wherever it is called, but through its pointer."""
        source = self.write_function(name, "main", is_inlined=True)
        self.inlinable.append(name)
        return f"{source}Function *volatile {name}_pointer = {name};\n"

    def write_main(self):
        random = self.random
        lines = []
        for _ in range(random.randint(3, 7)):
            actions = self.actions("main", random.randint(1, 4))
            lines += [random.choice(actions), random.choice(["rest();", ""])]
        for _ in range(random.randint(1, 3) if self.has("threads") else 0):
            lines.insert(random.randint(0, len(lines) // 2),
                         f"spawn({random.choice(self.linked_functions)}, "
                         f"{self.arguments(random.randint(2, 4))});")
        if self.has("plugin"):
            lines = self.with_plugin(lines)
        if self.has("ticks"):
            lines.insert(0, f"start_ticks({random.randint(1000, 20000)});")
        if self.has("free threads"):
            lines.insert(0, "free_threads();")
        lines = ["volatile unsigned sum = 0, x = 1;", *lines, "finish(sum);"]
        return f"int main(void)\n{block(lines, '0')}"

    def with_plugin(self, lines):
        """Where other threads may be running it, it is never unloaded."""
        load = 'load_plugin("./plugin.so");'
        if self.has("free threads"):
            return [load, *lines]
        lines.insert(self.random.randint(0, len(lines) // 2), load)
        if not self.has("threads"):
            lines += ["unload_plugin();", "rest();", load,
                      f"sum += call_plugin(0, {self.arguments(2)});"]
        return lines

    def write_file(self, file):
        linked = ", ".join(self.linked_functions)
        parts = ['#include "runtime.h"\n#include "profrun.h"\n',
                 f"Function {linked};\n"
                 f"static Function *const table[] = {{{linked}}};\n"]
        if file == "main" and self.has("inlining"):
            parts += [self.write_inlinable(name) for name in INLINABLE]
        parts += [self.write_function(name, file) for name in self.files[file]]
        self.inlinable = []  # the oracle does not follow main
        if file == "plugin":
            own = ", ".join(self.files[file])
            parts += [f"Function *const functions[] = {{{own}}};\n"]
        if file == "main":
            parts += [self.write_main()]
        return "\n".join(parts)

    def build(self, folder, tools):
        """Leaves ./program in the folder."""
        for file, source in self.sources.items():
            (folder / f"{file}.c").write_text(source)
        compiler = [CC, self.optimisation, "-w", f"-I{HERE}",
                    f"-I{HERE}/../../share/markers", "-Wl,-z,now",
                    *self.stubs]
        # With no start files, a library holds only generated functions.
        commands = [[f"{file}.c", "-shared", "-fPIC", "-nostartfiles",
                     "-o", f"{file}.so"]
                    for file in self.files if file != "main"]
        debugging = ["-gdwarf-4"] if self.has("inlining") else []
        linking = ["-static"] if self.has("static") else ["-rdynamic"]
        if self.has("library"):
            linking += ["-Wl,--no-as-needed", folder / "library.so"]
        if self.has("markers"):
            linking += [tools / "markers.o"]
        if self.has("fibers"):
            linking += [tools / self.fibers]
        commands += [["main.c", *debugging, tools / "runtime.o", *linking,
                      "-o", "program"]]
        for command in commands:
            subprocess.run(compiler + command, cwd=folder, check=True,
                           capture_output=True)


def block(lines, result):
    body = "".join(f"    {line}\n" for line in lines if line)
    return f"{{\n{body}    return {result};\n}}\n"
