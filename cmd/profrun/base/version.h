/* The release's number. The Makefile reads it from here, and the Debian changelog must agree. */
#pragma once

#define PROFRUN_VERSION "0.2.0"
