import os

import native
import pytest

native.spin(1000000)


@pytest.fixture(scope="session")
def prepared():
    with open(os.environ.get("STARTS", os.devnull), "a") as starts:
        starts.write("prepared\n")
    native.spin(1000000)
    yield
    native.spin(1000000)
