#include "engines/native/xray/setup.h"

#include <sys/stat.h>

#include "symbols/branches.h"
#include "symbols/demangle.h"

enum { SLED_TAIL = 2, SLED_CODE_LENGTH = 11, RELATIVE_SINCE_VERSION = 2 };

typedef struct {
    uint64_t address;
    const char *symbol;
    uint64_t number;
} KnownFunction;

typedef struct {
    uint32_t caller, callee; /* the second is 0 if it has no sleds, or is not known */
    Destination destination;
} TailSled;
typedef VECTOR(TailSled) TailSleds;

Sleds read_sleds(Arena *arena, const Object *object)
{
    Sleds sleds = {0};
    uint64_t base = 0;
    const Elf_Data *data = object_section(object, "xray_instr_map", &base);
    for (size_t at = 0; data && at + sizeof(Sled) <= data->d_size; at += sizeof(Sled)) {
        Sled sled;
        memcpy(&sled, (const char *)data->d_buf + at, sizeof sled);
        if (sled.version >= RELATIVE_SINCE_VERSION) {
            sled.address += (int64_t)(base + at);
            sled.function += (int64_t)(base + at + offsetof(Sled, function));
        }
        PUSH(arena, sleds, sled);
    }
    return sleds;
}

/* XRay numbers the functions in the order of their sleds. */
static Table number_functions(Arena *arena, Tracing *tracing, Sleds sleds)
{
    const Object *object = tracing->job->program->executable;
    Table known = TABLE(uint64_t, KnownFunction);
    EACH (symbol, object->functions)
        ((KnownFunction *)table_put(arena, &known, &symbol->address))->symbol = symbol->name;
    EACH (sled, sleds) {
        KnownFunction *function = table_put(arena, &known, &sled->function);
        if (sled == sleds.items || sled->function != sled[-1].function)
            function->number =
                tracing_add_function(tracing, (TracedFunction){function->symbol, object, function->address});
    }
    return known;
}

static TailSleds find_tail_sleds(BranchFinder *branches, const Object *object, Sleds sleds, const Table *known)
{
    TailSleds found = {0};
    EACH (sled, sleds) {
        if (sled->kind != SLED_TAIL)
            continue;
        Destination destination =
            branches_jumped_to(branches, (Location){object, (uint64_t)sled->address + SLED_CODE_LENGTH});
        const RealFunction *function = destination.function;
        const KnownFunction *caller = table_get(known, &sled->function),
                            *callee =
                                function && function->object == object ? table_get(known, &function->address) : NULL;
        PUSH(&branches->arena, found,
             (TailSled){(uint32_t)caller->number, callee ? (uint32_t)callee->number : 0, destination});
    }
    return found;
}

/* A function's time ends with that of its tail call, so the callee is needed too. */
static const bool *choose_outer_functions(Arena *arena, const Tracing *tracing, TailSleds tail_sleds)
{
    bool *is_chosen = NEW(arena, bool, tracing->functions.count);
    for (size_t i = 1; i < tracing->functions.count; i++) {
        Roles roles = tracing->roles.items[i];
        const char *symbol = tracing->functions.items[i].symbol;
        is_chosen[i] = roles.member || roles.within || roles.exclude ||
                       (tracing->start.regions.inside && symbol && equal(symbol, "main"));
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        EACH (sled, tail_sleds)
            if (sled->callee && is_chosen[sled->caller] && !is_chosen[sled->callee])
                has_grown = is_chosen[sled->callee] = true;
    }
    return is_chosen;
}

static void list_idle_sleds(const Object *object, Sleds sleds, const Table *known, const bool *is_chosen,
                            XRaySetup *setup)
{
    IdleSled *idle = (IdleSled *)(setup->functions + setup->function_count);
    EACH (sled, sleds) {
        const unsigned char *code = object_code(object, (uint64_t)sled->address, sizeof idle->code);
        if (!code || is_chosen[((const KnownFunction *)table_get(known, &sled->function))->number])
            continue;
        idle[setup->idle_count].address = (uint64_t)sled->address;
        memcpy(&idle[setup->idle_count++].code, code, sizeof idle->code);
    }
}

/* Many functions end with a tail call to free or delete, whose time is too short to warn of. */
static bool is_brief(Destination destination)
{
    const char *name = destination.import ? destination.import : "";
    return equal(name, "free") || starts_with(name, "_ZdlPv") || starts_with(name, "_ZdaPv");
}

/* XRay reports a tail call as the caller's end, so the handler must know what may be its callee. */
static void note_tail_calls(TailSleds tail_sleds, XRaySetup *setup)
{
    EACH (sled, tail_sleds) {
        XRayFunction *caller = &setup->functions[sled->caller];
        if (sled->callee)
            caller->tail_targets |= UINT64_C(1) << sled->callee % 64;
        else if (sled->destination.is_pointer && setup->patches_all)
            caller->tail_targets = UINT64_MAX;
        else
            caller->has_unseen_tail |= !is_brief(sled->destination);
    }
}

XRaySetup *xray_make_setup(Tracing *tracing, size_t *size)
{
    const Job *job = tracing->job;
    const Object *object = job->program->executable;
    BranchFinder branches = {0};
    Arena *scratch = &branches.arena;
    Sleds sleds = read_sleds(scratch, object);
    Table known = number_functions(scratch, tracing, sleds);
    TailSleds tail_sleds = find_tail_sleds(&branches, object, sleds, &known);
    bool patches_all = job->profile->inner != NO;
    *size = sizeof(XRaySetup) + tracing->functions.count * sizeof(XRayFunction) +
            (patches_all ? 0 : sleds.count * sizeof(IdleSled));
    XRaySetup *setup = arena_alloc(job->arena, *size);
    struct stat file = {0};
    stat(object->path, &file);
    *setup = (XRaySetup){file.st_dev,
                         file.st_ino,
                         object_function(object, "__xray_set_handler")->address,
                         object_function(object, "__xray_patch")->address,
                         tracing->start,
                         patches_all,
                         .function_count = tracing->functions.count};
    for (size_t i = 0; i < tracing->functions.count; i++)
        setup->functions[i].roles = tracing->roles.items[i];
    if (!patches_all)
        list_idle_sleds(object, sleds, &known, choose_outer_functions(scratch, tracing, tail_sleds), setup);
    note_tail_calls(tail_sleds, setup);
    branches_close(&branches);
    return setup;
}

static bool can_unwind(const Program *program)
{
    static const char *const signs[] = {"__gxx_personality_v0", "_d_throw_exception", "longjmp", "_longjmp",
                                        "siglongjmp",           "__longjmp_chk"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (program_holder_of(program, signs[i]))
            return true;
    return false;
}

void xray_warn_of_unseen_ends(const Tracing *tracing, const XRaySetup *setup, Caveats *caveats)
{
    const Job *job = tracing->job;
    for (size_t i = 1; i < tracing->functions.count; i++) {
        const XRayFunction *function = &setup->functions[i];
        const char *symbol = tracing->functions.items[i].symbol;
        const char *name = function->endings && symbol ? brief_name(job->arena, demangled_name(intern(symbol))) : "???";
        if (function->endings & ENDED_BY_UNSEEN_TAIL)
            WARN(job->arena, *caveats, LOST_CALLS,
                 "'%s' ended with a tail call that XRay could not follow, so the time of that call is not counted "
                 "correctly; build with -fno-optimize-sibling-calls, or use uftrace",
                 name);
        if ((function->endings & ENDED_UNSEEN) && !equal(name, "main") && can_unwind(job->program))
            WARN(job->arena, *caveats, NOTE_ENGINE,
                 "a call of '%s' never returned. If an exception or longjmp left it, its time runs on until the next "
                 "call that is timed; measure without `inner: no`, or use uftrace",
                 name);
    }
}
