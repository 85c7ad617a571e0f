import os
import random
import re
import unittest

import native
import pytest

# added tests


def test_grows(prepared):
    native.grow()


def test_steady(prepared):
    native.spin(50000)
    assert "FAIL" not in os.environ, "it went wrong"


def test_cached():
    words = {str(random.random()) for _ in range(2000)}
    cycles = [[word] for word in words if re.match(r"0\.[1-5]+\d*$", word)]
    for cycle in cycles:
        cycle.append(cycle)


@pytest.mark.parametrize("turns", [10000, 20000], ids=["a b", "[é]"])
def test_sized(turns):
    native.spin(turns)


def test_benchmark(benchmark):
    table = []

    def look_up(turns):
        table[:] = table or [native.spin(1000000)]
        native.spin(turns)
        return turns

    native.spin(1000000)
    assert benchmark(look_up, 30000) == 30000


@pytest.mark.skip
def test_skipped():
    pass


@pytest.mark.xfail(strict=True)
def test_expected():
    native.spin(40000)
    raise ValueError


class TestCase(unittest.TestCase):
    def setUp(self):
        native.spin(1000000)

    def test_method(self):
        native.spin(60000)
