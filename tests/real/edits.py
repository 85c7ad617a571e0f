"""Seeded edits of a real project: harmless ones, and planted rises."""

import re
from dataclasses import dataclass
from pathlib import Path

STATEMENT = re.compile(r"\s+(?!else|case|default|while|\})[\w*(].*;\s*$")
HEADERS = "#include <stdlib.h>\n#include <string.h>\n"
HELPER = ("static __attribute__((noinline)) void planted(int n) "
          "{ volatile int i; for (i = 0; i < n; i = i + 1) {} }\n")


@dataclass
class Line:
    """One that ran, and the cheapest region that ran it."""
    path: Path
    number: int
    total: int


def read(path):
    return path.read_text(errors="surrogateescape").splitlines(keepends=True)


def write(path, lines):
    path.write_text("".join(lines), errors="surrogateescape")


def takes_statement_before(lines, number):
    above = [line.strip() for line in lines[:number - 1] if line.strip()]
    return (STATEMENT.match(lines[number - 1]) and above
            and above[-1][-1] in "{};" and not above[-1].startswith("for"))


def insert(path, number, text):
    lines = read(path)
    lines.insert(number - 1, text)
    write(path, lines)


def comment(random, project, tree, line):
    insert(line.path, line.number, "/* A remark. */\n" * random.randint(1, 9))


def rename(random, project, tree, line):
    """A name that only this file has, and no string."""
    text = "".join(read(line.path))
    elsewhere = " ".join(
        "".join(read(path)) for path in tree.rglob("*.[ch]*")
        if path != line.path and path.is_file()
        and not {"build", ".git", ".pc"} & set(path.relative_to(tree).parts))
    taken = set(re.findall(r"\w+", elsewhere + " ".join(
        re.findall(r'"[^"\n]*"|#.*', text))))
    nearby = "".join(read(line.path)[max(line.number - 40, 0):line.number])
    code = re.sub(r"(?s)/\*.*?\*/|//[^\n]*", "", nearby)
    names = sorted(set(re.findall(r"\b[A-Za-z]\w{2,}", code)) - taken)
    if not names:
        return False
    write(line.path, [re.sub(rf"\b{random.choice(names)}\b",
                             r"\g<0>_by_another_name", text)])


def unused_string(random, project, tree, line):
    text = "x" * random.randint(1, 200)
    insert(line.path, 1, f'const char *unused(void) {{ return "{text}"; }}\n')


def unused_function(random, project, tree, line):
    steps = "n = n * n + 1; " * random.randint(1, 60)
    insert(line.path, 1,
           f"unsigned unused(unsigned n) {{ {steps}return n; }}\n")


def added_test(random, project, tree, line):
    path, size = tree / project.test_file, str(random.randint(20, 3000))
    for pattern, replacement in project.test_edits:
        write(path, [re.sub(pattern, replacement.replace("SIZE", size),
                            "".join(read(path)), count=1)])


def another_place(random, project, tree, line):
    """The caller runs it in another folder, and with another environment."""


HARMLESS = [comment, rename, unused_string, unused_function, added_test,
            another_place]


def plant(random, line):
    """Adds about 4% of the region's cost. Returns the kind, and the line."""
    work = line.total // 25 + 1
    loop = "{ volatile int i_; for (i_ = 0; i_ < %d; i_ = i_ + 1) %s }"
    kind, code, above = random.choice([
        ("loop", loop % (work // 6 + 1, "{}"), ""),
        ("longer line", loop % (work // 6 + 1, "{}"), ""),
        ("new function", f"planted({work // 6 + 1});", HELPER),
        ("malloc", loop % (work // 80 + 1, "{ void *volatile p_ = malloc(40); "
                           "free(p_); }"), HEADERS),
        ("memchr", f"{{ static char a_[{work * 10}]; char *volatile p_ = a_; "
         "p_ = (char *)memchr(p_, 1, sizeof a_); }", HEADERS)])
    insert(line.path, line.number,
           code + (" " if kind == "longer line" else "\n"))
    insert(line.path, 1, above)
    return kind, line.number + above.count("\n")
