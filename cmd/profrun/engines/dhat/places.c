#include "engines/dhat/places.h"

#include "base/files.h"
#include "symbols/demangle.h"
#include "symbols/line_table.h"

typedef struct {
    Location location;
    uint64_t is_whole_function;
} PlaceKey;

typedef struct {
    PlaceKey key;
    const CodePlace *place;
} KnownPlace;

typedef struct {
    const RealFunction *function;
    Name file;
} FunctionFile;

Places places_open(LoadedObjects *loaded)
{
    return (Places){
        .loaded = loaded, .places = TABLE(PlaceKey, KnownPlace), .function_files = TABLE(void *, FunctionFile)};
}

void places_close(Places *places)
{
    branches_close(&places->branches);
    arena_release(&places->arena);
}

/* The line tables of the system's libraries are slow to decompress, so for those valgrind's lines are used. */
static Site site_in_source(Location location)
{
    if (!location.object || object_is_system(location.object))
        return (Site){.file = intern("???")};
    SourcePosition position = object_position_at(location.object, location.address);
    return (Site){position.file, .line = position.line};
}

static Name name_of(const CodePlace *place)
{
    SCRATCH(arena);
    const RealFunction *function = place->function;
    if (function && function->symbol)
        return demangled_name(intern(function->symbol));
    return intern(address_name(&arena, function ? function->address : place->address));
}

/* All the places of a function must give it the same file. */
static Name file_of_function(Places *places, const CodePlace *place, Name seen_in)
{
    FunctionFile *known = table_put(&places->arena, &places->function_files, &place->function);
    if (place->function && !known->file)
        known->file = place->site.frame ? source_frame_outermost(place->site.frame)->file : seen_in;
    return known->file ? known->file : seen_in;
}

static const CodePlace *place_at(Places *places, PlaceKey key, const HeapFrame *frame)
{
    KnownPlace *known = table_put(&places->arena, &places->places, &key);
    if (known->place)
        return known->place;
    const Object *object = key.location.object;
    Name path = intern(object ? object->path : "???");
    FrameIndex *frames = object ? loaded_frames(places->loaded, path) : NULL;
    bool has_line = frame && frame->file;
    CodePlace *place = NEW(&places->arena, CodePlace, 1);
    *place = (CodePlace){object,
                         object ? branches_function_at(&places->branches, key.location) : NULL,
                         key.location.address,
                         key.is_whole_function,
                         .site = has_line ? (Site){frame->file, .line = frame->line} : site_in_source(key.location),
                         .number = places->places.count - 1};
    place->site.frame = frames ? frame_index_find(frames, place->address) : NULL;
    if (place->is_whole_function && place->site.frame) {
        const SourceFrame *real = source_frame_outermost(place->site.frame);
        place->site = (Site){real->file, .line = real->line, .frame = real};
    }
    Name file = has_line && frame->function_file ? frame->function_file : place->site.file;
    place->key = (FunctionKey){name_of(place), file_of_function(places, place, file), .object = path};
    return known->place = place;
}

/* How well a location fits what valgrind says of a frame. */
static int likeness(Places *places, Location location, const HeapFrame *frame)
{
    SCRATCH(arena);
    if (frame->object)
        return equal(frame->object, location.object->path) ? 4 : 0;
    Site site = site_in_source(location);
    const RealFunction *function = branches_function_at(&places->branches, location);
    return 2 * (frame->file && site.line == frame->line &&
                equal(path_normal(&arena, site.file), path_normal(&arena, frame->file))) +
           (function && function->symbol && equal(demangle(&arena, function->symbol), frame->name));
}

/* A library may be loaded at the address of an unloaded one, so the object that best fits the frame is chosen. */
const CodePlace *places_find(Places *places, const Image *image, const HeapFrame *frame)
{
    Location found = {NULL, frame->address};
    EACH (placed, image->objects) {
        Location location = {placed->object, frame->address - placed->bias};
        if (location.address - placed->object->first_address < UINT32_MAX &&
            object_code(location.object, location.address, 1) &&
            (!found.object || likeness(places, location, frame) >= likeness(places, found, frame)))
            found = location;
    }
    return place_at(places, (PlaceKey){found, false}, frame);
}

const CodePlace *places_of_jump(Places *places, Location jump)
{
    return place_at(places, (PlaceKey){jump, false}, NULL);
}

const CodePlace *places_of_function(Places *places, const RealFunction *function)
{
    return place_at(places, (PlaceKey){{function->object, function->address}, true}, NULL);
}
