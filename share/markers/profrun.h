/* Markers for profrun: regions that are not functions. See profrun(3).
 * Outside profrun they do nothing. Link with `pkg-config --libs profrun`. */
#ifndef PROFRUN_H
#define PROFRUN_H

/* Lazy binding would put the loader's work inside the region. */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 6
#define PROFRUN_API __attribute__((noplt, visibility("default")))
#elif defined(__GNUC__)
#define PROFRUN_API __attribute__((visibility("default")))
#else
#define PROFRUN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Opens and closes a region on the calling thread. Markers nest and recurse. */
PROFRUN_API void profrun_begin(const char *name);
PROFRUN_API void profrun_end(const char *name);
/* Keeps what was measured since the last dump in a file of its own, named after `label`. */
PROFRUN_API void profrun_dump(const char *label);
/* Drops what was measured since the last dump. */
PROFRUN_API void profrun_zero(void);
/* Nonzero if profrun started the program. */
PROFRUN_API int profrun_active(void);

/* Under plain valgrind, these start instrumentation, stop it, and dump. Under profrun, the first two open and close a
 * region that has the profile's name, and the third dumps. */
PROFRUN_API void callgrind_start(void);
PROFRUN_API void callgrind_stop(void);
PROFRUN_API void callgrind_dumpstats(void);

#ifdef __cplusplus
}
#endif

/* Makes the compiler compute a value that nothing else uses. */
#define PROFRUN_KEEP(value) \
    do { \
        __typeof__(value) profrun_kept = (value); \
        __asm__ __volatile__("" : : "m"(profrun_kept) : "memory"); \
    } while (0)

#endif
