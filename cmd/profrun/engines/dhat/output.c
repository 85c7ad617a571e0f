#include "engines/dhat/output.h"

#include <errno.h>

#include "base/json.h"
#include "base/table.h"

enum { FILE_VERSION = 2 };

/* Paths and arguments may be any bytes, and JSON must be UTF-8. So each byte is read as the character of that number,
 * and turned back by as_bytes. */
static size_t read_as_characters(void *buffer, size_t size, void *stream)
{
    unsigned char *out = buffer;
    size_t length = 0;
    for (int byte; length + 2 <= size && (byte = getc_unlocked(stream)) != EOF;) {
        if (byte >= 0x80)
            out[length++] = 0xc0 | byte >> 6;
        out[length++] = byte & (byte >= 0x80 ? 0xbf : 0x7f);
    }
    return length;
}

static char *as_bytes(Arena *arena, const char *characters)
{
    char *bytes = copy(arena, characters), *out = bytes;
    for (const unsigned char *next = (const unsigned char *)characters; *next; next++) {
        bool is_pair = *next >= 0x80 && next[1];
        *out++ = (char)(is_pair ? *next << 6 | (next[1] & 0x3f) : *next);
        next += is_pair;
    }
    *out = '\0';
    return bytes;
}

/* Both a name and a path may hold " (", but the place is last, and its brackets balance. */
static char *find_place(char *text)
{
    int depth = 0;
    for (char *next = ends_with(text, ")") ? text + strlen(text) - 1 : text; next > text; next--) {
        depth += (*next == ')') - (*next == '(');
        if (depth <= 0 && *next == '(' && next[-1] == ' ')
            return next;
    }
    return NULL;
}

/* "0x109141: main (/src/a.cc:7)", "0x49047B9: ??? (in /lib/libc.so.6)" or "0x0: ???" */
static HeapFrame parse_frame(Arena *arena, const char *characters)
{
    char *rest, *text = as_bytes(arena, characters ? characters : "");
    HeapFrame frame = {.address = strtoull(text, &rest, 16)};
    frame.name = rest += strspn(rest, ": ");
    char *place = find_place(rest), *colon = place ? strrchr(place, ':') : NULL;
    if (!place)
        return frame;
    place[-1] = place[strlen(place) - 1] = '\0';
    frame.object = after(place, "(in /") ? place + strlen("(in ") : NULL;
    if (!frame.object && colon) {
        frame.function_file = frame.file = intern_bytes(place + 1, (size_t)(colon - place - 1));
        frame.line = (uint32_t)strtoul(colon + 1, NULL, 10);
    }
    return frame;
}

/* An inlined function has an entry of its own, before that of its host, and with the same address. */
static bool read_frames(Arena *arena, HeapFile *file, const json_t *numbers, HeapStack *stack)
{
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        json_int_t number = json_integer_value(json_array_get(numbers, i));
        if (number <= 0 || (size_t)number >= file->frames.count)
            return false;
        const HeapFrame *frame = &file->frames.items[number];
        HeapFrame *open = stack->frames.count ? AT(file->frames, stack->frames.items[stack->frames.count - 1]) : NULL;
        bool is_new = !open || open->address != frame->address;
        stack->depth += is_new || open == frame;
        if (is_new) {
            PUSH(arena, stack->frames, (uint32_t)number);
        } else if (open != frame) {
            open->name = frame->name;
            open->function_file = frame->file;
        }
    }
    return true;
}

static bool read_stacks(Arena *arena, json_t *root, HeapFile *file)
{
    json_int_t version, peak_time, end_time;
    json_t *stacks, *frames, *numbers;
    if (json_unpack(root, "{s:I, s:I, s:I, s:o, s:o}", "dhatFileVersion", &version, "tg", &peak_time, "te", &end_time,
                    "pps", &stacks, "ftbl", &frames) != 0 ||
        version != FILE_VERSION)
        return false;
    *file = (HeapFile){.peak_time = peak_time, .end_time = end_time};
    for (size_t i = 0; i < json_array_size(frames); i++)
        PUSH(arena, file->frames, parse_frame(arena, json_string_value(json_array_get(frames, i))));
    for (size_t i = 0; i < json_array_size(stacks); i++) {
        json_int_t bytes, blocks, peak, unfreed;
        if (json_unpack(json_array_get(stacks, i), "{s:I, s:I, s:I, s:I, s:o}", "tb", &bytes, "tbk", &blocks, "gb",
                        &peak, "eb", &unfreed, "fs", &numbers) != 0)
            return false;
        HeapStack stack = {.counts = {bytes, blocks, peak, unfreed}};
        if (!read_frames(arena, file, numbers, &stack))
            return false;
        PUSH(arena, file->stacks, stack);
    }
    return true;
}

bool heap_file_read(Arena *arena, const char *path, HeapFile *file, Error *error)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return FAIL(error, "cannot read DHAT's output: %s", strerror(errno));
    json_error_t problem;
    json_t *root = json_load_callback(read_as_characters, stream, 0, &problem);
    fclose(stream);
    if (!root)
        return FAIL(error, "DHAT's output is cut short or damaged; is the disk under TMPDIR full?\n  line %d: %s",
                    problem.line, problem.text);
    bool ok = read_stacks(arena, root, file);
    json_decref(root);
    return ok || FAIL(error, "DHAT's output is not a heap profile of version %d, which profrun reads", FILE_VERSION);
}

static uint64_t hash_of(const HeapFile *file, const HeapStack *stack)
{
    uint64_t hash = stack->depth;
    EACH (frame, stack->frames)
        hash = hash_bytes((const uint64_t[]){hash, file->frames.items[*frame].address}, 2 * sizeof(uint64_t));
    return hash;
}

/* Stacks that differ only in frames that DHAT leaves out have the same hash, so their inherited counts are pooled. */
void heap_file_subtract(HeapFile *child, const HeapFile *inherited)
{
    typedef struct {
        uint64_t hash;
        Count counts[HEAP_EVENT_COUNT];
    } Inherited;
    SCRATCH(arena);
    Table stacks = TABLE(uint64_t, Inherited);
    EACH (stack, inherited->stacks)
        counts_add(((Inherited *)table_put(&arena, &stacks, &(uint64_t){hash_of(inherited, stack)}))->counts,
                   stack->counts, HEAP_EVENT_COUNT);
    bool has_own_peak = child->peak_time > inherited->end_time;
    EACH (stack, child->stacks) {
        Inherited *left = table_get(&stacks, &(uint64_t){hash_of(child, stack)});
        for (size_t event = 0; left && event < HEAP_EVENT_COUNT; event++) {
            Count taken = event == HEAP_PEAK ? 0 : MIN(stack->counts[event], left->counts[event]);
            stack->counts[event] -= taken;
            left->counts[event] -= taken;
        }
        if (!has_own_peak)
            stack->counts[HEAP_PEAK] = 0;
    }
}
