"""profrun's plug-in for pytest. PYTEST_DONT_REWRITE

profrun leaves a request in the file that PROFRUN_PYTEST names. If the request
names no tests, the plug-in only collects the tests, and lists them in its
answer. Otherwise it runs the named tests, and answers with their outcomes.
Each test's body runs inside one call of profrun_test_body, a function of
libprofrun-pytest.so, and that call is what the engine measures.

By default a body runs in a fork, after its fixtures are set up. So it does not
profit from the imports, caches or specialised bytecode of an earlier test.
"""

from __future__ import annotations

import ctypes
import functools
import gc
import inspect
import json
import math
import os
import random
import signal
import sys
from pathlib import Path
from typing import Any, Callable, Iterator

import pytest
from _pytest import runner

with open(os.environ.pop("PROFRUN_PYTEST", os.devnull)) as request_file:
    REQUEST: dict[str, Any] = json.loads(request_file.read() or "{}")
ANSWER: dict[str, Any] = {"outcomes": {}, "reports": {}}

# The exit statuses by which a fork reports its test's outcome. Any other status is a failure.
PASSED, SKIPPED, FAILED_AS_EXPECTED = 101, 102, 103
FIXTURE_MODULES = ("pytest_benchmark", "pytest_codspeed", __name__)


def as_text(name: str) -> str:
    return name.encode(errors="replace").decode()


def unique_names(items: list[Any]) -> list[str]:
    """A test that is given twice is numbered."""
    seen: dict[str, int] = {}
    names = []
    for item in items:
        name = as_text(item.nodeid)
        seen[name] = seen.get(name, 0) + 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


class Lister:
    def __init__(self) -> None:
        self.has_deselected = False

    def pytest_deselected(self, items: list[Any]) -> None:
        self.has_deselected |= bool(items)

    def pytest_runtestloop(self, session: Any) -> bool | None:
        if session.testsfailed:
            return None
        config = session.config
        root = Path(str(config.rootdir))
        # `pytest tests/` is all of a project's tests.
        paths = [Path(word).resolve() for word in config.args]
        is_subset = any(not p.is_dir() or root not in (p, p.parent) for p in paths)
        is_usual = config.args == config.getini("testpaths")
        words = Path("/proc/self/cmdline").read_text(errors="replace").split("\0")
        ANSWER.update(
            tests=unique_names(session.items),
            command=[sys.executable, *words[1:-1]],
            is_selection=self.has_deselected or (is_subset and not is_usual),
        )
        self.compile_sources(root)
        return True

    @staticmethod
    def compile_sources(root: Path) -> None:
        """Compiles the project's modules, or a test that imports one would cost more in its first run."""
        import compileall

        files = [getattr(m, "__dict__", {}).get("__file__") for m in list(sys.modules.values())]
        for folder in {Path(file).parent for file in files if isinstance(file, str)}:
            is_own = folder == root or root in folder.parents
            if is_own and "site-packages" not in folder.parts and not sys.dont_write_bytecode:
                depth = 10 if (folder / "__init__.py").exists() else 0
                compileall.compile_dir(folder, maxlevels=depth, quiet=2)


class Benchmark:
    """The `benchmark` fixture, for when no other plug-in provides it."""

    def __init__(self) -> None:
        self.extra_info: dict[str, Any] = {}
        self.group = self.name = self.stats = None


class BenchmarkFixture:
    @pytest.fixture
    def benchmark(self) -> Benchmark:
        return Benchmark()


class Measurer:
    def __init__(self) -> None:
        self.library = ctypes.PyDLL(REQUEST["library"])
        self.body = self.library.profrun_test_body
        self.body.argtypes = [ctypes.c_char_p] + [ctypes.py_object] * 3
        self.body.restype = ctypes.py_object
        self.names: dict[Any, str] = {}
        self.name = ""  # of the current test
        self.timeout = 0.0
        self.is_in_fork = False
        self.call_and_report = runner.call_and_report
        self.library.profrun_note_streams()
        random.seed(0)

    def clear_caches(self) -> None:
        """In a fork, drops what pytest has left in the interpreter's caches and free lists."""
        if not self.is_in_fork:
            return
        self.is_in_fork = False
        gc.freeze()
        gc.collect()  # with every object frozen, this only empties the free lists
        getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
        if "PYTHONMALLOC" not in os.environ and "t" not in sys.abiflags:
            self.library.profrun_renew_allocator()

    def measure(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Measures one call with the garbage collector off, since earlier code decides when it would run."""
        __tracebackhide__ = True
        name, was_enabled = self.name.encode(), gc.isenabled()
        gc.disable()
        self.clear_caches()
        try:
            return self.body(name, function, args, kwargs)
        finally:
            if was_enabled:
                gc.enable()

    def take_over(self, fixture: Any) -> None:
        """Makes a `benchmark` fixture call its function for the warm-up, and then once more, measured."""

        def call(own: Any, function: Any, /, *args: Any, **kwargs: Any) -> Any:
            return pedantic(own, function, args, kwargs, rounds=2)

        def pedantic(
            own: Any,
            target: Any,
            args: Any = (),
            kwargs: Any = None,
            setup: Any = None,
            teardown: Any = None,
            rounds: int = 1,
            warmup_rounds: int = 0,
            iterations: int = 1,
        ) -> Any:
            self.clear_caches()
            runs_once = rounds * iterations + warmup_rounds == 1
            for left in range(0 if runs_once else REQUEST["warm_up"], -1, -1):
                given, named = (setup and setup()) or (args, kwargs or {})
                result = target(*given, **named) if left else self.measure(target, *given, **named)
                if teardown:
                    teardown(*given, **named)
            return result

        fixture._mode = "profrun"  # or pytest-benchmark warns that it was not used
        type(fixture).__call__, type(fixture).pedantic = call, pedantic

    def call_measured(self, item: Any, **options: Any) -> Any:
        """Measures the test's function. A coroutine or a doctest has no plain one, so its runtest is measured."""
        fixture = getattr(item, "funcargs", {}).get("benchmark")
        if type(fixture).__module__.startswith(FIXTURE_MODULES):
            self.take_over(fixture)
            return self.call_and_report(item, "call", **options)
        function = getattr(item, "obj", None)
        is_plain = callable(function) and not inspect.iscoroutinefunction(function)
        place = "obj" if is_plain else "runtest"
        original = getattr(item, place)
        measured = functools.wraps(original)(lambda *args, **kwargs: self.measure(original, *args, **kwargs))
        setattr(item, place, measured)
        try:
            return self.call_and_report(item, "call", **options)
        finally:
            setattr(item, place, original)

    def status_in_fork(self, item: Any) -> int:
        finalizers = item.session._setupstate.stack[item][0]
        known, failures = len(finalizers), item.session.testsfailed
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(math.ceil(self.timeout * REQUEST["slowdown"]))
        self.is_in_fork = True
        report = self.call_measured(item, log=False)
        for finalizer in reversed(finalizers[known:]):
            finalizer()
        if report.failed or item.session.testsfailed > failures:
            return 1
        if report.passed:
            return PASSED
        return FAILED_AS_EXPECTED if hasattr(report, "wasxfail") else SKIPPED

    def call_in_fork(self, item: Any, **options: Any) -> Any:
        """Runs the body in a fork, and then reports the fork's outcome to pytest in this process."""
        numbers, status = random.getstate(), 1
        pid = os.fork()
        if pid == 0:
            try:
                random.setstate(numbers)
                status = self.status_in_fork(item)
            finally:
                os._exit(status)
        status = os.waitpid(pid, 0)[1] >> 8
        if status not in (PASSED, SKIPPED, FAILED_AS_EXPECTED):
            ANSWER["outcomes"][self.name] = "failed"
        endings = {SKIPPED: pytest.skip, FAILED_AS_EXPECTED: pytest.xfail}
        ending = endings.get(status, lambda _: pytest.fail("it failed in its fork", False))
        item.runtest = lambda: status == PASSED or ending("")
        fixture = getattr(item, "funcargs", {}).get("benchmark")
        if type(fixture).__module__.startswith(FIXTURE_MODULES):
            self.take_over(fixture)
        return self.call_and_report(item, "call", **options)

    def run_phase(self, item: Any, when: Any, log: bool = True, **options: Any) -> Any:
        self.name = self.names[item]
        if when != "call":
            return self.call_and_report(item, when, log, **options)
        forks = REQUEST["forks"] and self.library.profrun_may_fork()
        return (self.call_in_fork if forks else self.call_measured)(item, log=log, **options)

    def pytest_configure(self, config: Any) -> None:
        runner.call_and_report = self.run_phase
        if not hasattr(config.option, "benchmark_disable"):
            config.addinivalue_line("markers", "benchmark: options of a benchmark")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> None:
        wanted = set(REQUEST["tests"])
        self.names = dict(zip(session.items, unique_names(session.items)))
        session.items[:] = [item for item in session.items if self.names[item] in wanted]

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_timeout_set_timer(self, settings: Any) -> bool:
        """pytest-timeout's own timer would not allow for valgrind's slowdown."""
        self.timeout = settings.timeout
        return True

    def pytest_runtest_logfinish(self) -> None:
        self.timeout = 0

    def pytest_runtest_logreport(self, report: Any) -> None:
        outcomes = ANSWER["outcomes"]
        if report.failed:
            outcomes[self.name] = "failed"
            ANSWER["reports"][self.name] = as_text(report.longreprtext).replace("\0", " ")
        elif report.skipped and not hasattr(report, "wasxfail"):
            outcomes.setdefault(self.name, "skipped")
        elif report.when == "teardown":
            outcomes.setdefault(self.name, "passed")


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_load_initial_conftests(early_config: Any) -> Iterator[None]:
    """Registers the plug-in's classes, and turns off coverage, which would count as the tests' work."""
    if REQUEST:
        early_config.known_args_namespace.cov_source = []
        plugins = early_config.pluginmanager
        plugins.register(Measurer() if "tests" in REQUEST else Lister())
        if not hasattr(early_config.known_args_namespace, "benchmark_disable"):
            plugins.register(BenchmarkFixture())
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: Any) -> Iterator[None]:
    """Turns off xdist, since profrun starts as many processes itself, and writes the answer at the end."""
    option = config.option
    workers = getattr(option, "numprocesses", None)
    if workers:
        is_number = isinstance(workers, int)
        ANSWER["jobs"] = workers if is_number else len(os.sched_getaffinity(0))
        option.numprocesses, option.dist, option.tx = 0, "no", []
    if getattr(option, "randomly_seed", None) == "default":
        option.randomly_seed = 0
    yield
    if REQUEST:
        Path(REQUEST["answer"]).write_text(json.dumps(ANSWER))
