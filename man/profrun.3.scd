profrun(3)

# NAME

profrun_begin, profrun_end, profrun_dump, profrun_zero, profrun_active - mark regions for profrun

# SYNOPSIS

```
#include <profrun.h>

void profrun_begin(const char *name);
void profrun_end(const char *name);
void profrun_dump(const char *label);
void profrun_zero(void);
int profrun_active(void);
PROFRUN_KEEP(value);
```

Compile and link with *pkg-config --cflags --libs profrun*, or with _libprofrun.a_. It depends on libc alone.

# DESCRIPTION

*profrun_begin* and *profrun_end* mark a region on the calling thread. Markers nest, recurse and work on many threads, but
not in signal handlers. *calls* counts the outermost entries. An unbalanced marker is reported by name. Outside profrun, the
calls do nothing.

With no regions in the profile, every marker is one. Otherwise *marker:* selects them. A run takes 64 markers, with names
under 128 bytes. They drive whichever engine is running.

Under profgrind and callgrind, *profrun_dump* keeps what was measured since the last dump in a file of its own, and *profrun_zero* drops
it. With markers as regions, both act on the calling thread. *profrun_active* is nonzero if profrun started the program.
*PROFRUN_KEEP* makes the compiler compute a value that nothing else uses.

*callgrind_start*, *callgrind_stop* and *callgrind_dumpstats* are callgrind's three client requests under plain valgrind.
Under profrun, with no regions in the profile, the first two mark the run's one region, and are safe in a loop.

# COST AND EXACTNESS

A total leaves out the library's own instructions, but not the two or three that call it. It also holds the loader's work for
the first call of *profrun_end*, unless the program is built by gcc, linked statically, or linked with *-z now* as
pkg-config does. If _libprofrun.a_ is linked into a program that is then stripped, its instructions cannot be told from the
program's, and are counted.

Markers may alternate and nest millions of times, and may share a run with other regions. Under callgrind they may not; see
*profrun-engines*(7).

# BINDINGS

They are installed in the folder that *pkg-config --variable=bindingsdir profrun* prints.

C++, from _profrun.hpp_:

```
profrun::region guard("frame");
profrun::keep(result);
```

D, with LDC or GDC: compile _d/profrun.d_ with the program.

```
import profrun;
auto guard = Region("frame");
```

Rust: depend on the crate in _rust/_ by its path. It finds _libprofrun.a_ through pkg-config, or in *PROFRUN_LIB_DIR*. It also
has *dump*, *zero* and *active*.

```
let _guard = profrun::region("frame");
```

Fortran: compile _fortran/profrun.f90_ with the program. Trailing blanks are not part of a name.

```
use profrun
call profrun_begin("frame")
call profrun_end("frame")
```

Python: put _python/_ on *PYTHONPATH*. It also has *dump*, *zero* and *active*. The interpreter's work to enter and leave
is part of the region.

```
with profrun.region("frame"): ...

@profrun.region("step")
def step(): ...
```

# CALLGRIND'S OWN MACROS

A program with CALLGRIND\_\* macros works unchanged. Use *instr-atstart: no* for CALLGRIND_START_INSTRUMENTATION, and
*collect-atstart: no* for CALLGRIND_TOGGLE_COLLECT; without them, profrun warns, and where counts were lost, no limit passes. Each CALLGRIND_DUMP_STATS_AT is kept under
its label.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-engines*(7)
