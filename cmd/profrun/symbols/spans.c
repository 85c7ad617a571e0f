#include "symbols/spans.h"

static int compare_spans(const void *a_pointer, const void *b_pointer)
{
    const Span *a = a_pointer, *b = b_pointer;
    return a->object != b->object ? ORDER(a->object, b->object) : ORDER(a->range.start, b->range.start);
}

void spans_add(Arena *arena, Spans *spans, const Object *object, CodeRanges ranges, CodeAddresses hosts)
{
    EACH (range, ranges)
        PUSH(arena, spans->spans, (Span){object, *range});
    SORT(spans->spans, compare_spans);
    size_t kept = 0;
    EACH (span, spans->spans) {
        Span *last = kept ? &spans->spans.items[kept - 1] : NULL;
        if (last && last->object == span->object && span->range.start <= last->range.end)
            last->range.end = MAX(last->range.end, span->range.end);
        else
            spans->spans.items[kept++] = *span;
    }
    spans->spans.count = kept;
    if (hosts.count)
        entries_at(arena, object, hosts, &spans->hosts);
}

static int compare_with_span(const void *key_pointer, const void *span_pointer)
{
    const Span *key = key_pointer, *span = span_pointer;
    if (key->object != span->object)
        return ORDER(key->object, span->object);
    return key->range.end <= span->range.start ? -1 : key->range.start >= span->range.end;
}

bool spans_meet(const Spans *spans, const Object *object, CodeRange range)
{
    return spans->spans.count &&
           bsearch(&(Span){object, range}, spans->spans.items, spans->spans.count, sizeof(Span), compare_with_span);
}

bool spans_hold(const Spans *spans, const Object *object, uint64_t address)
{
    return spans_meet(spans, object, (CodeRange){address, address + 1});
}
