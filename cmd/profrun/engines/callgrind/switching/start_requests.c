#include "engines/callgrind/switching/start_requests.h"

#include "engines/callgrind/switching/address_space.h"
#include "engines/callgrind/switching/replay.h"

/* The number is callgrind.h's. A site that keeps making other requests is given up, since each stop takes time. */
enum { START_REQUEST = ('C' << 24 | 'T' << 16) + 4, MAX_NEEDLESS_HITS = 1000 };

static bool expects_request(const CallgrindPlan *plan)
{
    return plan->beginning == BEGIN_AT_MARKER || plan->beginning == BEGIN_ON_REQUEST ||
           (plan->counting.macros & MACRO_START);
}

static void add_sites(Arena *arena, RequestSites *sites, const Object *object, uint64_t bias)
{
    uint64_t start;
    const Elf_Data *text = object->processor ? object_section(object, ".text", &start) : NULL;
    if (!text || !text->d_buf)
        return;
    Code request = object->processor->client_request;
    const char *code = text->d_buf, *end = code + text->d_size;
    for (const char *next = code; (next = memmem(next, (size_t)(end - next), request.bytes, request.length)); next++)
        PUSH(arena, *sites, (RequestSite){bias + start + (uint64_t)(next - code), 0});
}

static void clear_sites(Tracee *tracee)
{
    EACH (site, tracee->request_sites)
        remote_release_breakpoint(&tracee->remote, site->address);
    tracee->request_sites.count = 0;
}

static bool may_hold_requests(const Tracees *tracees, const Object *object)
{
    return object_section(object, ".note.profrun", NULL) ||
           (!tracees->plan->counting.uses_markers && !object_is_system(object));
}

/* The loader's hook is kept among the sites. */
static void find_sites(Tracees *tracees, Tracee *tracee)
{
    SCRATCH(arena);
    RequestSites sites = {0};
    Mappings mappings = procfs_mappings(&arena, tracee->remote.pid);
    EACH (mapping, mappings) {
        bool is_first = mapping->offset == 0 && (mapping == mappings.items || !equal(mapping[-1].path, mapping->path));
        const Object *object = is_first && !is_valgrind_object(mapping->path)
                                   ? loaded_object(tracees->plan->splitter.loaded, mapping->path)
                                   : NULL;
        if (object && may_hold_requests(tracees, object))
            add_sites(&arena, &sites, object, mapping->start - object->first_address);
    }
    if (tracee_find_loader_hook(tracees, tracee) && tracee->loader_hook)
        PUSH(&arena, sites, (RequestSite){tracee->loader_hook, 0});
    EACH (site, sites)
        remote_hold_breakpoint(&tracee->remote, site->address);
    clear_sites(tracee);
    EACH (site, sites)
        PUSH(&tracee->remote.arena, tracee->request_sites, *site);
}

void start_requests_watch(Tracees *tracees, Tracee *tracee)
{
    if (expects_request(tracees->plan) && tracee->remote.processor &&
        !(tracees->plan->counting.uses_markers && tracee->is_on))
        find_sites(tracees, tracee);
}

static bool is_about_to_start(Tracee *tracee)
{
    Remote *remote = &tracee->remote;
    uint64_t arguments = remote_registers(remote, tracee->stop.thread).values[remote->processor->result_register];
    uint64_t request;
    return remote_read_memory(remote, arguments, &request, sizeof request) && request == START_REQUEST &&
           !tracee_is_instrumenting(tracee);
}

static void on_request(Tracees *tracees, Tracee *tracee, RequestSite *site)
{
    if (!is_about_to_start(tracee)) {
        if (++site->needless_hits == MAX_NEEDLESS_HITS) {
            remote_release_breakpoint(&tracee->remote, site->address);
            *site = tracee->request_sites.items[--tracee->request_sites.count];
        }
        return;
    }
    tracees->expected_starts++;
    tracee->chosen_start = tracees->plan->counting.uses_markers ? "the first marker" : "the program's request";
    replay_threads(tracees, tracee, site->address + tracee->remote.processor->client_request.length);
    if (tracees->plan->counting.uses_markers)
        clear_sites(tracee);
}

void start_requests_on_breakpoint(Tracees *tracees, Tracee *tracee)
{
    EACH (site, tracee->request_sites) {
        if (site->address != tracee->stop.pc)
            continue;
        if (site->address == tracee->loader_hook)
            find_sites(tracees, tracee);
        else
            on_request(tracees, tracee, site);
        return;
    }
}

void start_requests_confirm(Tracees *tracees)
{
    if (tracees->expected_starts > 0)
        tracees->expected_starts--;
    else if (expects_request(tracees->plan))
        WARN(tracees->job->arena, tracees->measurement->caveats, LOST_CALLS,
             "the program began instrumentation where profrun could not replay its stack to callgrind%s, so later "
             "calls may be missed; %s",
             tracees->plan->valgrind.vgdb ? "" : " (no usable vgdb was found)", tracees_start_remedy(tracees));
}
