profrun-regions(7)

# NAME

profrun-regions - what a region includes

# DESCRIPTION

A region includes all the work that its code causes: the functions that it calls, its inlined copies, the threads that work for
it, and the programs that it starts. The summary says how much of the work ran elsewhere:

```
$ profrun -f hand_over ./app
hand_over: 1 call, 10,002,896 Ir
  10,001,974 Ir (100.0%) ran on other threads
```

profrun charges each instruction to its regions as it runs. So totals, functions' costs and calls are exact, and do not depend on
profrun's timing. This page describes the default engine, profgrind; *profrun-engines*(7) says how the others differ.

# INLINED CODE

An _inlined copy_ is the code of a function that the compiler has placed inside another function, its _host_. A _real call_ is a
call that was not inlined.

With *-g*, profrun knows the source function of each instruction, even after LTO. An inlined function can then be a region, and
the summary says how much of a region ran in copies. Without *-g*, only real calls count.

A copy has a cost, but no calls. So *calls*, *Ir/call* and *separate: [calls]* cover only the real calls.

These features need real calls: *within*, *from*, *to*, *skip*, *count*, *threads: all*, *instr-atstart*, and a limit on a
function's calls. Each warns if its function has copies, and refuses a function that has only copies. A region's copies do count
under a real call of its *within* function.

Sometimes the debug information cannot tell overloads apart. All copies with that name then count, with a warning. This happens
after *-g1* or *-gline-tables-only*, and with gcc for a static C++ function that has no real overload to identify it.

profrun follows debug information that *dwz*(1) moved to a supplementary file. If that file is missing, the region is refused.

# LIBRARY CODE

*report --by own* charges library code to the line of yours that called or inlined it. The profile's *own-code* says which files
are yours. The rows add up to the region's total. In a comparison, a row also shows the library functions that the line calls:

```
w.cc:4  +1,975,270  malloc 0 → 10,000 calls, free 0 → 10,000 calls  (in work)
```

A row names the library functions that the line calls directly, such as *strtod*. It also looks through the language's standard
library, as from std::string to *malloc*, where the count is certain.

A callback, such as the comparison of *qsort*, is charged to its own lines. If several lines call library code that calls back,
they share that library code in proportion. An instruction without a line is charged to the first line of its function.

# THREADS

By default (*threads: auto*), a region includes the threads that it starts, its OpenMP sections, and a pool that it wakes and
waits for. It leaves out unrelated threads. Another thread's own call of the region's function is a separate call.

In these cases profrun cannot tell whether another thread worked for the region:

- The region woke or started the thread, and did not wait for it. A logger is an example.
- The pool served other threads at the same time.
- A thread waited by spinning, yielding or sleeping, as OpenBLAS does.
- The region or its threads read a pipe, an eventfd or a local socket, and another thread wrote to one meanwhile.

If the doubtful work is over 1% of the region and over 2,000 instructions, the summary shows the total with and without it, and
the region's limits fail. They also fail if the region spends over 1% spinning. To resolve this, set *threads: own* or *threads:
all*.

With *threads: all*, overlapping calls form one window, with a warning. *skip* and *count* keep or skip such calls together, and
the region's limits then fail.

An OpenMP program gets OMP_WAIT_POLICY=passive, so that idle threads do not spin. profrun does not set the variable if you have
set it, or if every region has *threads: own*.

# CHILD PROGRAMS

A region includes a program that it starts and waits for, with that program's start-up. This covers *system*(3), *popen*(3),
*posix_spawn*(3), and a fork with an exec.

In two cases the child's work is not counted, and the region's limits fail. If you intend that, set *children: no* or
*children.skip*.

- The region does not wait for the child. profrun does not wait either, and the child continues under valgrind.
- valgrind cannot run the child, because it is setuid, 32-bit, or built with a sanitizer. The child runs natively.

profrun follows all child programs with *children: yes*, if the command is a script, or if the program does not link a region's
*object*. It then looks for each name in every program. So a misspelt name shows only after the run, as a region that measured
nothing.

# THE HEAP

*events: [heap]* counts the allocations of any kind of region. The built-in profile *heap* sets this, and shows bytes first:

```
profrun -p heap -f parse ./app
profrun report --by own
profrun -p heap -f parse --limit blocks:0 --limit peak:4MiB ./app
```

|[ *bytes*
:< the total size of the region's allocations
|  *blocks*
:  the number of its allocations
|  *peak*
:  the most memory that its blocks held at once
|  *unfreed*
:  the memory that its blocks still held at exit

A block belongs to the region that allocated it, wherever it is freed. A size of 0 counts as 1 byte, and *realloc*(3) counts as a
new block of the new size. A memory pool counts once, when it is allocated. A pool in a static array does not count.

profrun watches the program's own allocator, so counting the heap does not change *Ir*. It recognises the *malloc*(3) family,
*new*, jemalloc, mimalloc and Rust's global allocator, linked statically or dynamically. Python gets PYTHONMALLOC=malloc so that
its objects are seen, which does change its *Ir*.

*peak* is the highest peak of any one process or rank, never a sum. The files of single calls, threads and dumps have no *peak* or
*unfreed*. After *\_exit*(2) or a fatal signal, libc's own buffers count as *unfreed*.

A region's heap limits fail if it allocates memory that profrun cannot see:

- It calls *mmap*(2) or *sbrk*(2) directly, as a garbage collector does.
- It uses a Rust #[global_allocator] that is inlined and calls none of the allocators above. Mark its methods #[inline(never)].

# COROUTINES AND FIBERS

The name of a coroutine or a Rust *async fn* includes its body. A Rust function includes its async blocks. *calls*, *skip* and
*count* count every entry: the creating call unless it is inlined, each resumption, and in C++ the destruction.

profrun follows fibers, generators and *swapcontext*(3), whichever code switches the stacks. A suspended call counts nothing until
it resumes, and remains one call.

While the code that created a fiber waits for it, the fiber's work also belongs to the regions that are open in that code. At
other times, it belongs to the regions that are open on the thread's own stack. So:

- A generator is part of the region that runs it.
- A scheduler's region includes all of its fibers.
- Fibers that switch to one another are not part of each other.

# COUNTING RULES

- A PLT stub is charged to the calling line. A function's cold section is charged to the function.
- A jump to a function's entry is a call, unless it is that function's own loop. Code that is reached by a jump into the middle of
  another function is charged to the function that jumped.
- A signal handler is not part of the call that it interrupts. The handler's own calls of a region count. However, without
  *within*, its call of the interrupted function does not count.
- *skip* and *count* number calls in the order in which they end. A call that forks is numbered at the fork, and includes the
  child's share.
- All code that is in no file, such as a JIT's, is one function, "(generated code)".
- The last few instructions before a thread exits are not counted. Neither are those between the last branch and a fault.

The program's own work can vary between runs. A system call that a signal interrupts runs again, and libc's work to start or join
a thread varies by up to 400 instructions.

# WARNINGS

In two cases profrun warns, and the region's limits fail:

- Stacks are copied or moved inside the region, as in Go, in Haskell and with split stacks.
- The program loaded a different copy of a library than the one in which profrun looked up the names.

In these cases profrun warns that the figure may not be the one you meant:

*Inlined function*
	A function is inlined where real calls are needed, or the debug information that would show its copies cannot be read.

*Ambiguous name*
	A bare name also matches a function of the standard library, a system library or another crate. For *functions*, profrun warns
	only if that other function opened the region.

*Folded function*
	The function was merged with an identical one, and includes that function's calls. profrun always detects folding by the
	linker. Folding by the compiler needs debug information. For rustc and LTO, the source must also be present, and call the
	other function by name.

*Symbol that does not demangle*
	A symbol contains the name, but cannot be demangled, as with clang 19's constrained templates. It still matches if it is in no
	namespace or class.

*Refused system call*
	valgrind refused a system call, so the program took another path.

*rep instruction*
	One *rep* instruction makes up at least a quarter of the region, because it counts once for each byte or word. This warning
	needs line information.

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-gate*(7), *profrun-engines*(7)
