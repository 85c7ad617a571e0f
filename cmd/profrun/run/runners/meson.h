/* `meson test`. Its introspection lacks what its filters, setups and should_fail do, so it also runs once with a
 * stand-in for every test. That builds the tests, as `meson test` would. */
#pragma once

#include "run/runners/runner.h"

extern const Runner meson_runner;

/* From a build folder's meson-info; NULL if it is not there. */
struct json_t *meson_introspect(const char *folder, const char *subject);
