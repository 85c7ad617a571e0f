/* The driver of pytest. share/pytest/profrun_pytest.py is its other half, and says how a test is measured.
 *
 * pytest first collects the tests without valgrind. That also shows which Python runs it, and compiles the project's
 * modules to bytecode. A test that fails in a fork may depend on an earlier test. So all tests then run once more in
 * one process, and that run decides whether it fails. */
#pragma once

#include "run/harness/harness_state.h"

extern const Suite pytest_suite;
extern const Driver pytest_driver;

bool is_pytest_command(Strings command);
