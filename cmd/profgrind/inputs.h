/* Tells profrun which files the program opens to read, or looks for in vain, and how it first found each. */
#pragma once

#include "profgrind/core.h"

void inputs_before_call(UInt number, const UWord *arguments);
