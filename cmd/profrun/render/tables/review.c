#include "render/tables/review.h"

#include "render/escape.h"
#include "render/shorten.h"
#include "render/tables/changes.h"
#include "render/tables/failures.h"

enum { MAX_SIZE = 60000, MAX_ROWS = 40, MAX_FAILURES = 5, CULPRITS_SHOWN = 3, MAX_ITEMS = 20, NAME_WIDTH = 120 };

/* By Standing, and by a headline's kind. */
static const char *const marks[STANDING_COUNT] = {"❌", "🔺", "🟢", "🆕", "➖", "✏️", "⚪", "✅", "✅"};
static const char *const headline_marks[] = {"❌", "✅", "⚪"};

typedef struct {
    Arena *arena;
    Page page; /* in memory, so that its size is known */
    const Comparison *comparison;
    RankedRegions regions;
    size_t top;
} Review;

static size_t at_most(const Review *review, size_t count, size_t limit)
{
    return review->top == SIZE_MAX ? count : MIN(count, limit);
}

static bool has_room(const Review *review, size_t size)
{
    return review->top == SIZE_MAX || (size_t)ftell(review->page.out) + size <= MAX_SIZE;
}

static const char *capitalised(Arena *arena, const char *text)
{
    return format(arena, "%c%s", *text >= 'a' && *text <= 'z' ? *text - 'a' + 'A' : *text, text + 1);
}

static void print_item(const Review *review, const char *indent, const char *text)
{
    const char *escaped = escape_markdown(review->arena, abridged(review->arena, text));
    if (has_room(review, strlen(escaped)))
        fprintf(review->page.out, "%s- %s\n", indent, escaped);
}

static void print_items(const Review *review, Strings items, size_t limit)
{
    size_t shown = at_most(review, items.count, limit);
    for (size_t i = 0; i < shown; i++)
        print_item(review, "", items.items[i]);
    if (shown < items.count)
        print_item(review, "", format(review->arena, "and %zu more", items.count - shown));
    if (items.count)
        fputc('\n', review->page.out);
}

/* The line, or else the function, that moved most in the region's own direction. */
static const char *most_at(Arena *arena, const RegionChange *region)
{
    int direction = ORDER(judged_change(region), 0);
    const OwnLineChange *edit = NULL;
    EACH (line, region->edits)
        edit = edit && change_delta(edit->cost) >= change_delta(line->cost) ? edit : line;
    if (edit && direction > 0)
        return own_place(arena, edit->file, edit->line);
    EACH (line, region->own_lines)
        if (direction && ORDER(line->cost.new, line->cost.old) == direction)
            return own_place(arena, line->file, line->line);
    EACH (function, region->functions)
        if (direction && ORDER(function->self.new, function->self.old) == direction)
            return shortened(arena, function->name, NAME_WIDTH / 2);
    return "";
}

static void print_table(const Review *review)
{
    Arena *arena = review->arena;
    Grid grid = {.arena = arena};
    Strings unmoved = {0};
    size_t moved = 0;
    grid_columns(&grid, ",region", COLUMN_TEXT);
    changes_add_columns(&grid, review->regions.items[0]->event);
    grid_column(&grid, "most at", COLUMN_TEXT);
    EACH (item, review->regions) {
        const RegionChange *region = *item;
        Standing standing = standing_of(region);
        if (standing == STANDING_UNMOVED)
            PUSH(arena, unmoved, shortened(arena, region->name, NAME_WIDTH));
        else if (moved++ < at_most(review, review->regions.count, MAX_ROWS)) {
            grid_text(&grid, marks[standing]);
            grid_text(&grid, shortened(arena, changes_name(arena, region->name, region->old_name), NAME_WIDTH));
            changes_add_total(&grid, region);
            grid_text(&grid, most_at(arena, region));
        }
    }
    if (moved)
        page_grid(&review->page, &grid);
    if (moved > at_most(review, moved, MAX_ROWS))
        page_note(&review->page, format(arena, "and %zu more", moved - MAX_ROWS));
    if (unmoved.count)
        page_note(&review->page,
                  format(arena, "%s no change in %s: %s", marks[STANDING_UNMOVED],
                         counted(arena, (int64_t)unmoved.count, "region"), join_some(arena, unmoved, 5)));
}

static void print_failures(const Review *review)
{
    Arena *arena = review->arena;
    const Comparison *comparison = review->comparison;
    size_t most = at_most(review, SIZE_MAX, MAX_FAILURES);
    Failures failures = group_failures(arena, comparison, most, CULPRITS_SHOWN);
    size_t shown = MIN(failures.count, most);
    for (size_t i = 0; i < shown; i++) {
        const Failure *failure = &failures.items[i];
        print_item(review, "", excess_text(arena, *AT(failure->excesses, 0)));
        EACH (detail, failure->details)
            print_item(review, **detail == ' ' ? "    " : "  ", trimmed(arena, *detail));
        if (failure_others(arena, failure))
            print_item(review, "  ", failure_others(arena, failure));
    }
    if (shown < failures.count)
        print_item(review, "", failures_left_out(arena, failures, shown));
    if (shown)
        fputc('\n', review->page.out);
    Strings others = changes_unchecked(arena, comparison);
    EACH (text, others)
        *text = format(arena, "warning: %s", *text);
    Strings gaps = {0};
    EACH (gap, comparison->gaps)
        PUSH(arena, gaps, format(arena, "limits cannot be checked: %s", *gap));
    print_items(review, gaps, MAX_FAILURES);
    print_items(review, others, MAX_FAILURES);
}

/* Markdown is not read inside a summary, but HTML is. */
static void open_fold(const Page *page, Arena *arena, const char *title)
{
    const char *text =
        replaced(arena, escape_xml(arena, shortened(arena, title, 2 * (size_t)NAME_WIDTH)), "@", "@&#8288;");
    fprintf(page->out, "<details><summary>%s</summary>\n\n", text);
}

static void close_fold(const Page *page)
{
    fputs("</details>\n\n", page->out);
}

static void fold_items(const Review *review, const char *noun, Strings items)
{
    if (!items.count)
        return;
    open_fold(&review->page, review->arena, counted(review->arena, (int64_t)items.count, noun));
    print_items(review, items, MAX_ITEMS);
    close_fold(&review->page);
}

static const char *fold_title(Arena *arena, const RegionChange *region)
{
    size_t renamed = 0;
    EACH (function, region->functions)
        renamed += function->old_name != NULL;
    return format(arena, "%s: %s%s", region->name, change_percent(arena, region->total),
                  renamed ? format(arena, ", %s renamed", counted(arena, (int64_t)renamed, "function")) : "");
}

/* A fold is left out whole if there is no room for it. */
static bool fold_region(const Review *review, const RegionChange *region)
{
    char *text = NULL;
    size_t size = 0;
    Page page = review->page;
    if (!(page.out = open_memstream(&text, &size)))
        return false;
    open_fold(&page, review->arena, fold_title(review->arena, region));
    changes_print_details(&page, review->comparison, region, review->top);
    close_fold(&page);
    bool fits = fclose(page.out) == 0 && has_room(review, size);
    if (fits)
        fputs(text, review->page.out);
    free(text);
    return fits;
}

static void print_review(const Review *review)
{
    Arena *arena = review->arena;
    const Comparison *comparison = review->comparison;
    Headline headline = headline_of(arena, comparison);
    page_heading(&review->page, format(arena, "%s %s", headline_marks[headline.kind],
                                       capitalised(arena, abridged(arena, headline.text))));
    if (headline.movements) {
        page_note(&review->page, format(arena, "%s.", capitalised(arena, headline.movements)));
        print_table(review);
    }
    print_failures(review);
    if (comparison->set_aside)
        page_note(&review->page, format(arena, "%s.", capitalised(arena, comparison->set_aside)));
    EACH (text, comparison->unmeasured)
        page_note(&review->page, format(arena, "%s.", capitalised(arena, *text)));
    if (comparison->advice)
        page_note(&review->page, comparison->advice);
    fold_items(review, "warning", comparison->warnings);
    fold_items(review, "note", comparison->notes);
    size_t left_out = 0;
    EACH (region, review->regions)
        if (changes_has_details(*region))
            left_out += left_out || !fold_region(review, *region);
    if (left_out)
        page_note(&review->page,
                  format(arena, "There is no room for the details of %s; profrun diff --top 0 shows them all.",
                         counted(arena, (int64_t)left_out, "more region")));
}

void review_print(const Page *page, const Comparison *comparison, size_t top)
{
    SCRATCH(arena);
    char *text = NULL;
    size_t size = 0;
    Review review = {&arena, *page, comparison, rank_regions(&arena, comparison), top};
    FILE *memory = open_memstream(&text, &size);
    review.page.out = memory ? memory : page->out;
    print_review(&review);
    if (memory && fclose(memory) == 0)
        fputs(text, page->out);
    free(text);
}

bool review_begins(const char *text)
{
    const char *mark = after(text, "### ");
    for (size_t i = 0; mark && i < COUNT_OF(headline_marks); i++)
        if (starts_with(mark, headline_marks[i]))
            return true;
    return false;
}

void review_print_error(const Page *page, const char *message)
{
    SCRATCH(arena);
    page_heading(page, format(&arena, "%s Failed: profrun could not do its job", headline_marks[HEADLINE_FAILED]));
    Strings lines = split(&arena, message, '\n');
    fputs("<pre>\n", page->out);
    EACH (line, lines)
        fprintf(page->out, "%s\n", escape_xml(&arena, *line));
    fputs("</pre>\n", page->out);
}
