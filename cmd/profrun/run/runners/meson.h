/* `meson test`. meson's introspection does not show the effect of filters, setups or should_fail, so meson also runs
 * once with a stand-in (see stand_in.h) for every test. That run builds the tests too. */
#pragma once

#include "run/runners/runner.h"

extern const Runner meson_runner;

/* Reads intro-SUBJECT.json in a build folder's meson-info. NULL if it is not there. */
struct json_t *meson_introspect(const char *folder, const char *subject);
