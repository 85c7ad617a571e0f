/* profgrind: a valgrind tool that counts a program's instructions by region. profrun starts it, with a plan. */
#include "profgrind/counts.h"
#include "profgrind/instrument.h"
#include "profgrind/markers.h"
#include "profgrind/process.h"
#include "profgrind/regions.h"

#include "profgrind/allocators.h"
#include "profgrind/errands.h"
#include "profgrind/heap.h"
#include "profgrind/programs.h"
#include "profgrind/turns.h"
#include "pub_tool_options.h"

#define OUTPUT_OPTION "--profgrind-out-file="

static const char *counts_path;

/* The linker substitutes this for valgrind's reader of symbols and debug information, since profrun reads those itself.
 * Start-up then takes a third of the time, and no kind of DWARF can stop a run. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
ULong __wrap_vgPlain_di_notify_mmap(void);
ULong __wrap_vgPlain_di_notify_mmap(void)
{
    return 0;
}

/* This disables valgrind's three type checks of each block, which take a seventh of the time to translate it. */
void __wrap_sanityCheckIRSB(void);
void __wrap_sanityCheckIRSB(void)
{
}
/* NOLINTEND(bugprone-reserved-identifier) */

static Bool take_option(const HChar *option)
{
    if (!VG_STREQN(sizeof OUTPUT_OPTION - 1, option, OUTPUT_OPTION))
        return programs_take_option(option);
    counts_path = VG_(expand_file_name)(OUTPUT_OPTION, option + sizeof OUTPUT_OPTION - 1);
    return True;
}

static void print_usage(void)
{
    VG_(printf)("    " OUTPUT_OPTION "FILE  profrun's file of counts, beside its plan\n");
}

static void begin(void)
{
    if (!counts_path)
        give_up("it has no plan; run it through profrun");

    /* VG_(dirname) overruns its buffer on a long path. */
    char *folder = VG_(strdup)("profgrind.folder", counts_path);
    *VG_(strrchr)(folder, '/') = '\0';
    plan_open(folder);
    counts_open(counts_path, plan.board);
    scopes_init();
    frames_init();
    regions_init();
    errands_init();
    turns_init();
    heap_init();
    allocators_init();
    markers_init();
    process_begin();
}

static void finish(Int status)
{
    (void)status;
    process_end();
}

static void declare(void)
{
    VG_(details_name)("profgrind");
    VG_(details_version)(NULL);
    VG_(details_description)("profrun's counter of regions");
    VG_(details_copyright_author)
    ("Part of profrun. It is linked with valgrind's core, and comes under valgrind's GPL.");
    VG_(details_bug_reports_to)("profrun's maintainers");
    VG_(details_avg_translation_sizeB)(250);
    VG_(basic_tool_funcs)(begin, instrument, finish);
    VG_(needs_command_line_options)(take_option, print_usage, print_usage);
    instrument_init();
    process_watch();
}

VG_DETERMINE_INTERFACE_VERSION(declare)
