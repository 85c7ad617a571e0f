#include "profgrind/examined.h"

#include "pub_tool_vkiscnums.h"

enum { SMALLEST_PAGE = 4096, KNOWN_PAGES = 256, WORD = sizeof(ULong), NO_CHARACTER = -1 };
/* No allocator grants more, and sums of such sizes cannot overflow. */
#define LARGEST_SIZE (1ULL << 36)
#define UNBOUNDED (~0ULL)

/* A cache of the end addresses of pages that are known to be readable. */
static Addr readable_pages[KNOWN_PAGES];
static bool has_no_measure;

void examined_forget_pages(void)
{
    VG_(memset)(readable_pages, 0, sizeof readable_pages);
}

/* A mapped page that lies past the end of its file faults when it is read. rt_sigprocmask tests for that safely: the
 * kernel reads the signal mask from the page before it rejects the invalid `how`. */
static __attribute__((noinline)) bool can_read(Addr page)
{
    if (!VG_(am_is_valid_for_client)(page, 1, VKI_PROT_READ))
        return false;
    return VG_(am_find_nsegment)(page)->kind != SkFileC ||
           sr_Err(call_system(__NR_rt_sigprocmask, ~0U, page, 0, sizeof(vki_sigset_t), 0)) != VKI_EFAULT;
}

/* How many bytes can be read from there to the end of its page. */
static inline UWord room_at(Addr address)
{
    Addr end = (address | (SMALLEST_PAGE - 1)) + 1, *known = &readable_pages[end / SMALLEST_PAGE % KNOWN_PAGES];
    if (UNLIKELY(*known != end || !end)) {
        if (!can_read(end - SMALLEST_PAGE)) {
            has_no_measure = true;
            return 0;
        }
        *known = end;
    }
    return end - address;
}

static inline ULong word_at(Addr address)
{
    return *(const ULong *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* 0 if it cannot be read. */
static inline Long character_at(Addr address, UInt width)
{
    if (!room_at(address) || (width > 1 && !room_at(address + width - 1)))
        return 0;
    return width == 1 ? *(const UChar *)address : *(const UInt *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static inline bool has_byte(ULong word, Long byte)
{
    const ULong ones = 0x0101010101010101;
    word ^= (ULong)byte * ones;
    return byte != NO_CHARACTER && ((word - ones) & ~word & ones << 7);
}

/* The functions below count characters, including the one at which they stop. */

static ULong until(Addr text, ULong bound, UInt width, Long wanted, Long other)
{
    for (ULong count = 0; count < bound;) {
        for (UWord room = width == 1 ? VG_MIN(room_at(text + count), bound - count - 1) : 0;
             room >= WORD && !has_byte(word_at(text + count), wanted) && !has_byte(word_at(text + count), other);
             room -= WORD)
            count += WORD;
        for (ULong end = VG_MIN(bound, count + WORD); count < end;) {
            Long found = character_at(text + count++ * width, width);
            if (found == wanted || found == other || has_no_measure)
                return count;
        }
    }
    return bound;
}

static ULong until_end(Addr text, ULong bound, UInt width)
{
    return until(text, bound, width, 0, NO_CHARACTER);
}

static ULong back_until(Addr memory, ULong length, Long wanted)
{
    for (ULong count = 1; count <= length; count++)
        if (character_at(memory + length - count, 1) == wanted || has_no_measure)
            return count;
    return length;
}

static Long folded(Long character, bool ignores_case)
{
    return ignores_case && character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

static ULong until_difference(Addr a, Addr b, ULong bound, UInt width, RoutineMeasure measure)
{
    Long end_mark = measure == BYTES_TO_DIFFERENCE ? NO_CHARACTER : 0;
    bool ignores_case = measure == BYTES_OF_LIKE_TEXT;
    for (ULong count = 0; count < bound;) {
        UWord in_a = width == 1 ? room_at(a + count) : 0, in_b = width == 1 ? room_at(b + count) : 0;
        for (UWord room = VG_MIN(VG_MIN(in_a, in_b), bound - count - 1);
             room >= WORD && word_at(a + count) == word_at(b + count) && !has_byte(word_at(a + count), end_mark);
             room -= WORD)
            count += WORD;
        for (ULong end = VG_MIN(bound, count + WORD); count < end; count++) {
            Long first = character_at(a + count * width, width), second = character_at(b + count * width, width);
            if (folded(first, ignores_case) != folded(second, ignores_case) || first == end_mark || has_no_measure)
                return count + 1;
        }
    }
    return bound;
}

/* The count includes the characters of the set itself. */
static ULong span(Addr text, Addr set, bool is_inside)
{
    ULong members[256 / 64] = {0}, size = 0, count = 0;
    for (Long member; (member = character_at(set + size++, 1));)
        members[member / 64] |= 1ULL << member % 64;
    for (Long found; (found = character_at(text + count++, 1)) && (members[found / 64] >> found % 64 & 1) == is_inside;)
        continue;
    return size + count;
}

static ULong search(Addr text, Addr wanted)
{
    enum { MAX_EFFORT = 16 };
    ULong length = until_end(wanted, UNBOUNDED, 1) - 1, count = length;
    for (ULong start = 0; !has_no_measure; start++) {
        ULong same = 0;
        while (same < length && character_at(text + start + same, 1) == character_at(wanted + same, 1))
            same++;
        count += same + 1;
        if (same == length || !character_at(text + start + same, 1))
            break;
        has_no_measure |= count > MAX_EFFORT * (start + length);
    }
    return count;
}

static ULong characters_examined(const RoutineKind *kind, UWord first, UWord second, ULong bound)
{
    UInt width = kind->is_wide ? sizeof(UInt) : 1;
    Long character = kind->is_wide ? (UInt)second : (UChar)second;
    switch ((RoutineMeasure)kind->measure) {
    case BYTES_NONE:
        break;
    case BYTES_ASKED:
        return bound;
    case BYTES_OF_ARRAY:
        return __builtin_mul_overflow(first, second, &bound) ? LARGEST_SIZE : bound;
    case BYTES_TO_END:
        return until_end(first, bound, width);
    case BYTES_COPIED:
        return until_end(second, bound, width);
    case BYTES_APPENDED:
        return until_end(first, UNBOUNDED, width) + until_end(second, bound, width);
    case BYTES_TO_MATCH:
        return until(first, bound, width, character, NO_CHARACTER);
    case BYTES_BACK_TO_MATCH:
        return back_until(first, bound, character);
    case BYTES_TO_MATCH_OR_END:
        return until(first, bound, width, character, 0);
    case BYTES_TO_DIFFERENCE:
    case BYTES_OF_EQUAL_TEXT:
    case BYTES_OF_LIKE_TEXT:
        return until_difference(first, second, bound, width, kind->measure);
    case BYTES_IN_SET:
    case BYTES_OUTSIDE_SET:
        return span(first, second, kind->measure == BYTES_IN_SET);
    case BYTES_TO_SUBSTRING:
        return search(first, second);
    }
    return 0;
}

ULong bytes_examined(const Registers *registers, const RoutineKind *kind)
{
    has_no_measure = false;
    ULong count = characters_examined(kind, register_in(registers, argument_register(1)),
                                      register_in(registers, argument_register(2)),
                                      kind->count ? register_in(registers, argument_register(kind->count)) : UNBOUNDED);
    /* With so large a size, the call is about to fault, or to be refused its memory. */
    count = count < LARGEST_SIZE ? count : 0;
    return has_no_measure ? NO_MEASURE : count * (kind->is_wide ? sizeof(UInt) : 1);
}
