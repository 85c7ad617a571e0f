#include "profgrind/programs.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_vkiscnums.h"
#include "pub_tool_xarray.h"

#include "profgrind/counts.h"
#include "profgrind/errands.h"
#include "profgrind/regions.h"

#define PASSED_OPTION "--profgrind-from-parent-"
#define REGION_OPTION PASSED_OPTION "region="
#define NAME_OPTION PASSED_OPTION "name="

static const char *own_name;  /* its argv[0], as its parent gave it; or NULL */
static const char *variables; /* the environment variables for the next exec; or NULL */
static bool is_forked;

static const char *value_of(const char *option, const char *name)
{
    return VG_STREQN(VG_(strlen)(name), option, name) ? option + VG_(strlen)(name) : NULL;
}

bool programs_take_option(const char *option)
{
    if (value_of(option, REGION_OPTION))
        APPEND(plan.inherited, (UInt)VG_(strtoll10)(value_of(option, REGION_OPTION), NULL));
    if (value_of(option, NAME_OPTION))
        own_name = value_of(option, NAME_OPTION);
    return value_of(option, PASSED_OPTION) != NULL;
}

/* valgrind replaces argv[0] with the program's path, but some programs choose what to do by that name. */
static void restore_name(ThreadId thread)
{
    char **arguments = (char **)VG_(get_SP)(thread) + 1; /* NOLINT(performance-no-int-to-ptr) */
    SizeT length = VG_(strlen)(own_name);
    if (length > VG_(strlen)(arguments[0])) {
        SysRes room = VG_(am_mmap_anon_float_client)(VG_PGROUNDUP(length + 1), VKI_PROT_READ | VKI_PROT_WRITE);
        if (sr_isError(room))
            return;
        arguments[0] = (char *)sr_Res(room); /* NOLINT(performance-no-int-to-ptr) */
    } else {
        arguments[0] += VG_(strlen)(arguments[0]) - length;
    }
    VG_(strcpy)(arguments[0], own_name);
}

void programs_begin(ThreadId thread)
{
    if (own_name)
        restore_name(thread);
}

void programs_after_fork(void)
{
    is_forked = true;
    EACH (region, plan.inherited)
        counts_notice(NOTICE_INHERITED, *region);
}

static Account *owner_of(Account *account)
{
    return account->owner ? account->owner : account;
}

/* Whether the program after an exec counts for the account's region. An exec ends the process's own calls, so a region
 * of calls passes on only in a forked child, which its parent can wait for. */
static bool passes_on(Account *account)
{
    if (account->is_inherited)
        return true;
    if (plan.regions[account->region].kind == KIND_PROGRAM)
        return plan.settings.following != FOLLOWS_ALL && (is_forked || plan.settings.follows_own_exec);
    return is_forked && regions_will_keep(owner_of(account));
}

static void add_option(const char *name, const char *value)
{
    char *option = VG_(malloc)("profgrind.option", VG_(strlen)(name) + VG_(strlen)(value) + 1);
    VG_(strcat)(VG_(strcpy)(option, name), value);
    VG_(addToXA)(VG_(args_for_valgrind), &option);
}

/* A guest gets no vgdb, since it may outlive the workspace that holds vgdb's files. `name` may be NULL. */
static void pass_options(const Scope *scope, const char *name)
{
    XArray *options = VG_(args_for_valgrind);
    while (value_of(*(const char **)VG_(indexXA)(options, VG_(sizeXA)(options) - 1), PASSED_OPTION))
        VG_(dropTailXA)(options, 1);
    if (is_forked && plan.settings.following != FOLLOWS_ALL)
        add_option("--vgdb=no", "");
    for (UInt i = 0; i < scope->counting; i++) {
        if (!passes_on(scope->accounts[i]))
            continue;
        char number[16];
        VG_(sprintf)(number, "%u", scope->accounts[i]->region);
        add_option(REGION_OPTION, number);
        /* The run may end before the next program starts, so the notice is sent before the exec. */
        counts_notice(NOTICE_INHERITED, scope->accounts[i]->region);
    }
    if (name)
        add_option(NAME_OPTION, name);
}

/* profrun's description of the file, which is looked up by its real path. NULL if the file cannot be read. */
static const PlanCode *description_of(const char *path)
{
    char link[32], real[VKI_PATH_MAX] = "";
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    if (fd < 0)
        return NULL;
    VG_(sprintf)(link, "/proc/self/fd/%d", fd);
    SSizeT length = VG_(readlink)(link, real, sizeof real - 1);
    VG_(close)(fd);
    return length > 0 ? plan_object(real)->code : NULL;
}

/* Without this, the next valgrind would raise the limit again, and the program could then use or close the log's
 * descriptor. */
static void fix_limit_on_descriptors(void)
{
    struct vki_rlimit limit;
    VG_(getrlimit)(VKI_RLIMIT_NOFILE, &limit);
    limit.rlim_max = limit.rlim_cur;
    VG_(setrlimit)(VKI_RLIMIT_NOFILE, &limit);
}

/* The linker substitutes these two for valgrind's own functions, which valgrind calls on the way to an exec. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
Bool __real_vgPlain_should_we_trace_this_child(const HChar *path, const HChar **arguments);
Bool __wrap_vgPlain_should_we_trace_this_child(const HChar *path, const HChar **arguments);
HChar **__real_vgPlain_env_setenv(HChar ***environment, const HChar *name, const HChar *value);
HChar **__wrap_vgPlain_env_setenv(HChar ***environment, const HChar *name, const HChar *value);

Bool __wrap_vgPlain_should_we_trace_this_child(const HChar *path, const HChar **arguments)
{
    const Scope *scope = current_scope();
    bool is_wanted = plan.settings.following == FOLLOWS_ALL;
    for (UInt i = 0; plan.settings.following != FOLLOWS_NONE && i < scope->counting; i++)
        is_wanted |= passes_on(scope->accounts[i]);
    Bool is_setuid;
    if (!is_wanted || plan.board->is_over || !__real_vgPlain_should_we_trace_this_child(path, arguments) ||
        (VG_(check_executable)(&is_setuid, path, False) != 0 && !is_setuid))
        return False;
    const PlanCode *code = is_setuid ? NULL : description_of(path);
    if (!code || code->runs_natively) {
        regions_notice_counting(NOTICE_RUNS_NATIVELY);
        return False;
    }
    pass_options(scope, code->segment_count && arguments ? arguments[0] : NULL);
    fix_limit_on_descriptors();
    variables = code->variables;
    return True;
}

static bool has_variable(HChar **environment, const char *name)
{
    for (; environment && *environment; environment++)
        if (value_of(*environment, name) && *value_of(*environment, name) == '=')
            return true;
    return false;
}

HChar **__wrap_vgPlain_env_setenv(HChar ***environment, const HChar *name, const HChar *value)
{
    for (; variables && *variables; variables += VG_(strlen)(variables) + 1) {
        char *added = VG_(strdup)("profgrind.variable", variables), *sign = VG_(strchr)(added, '=');
        *sign = '\0';
        if (!has_variable(*environment, added))
            __real_vgPlain_env_setenv(environment, added, sign + 1);
    }
    return __real_vgPlain_env_setenv(environment, name, value);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* The ID of the child whose end the system call has reported; or 0. */
static UInt ended_child(UInt number, const UWord *arguments, UWord result)
{
    enum { STOPPED = 0x7f };
    Int status = 0;
    vki_siginfo_t details = {0};
    if (number == __NR_wait4)
        return read_program(arguments[1], &status, sizeof status) && (status & STOPPED) == STOPPED ? 0 : (UInt)result;
    if (number != __NR_waitid || !read_program(arguments[2], &details, sizeof details))
        return 0;
    return details.si_code <= VKI_CLD_DUMPED ? (UInt)details._sifields._sigchld._pid : 0;
}

void programs_check_call(UInt number, const UWord *arguments, UWord result)
{
    UInt pid = ended_child(number, arguments, result);
    const Scope *scope = top_node()->key.scope;
    for (UInt i = 0; pid && i < scope->counting; i++) {
        const Account *account = owner_of(scope->accounts[i]);
        *(AwaitedEntry *)counts_add(ENTRY_AWAITED, sizeof(AwaitedEntry)) =
            (AwaitedEntry){{account->region, regions_number_apart(account), .is_inherited = account->is_inherited},
                           pid,
                           scope->key.ambient->thread};
    }
    if (pid && scope->counting)
        counts_send();
}
