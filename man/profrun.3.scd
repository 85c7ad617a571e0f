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

A _marker_ makes a region of any stretch of code. Put *profrun_begin* and *profrun_end* around it:

```
profrun_begin("frame");
update();
draw();
profrun_end("frame");
```

Then *profrun ./app* measures the region "frame". If the profile has no regions, every marker is a region. Otherwise the region
key *marker* selects one. Outside profrun, the calls do nothing.

A marker applies to the calling thread. Markers may nest, recurse, alternate millions of times and run on many threads, but they
do not work in signal handlers. *calls* counts the outermost entries, and profrun reports an unbalanced marker by name. A run may
have 64 markers, with names shorter than 128 bytes.

Markers work with every engine except DHAT. *profrun-engines*(7) has the restrictions of engines other than profgrind.

*profrun_dump*
	Writes the counts since the last dump to a file with this label.

*profrun_zero*
	Discards the counts since the last dump.

*profrun_active*
	Returns nonzero if profrun started the program.

*PROFRUN_KEEP*
	Makes the compiler compute a value that nothing else uses.

*profrun_dump* and *profrun_zero* need profgrind or callgrind. If the regions are markers, both act on the calling thread.

The library also has *callgrind_start*, *callgrind_stop* and *callgrind_dumpstats*. Under plain valgrind, these are callgrind's
client requests. Under profrun with no regions in the profile, the first two mark the run's only region, and are safe in a loop.

# OVERHEAD

A region's total leaves out the library's own instructions, but includes the two or three instructions that call the library.

The total can also include the loader's work to resolve the first call of *profrun_end*. This does not happen if the program is
built by gcc, linked statically, or linked with *-z now*, which pkg-config adds.

If you link _libprofrun.a_ and then strip the program, profrun cannot recognise the library's instructions, and counts them.

# BINDINGS

The bindings are installed in the folder that *pkg-config --variable=bindingsdir profrun* prints.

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

Rust: depend on the crate in _rust/_ by its path. The crate finds _libprofrun.a_ through pkg-config, or in *PROFRUN_LIB_DIR*. It
also has *dump*, *zero* and *active*.

```
let _guard = profrun::region("frame");
```

Fortran: compile _fortran/profrun.f90_ with the program. Trailing blanks are not part of a name.

```
use profrun
call profrun_begin("frame")
call profrun_end("frame")
```

Python: put _python/_ on *PYTHONPATH*. The module also has *dump*, *zero* and *active*. The region includes the
interpreter's work to enter and leave it.

```
with profrun.region("frame"): ...

@profrun.region("step")
def step(): ...
```

# CALLGRIND'S OWN MACROS

A program with CALLGRIND\_\* macros works unchanged, with these settings:

- *instr-atstart: no* for CALLGRIND_START_INSTRUMENTATION
- *collect-atstart: no* for CALLGRIND_TOGGLE_COLLECT

Without the setting, profrun warns, and limits fail if counts were lost. Each CALLGRIND_DUMP_STATS_AT writes a file with its
label.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-engines*(7)
