"""Three projects of others, from Debian's sources, each with its own suite."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

CJSON_TESTS = ["misc_tests", "parse_examples", "cjson_add"]
CJSON_MAKEFILE = f"""all: {" ".join(CJSON_TESTS)}
{" ".join(CJSON_TESTS)}: %: tests/%.c cJSON.c unity.o
\tcc -O2 -g $< unity.o -lm -o $@
unity.o: tests/unity/src/unity.c
\tcc -O2 -g -c $<
"""
PUGIXML_SUITE = "build/make-g++-release-standard-c++11/test"
YAML_FILTER = "HandlerSpecTest.Ex2_1*:RegExTest.*:EmitterTest.Simple*"


@dataclass
class Project:
    package: str
    share: int  # of a hundred edits
    sources: str  # those that are edited
    build: str
    programs: str
    profile: str
    test_file: str
    test_edits: list  # each a pattern, and what replaces its first match
    is_against: bool = False  # or else it has a stored baseline
    makefile: str = ""


PROJECTS = [
    Project(
        "pugixml", 20, "src/pugixml.cpp",
        # The tests of its headers would compile all of it twice more.
        f"make -s config=release CXXFLAGS='-O3 -g -DNDEBUG' {PUGIXML_SUITE} "
        'SOURCES="$(ls src/*.cpp tests/*.cpp | grep -Ev "fuzz|_header" '
        '| xargs)"', PUGIXML_SUITE,
        f"command: [{PUGIXML_SUITE}]\n"
        "regions: {tests: {each: 'test_runner_helper_*::run', "
        "optional: yes}}\n",
        "tests/test_version.cpp",
        [(r"\Z", '\n#include "test.hpp"\n#include <stdlib.h>\n'
          "TEST(added) { for (int i = 0; i < 9; i++) "
          "{ void *volatile p = malloc(SIZE * i); "
          "if (i % 2) free(p); } }\n")]),
    Project(
        "yaml-cpp", 20, "src/*.cpp",
        "cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo "
        "-DYAML_CPP_BUILD_TOOLS=OFF && make -s -C build",
        "build/test/yaml-cpp-tests",
        "harness: auto\n"
        "command: [build/test/yaml-cpp-tests, "
        f"'--gtest_filter={YAML_FILTER}']\n",
        "test/regex_test.cpp",
        [(r"TEST\(", "TEST(RegExTest, Added) "
          "{ EXPECT_EQ(std::string(SIZE, 'a').size(), SIZEu); }\nTEST(")]),
    Project(
        "cjson", 60, "cJSON.c", "make -s -f suite.mk", " ".join(CJSON_TESTS),
        "build: [make, -s, -f, suite.mk]\ncwd: tests\n"
        "regions: {tests: {each: '*_should_*', optional: yes}}\n"
        "cases: {" + ", ".join(f"{name}: [../{name}]" for name in CJSON_TESTS)
        + "}\n",
        "tests/cjson_add.c",
        [(r"int CJSON_CDECL main", "static void it_should_be_added(void) "
          "{ int i; for (i = 0; i < 9; i++) { void *volatile p = "
          "malloc(SIZE * i); if (i % 2) free(p); } }\nint CJSON_CDECL main"),
         (r"RUN_TEST\(", "RUN_TEST(it_should_be_added);\n    RUN_TEST(")],
        is_against=True, makefile=CJSON_MAKEFILE),
]


def shell(command, folder):
    return subprocess.run(command, shell=True, cwd=folder, text=True,
                          errors="replace", stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def must(command, folder):
    result = shell(command, folder)
    assert result.returncode == 0, f"{command}: {result.stdout[-2000:]}"


def download(folder, packages=tuple(each.package for each in PROJECTS)):
    """From the system's own mirrors, and without a change to its lists."""
    if all(list(folder.glob(f"{package}-*/")) for package in packages):
        return
    for name in "parts", "lists/partial", "cache":
        (folder / name).mkdir(parents=True, exist_ok=True)
    apt = Path("/etc/apt")
    for path in [*apt.glob("sources.list"), *apt.glob("sources.list.d/*")]:
        (folder / "parts" / path.name).write_text(
            re.sub(r"(?m)^(Types: )?deb\b(?!-).*?(?= |$)", r"\1deb-src",
                   path.read_text()))
    get = (f"apt-get -qq -o Dir::Etc::SourceParts={folder}/parts "
           f"-o Dir::Etc::SourceList=/dev/null -o Dir::Cache={folder}/cache "
           f"-o Dir::State::Lists={folder}/lists "
           "-o APT::Sandbox::User=$(id -un)")
    must(f"{get} update && {get} source {' '.join(packages)}", folder)


def prepare(project, folder):
    """Returns its tree: a repository, with nothing changed, and built."""
    tree, = folder.glob(f"{project.package}-*/")
    if not (tree / ".git").exists():
        (tree / "suite.mk").write_text(project.makefile)
        (tree / "gate.yaml").write_text(project.profile
                                        + "limits: {Ir: +1%}\n")
        must("git init -q -b main && echo /build >.git/info/exclude && "
             "git add -A && git -c user.name=tests "
             "-c user.email=tests@example.invalid commit -qm first", tree)
    must(f"git checkout -q . && {project.build}", tree)
    return tree
