#include "engines/callgrind/start_requests.h"

#include "engines/callgrind/address_space.h"
#include "engines/callgrind/replay.h"

/* The number is callgrind.h's. A site that keeps making other requests is given up, since each stop takes time. */
enum { START_REQUEST = ('C' << 24 | 'T' << 16) + 4, MOST_VAIN_HITS = 1000 };

static bool expects_request(const Method *method)
{
    return method->beginning == BEGIN_AT_MARKER || method->beginning == BEGIN_ON_REQUEST ||
           (method->macros & MACRO_START);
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

static void clear_sites(Image *image)
{
    EACH (site, image->request_sites)
        image_release_breakpoint(image, site->address);
    image->request_sites.count = 0;
}

static bool may_hold_requests(const Images *images, const Object *object)
{
    return object_section(object, ".note.profrun", NULL) ||
           (!images->method->uses_markers && !object_is_system(object));
}

/* The loader's hook is kept among the sites. */
static void find_sites(Images *images, Image *image)
{
    SCRATCH(arena);
    RequestSites sites = {0};
    Mappings mappings = procfs_mappings(&arena, image->remote.pid);
    EACH (mapping, mappings) {
        bool is_first = mapping->offset == 0 && (mapping == mappings.items || !equal(mapping[-1].path, mapping->path));
        const Object *object =
            is_first && !is_valgrind_object(mapping->path) ? images_object(images, mapping->path) : NULL;
        if (object && may_hold_requests(images, object))
            add_sites(&arena, &sites, object, mapping->start - object->first_address);
    }
    if (image_find_loader_hook(images, image) && image->loader_hook)
        PUSH(&arena, sites, (RequestSite){image->loader_hook, 0});
    EACH (site, sites)
        image_hold_breakpoint(image, site->address);
    clear_sites(image);
    EACH (site, sites)
        PUSH(&image->remote.arena, image->request_sites, *site);
}

void start_requests_watch(Images *images, Image *image)
{
    if (expects_request(images->method) && image->remote.processor && !(images->method->uses_markers && image->is_on))
        find_sites(images, image);
}

static bool is_about_to_start(Image *image)
{
    Remote *remote = &image->remote;
    uint64_t arguments = remote_registers(remote, image->stop.thread).values[remote->processor->result_register];
    uint64_t request;
    return remote_read_memory(remote, arguments, &request, sizeof request) && request == START_REQUEST &&
           !image_is_instrumenting(image);
}

static void on_request(Images *images, Image *image, RequestSite *site)
{
    if (!is_about_to_start(image)) {
        if (++site->vain_hits == MOST_VAIN_HITS) {
            image_release_breakpoint(image, site->address);
            *site = image->request_sites.items[--image->request_sites.count];
        }
        return;
    }
    images->expected_starts++;
    image->chosen_start = images->method->uses_markers ? "the first marker" : "the program's request";
    replay_threads(images, image, site->address + image->remote.processor->client_request.length);
    if (images->method->uses_markers)
        clear_sites(image);
}

void start_requests_on_breakpoint(Images *images, Image *image)
{
    EACH (site, image->request_sites) {
        if (site->address != image->stop.pc)
            continue;
        if (site->address == image->loader_hook)
            find_sites(images, image);
        else
            on_request(images, image, site);
        return;
    }
}

void start_requests_confirm(Images *images)
{
    if (images->expected_starts > 0)
        images->expected_starts--;
    else if (expects_request(images->method))
        WARN(images->job->arena, images->measurement->warnings,
             "the program began instrumentation where profrun could not replay its stack to callgrind%s, so later "
             "calls may be missed; use `instr-atstart: yes`",
             images->method->valgrind.vgdb ? "" : " (no usable vgdb was found)");
}
