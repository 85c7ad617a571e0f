#pragma once

#define PROFRUN_VERSION "0.1.0"
