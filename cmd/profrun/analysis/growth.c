#include "analysis/growth.h"

#include <math.h>

#include "symbols/pattern.h"

/* The share of the region's whole rise that a piece needs in order to matter. Among thousands of small pieces, some
 * would look superlinear by chance, so weaker evidence needs a larger share. */
static const double SHARE_IF_EXACT = 0.001, SHARE_IF_CERTAIN = 0.005, SHARE_IF_POSSIBLE = 0.02;
/* A call is taken to lead to a piece's growth if it has at least this share of that growth. */
static const double SHARE_OF_CALL = 0.2;
/* The most that steps change the cost of an element: some tables grow fourfold. */
static const double LARGEST_STEP = 4.2;

typedef struct {
    Name function;
    VECTOR(const SampledCall *) calls; /* the calls to this function */
    double lost;                       /* how far its flattening pieces fall short of linear growth */
} FunctionFacts;

typedef struct {
    Arena *arena;
    Ladder ladder;
    const Samples *samples;
    Table functions;
    bool has_own_lines;
    Table lines;                     /* GrowingLine */
    double totals[MAX_FITTED_SIZES]; /* of the pieces, without libc's noise */
    double rise;                     /* the sum over the pieces that rose */
} Fitter;

static double rise_of(const Fitter *fitter, const double *counts)
{
    return counts[fitter->ladder.count - 1] - counts[0];
}

static FunctionFacts *facts_of(Fitter *fitter, Name function)
{
    return table_put(fitter->arena, &fitter->functions, &function);
}

/* Resizing shows as a call that is made only a few more times at each doubling. */
static void survey_calls(Fitter *fitter)
{
    Ladder *ladder = &fitter->ladder;
    double few = 8 * log2(ladder->sizes[ladder->count - 1] / ladder->sizes[0]);
    bool has_counts = false;
    EACH_ROW (const SampledCall, call, fitter->samples->calls) {
        FunctionFacts *callee = facts_of(fitter, call->key.callee);
        double more = rise_of(fitter, call->calls);
        PUSH(fitter->arena, callee->calls, call);
        ladder->has_resizing |= !call->is_made_by_libc && call->calls[0] > 0 && more > 0 && more <= few;
        fitter->has_own_lines |= call->key.own.file != NULL;
        has_counts |= call->calls[0] > 0;
    }
    ladder->has_resizing |= !has_counts && event_traits(fitter->samples->metric->name).is_sparse;
}

static void survey_pieces(Fitter *fitter)
{
    EACH_ROW (const Piece, piece, fitter->samples->pieces) {
        fitter->rise += fmax(rise_of(fitter, piece->counts), 0);
        for (size_t i = 0; i < fitter->ladder.count && !piece->key.is_in_routine; i++)
            fitter->totals[i] += piece->counts[i];
        if (flattens_throughout(&fitter->ladder, piece->counts))
            facts_of(fitter, piece->key.function)->lost -= excess_over_line(&fitter->ladder, piece->counts);
    }
}

static int compare_fits(Fit a, Fit b)
{
    if (a.least != b.least)
        return ORDER(a.least, b.least);
    return a.is_between != b.is_between ? ORDER(b.is_between, a.is_between) : ORDER(a.most, b.most);
}

/* False if the piece does not matter. */
static bool fit_piece(Fitter *fitter, const Piece *piece, Fit *fit)
{
    double share = rise_of(fitter, piece->counts) / fitter->rise;
    if (!(share >= SHARE_IF_EXACT))
        return false;
    *fit = fit_curve(&fitter->ladder, piece->counts);
    fit->most = share >= SHARE_IF_POSSIBLE ? fit->most : fit->least;
    /* One arm of a branch can look superlinear merely because it takes over work from the other arm. */
    if (fit->least > GROWS_N &&
        2 * facts_of(fitter, piece->key.function)->lost > excess_over_line(&fitter->ladder, piece->counts))
        return false;
    return fit->most > GROWS_NOT && (fit->is_exact || share >= SHARE_IF_CERTAIN);
}

/* A call does not say which file a function without lines is from. */
static OwnPlace key_of_line(OwnPlace place)
{
    return equal(place.file, "???") ? place_of_function(place.function, NULL) : place;
}

/* `call` leads from the line to the piece, or is NULL. */
static void attribute_to_line(Fitter *fitter, OwnPlace place, const Piece *piece, Fit fit, const SampledCall *call)
{
    GrowingLine *line = table_put(fitter->arena, &fitter->lines, &place);
    double weight = rise_of(fitter, piece->counts);
    int order = line->weight > 0 ? compare_fits(fit, line->fit) : 1;
    if (order > 0 || (order == 0 && weight > line->weight)) {
        line->fit = fit;
        line->through = call ? call->key.callee : NULL;
        /* An own line's samples already include what it calls. Those of a function without lines do not. */
        for (size_t i = 0; i < fitter->ladder.count; i++)
            line->counts[i] = call && !call->key.own.file ? call->inclusive[i] : 0;
        line->weight = weight;
    }
}

/* Attributes a library's piece to the own lines whose calls show its growth, and returns whether there are any. With
 * `by_bend`, growth is the excess over linear growth; otherwise it is the whole rise. */
static bool attribute_to_callers(Fitter *fitter, const Piece *piece, Fit fit, bool by_bend)
{
    SCRATCH(arena);
    const Ladder *ladder = &fitter->ladder;
    Table seen = TABLE(Name, Name);
    /* Without debug information, the user's function is the most that can be named. */
    bool is_found = false, ends_outside_libc = piece->is_in_libc && !fitter->has_own_lines;
    table_add(&arena, &seen, &piece->key.host);
    for (uint32_t next = 0; next < seen.count; next++) {
        FunctionFacts callee = *facts_of(fitter, *(Name *)table_row(&seen, next));
        double *growths = NEW(&arena, double, callee.calls.count), best = 0;
        for (size_t i = 0; i < callee.calls.count; i++) {
            const double *costs = callee.calls.items[i]->inclusive;
            growths[i] = by_bend ? excess_over_line(ladder, costs) : rise_of(fitter, costs);
            best = fmax(best, growths[i]);
        }
        /* Calls on a cycle count their cost many times over. */
        best = fmin(best, by_bend ? excess_over_line(ladder, piece->counts) : rise_of(fitter, piece->counts));
        for (size_t i = 0; i < callee.calls.count; i++) {
            const SampledCallKey *call = &callee.calls.items[i]->key;
            if (growths[i] <= 0 || growths[i] < SHARE_OF_CALL * best)
                continue;
            bool is_end = call->own.file || (ends_outside_libc && !callee.calls.items[i]->is_made_by_libc);
            is_found |= is_end;
            if (is_end)
                attribute_to_line(fitter, call->own.file ? call->own : place_of_function(call->caller, NULL), piece,
                                  fit, callee.calls.items[i]);
            else
                table_add(&arena, &seen, &call->caller);
        }
    }
    return is_found;
}

static void place_piece(Fitter *fitter, const Piece *piece, Fit fit)
{
    const PieceKey *key = &piece->key;
    if (key->own.file)
        attribute_to_line(fitter, key_of_line(key->own), piece, fit, NULL);
    else if (!(fit.most > GROWS_N && attribute_to_callers(fitter, piece, fit, true)) &&
             !attribute_to_callers(fitter, piece, fit, false))
        attribute_to_line(fitter, place_of_function(key->host, NULL), piece, fit, NULL);
}

static int compare_lines(const void *a_pointer, const void *b_pointer)
{
    const GrowingLine *a = a_pointer, *b = b_pointer;
    int order = compare_fits(b->fit, a->fit);
    order = order ? order : ORDER(b->percent, a->percent);
    order = order ? order : strcmp(a->place.file, b->place.file);
    return order ? order : ORDER(a->place.line, b->place.line);
}

static void list_lines(Arena *arena, Fitter *fitter, Growth *growth)
{
    size_t last = fitter->ladder.count - 1;
    EACH_ROW (const SampledLine, sampled, fitter->samples->lines) {
        OwnPlace place = key_of_line(sampled->place);
        GrowingLine *line = table_put(fitter->arena, &fitter->lines, &place);
        for (size_t i = 0; i <= last; i++)
            line->counts[i] += sampled->counts[i];
    }
    EACH_ROW (GrowingLine, line, fitter->lines) {
        line->percent =
            percent_of(line->counts[last] > 0 ? line->counts[last] : line->weight, fitter->samples->totals[last]);
        line->fit = line->weight > 0 ? line->fit : fit_curve(&fitter->ladder, line->counts);
        GrowingLines *list = line->weight > 0 ? &growth->lines : &growth->others;
        PUSH(arena, *list, *line);
    }
    SORT(growth->lines, compare_lines);
}

/* Explains why no order fits if the total leaps or falls between two sizes, which the fits of single pieces can
 * miss. */
static const char *find_irregularity(Arena *arena, const Fitter *fitter, GrowthOrder order)
{
    const Ladder *ladder = &fitter->ladder;
    const double *totals = fitter->totals;
    for (size_t stride = 1; stride < ladder->count && order < GROWS_FASTER; stride++)
        for (size_t i = 0, k = stride; k < ladder->count; i++, k++) {
            double foretold = totals[i] * order_at(order, ladder->sizes[k]) / order_at(order, ladder->sizes[i]);
            bool falls = totals[k] < totals[i] / 1.5 - chance_in(totals[i]);
            if (!falls && totals[k] <= LARGEST_STEP * foretold + chance_in(totals[k]))
                continue;
            return format(arena, "the counts fit no order, since they %s from the size %s to %s; %s",
                          falls ? "fall" : "leap", with_commas(arena, (int64_t)ladder->sizes[i]),
                          with_commas(arena, (int64_t)ladder->sizes[k]),
                          falls ? "give every size the same kind of input"
                                : "choose sizes that are all beyond that leap, with the same kind of input");
        }
    return NULL;
}

Growth growth_of_samples(Arena *arena, Ladder ladder, const Samples *samples)
{
    SCRATCH(scratch);
    Fitter fitter = {&scratch, ladder, samples, TABLE(Name, FunctionFacts), .lines = TABLE(OwnPlace, GrowingLine)};
    survey_calls(&fitter);
    survey_pieces(&fitter);
    EACH_ROW (const Piece, piece, samples->pieces) {
        Fit fit;
        if (fit_piece(&fitter, piece, &fit))
            place_piece(&fitter, piece, fit);
    }
    Growth growth = {.ladder = fitter.ladder, .total = samples->totals[ladder.count - 1]};
    list_lines(arena, &fitter, &growth);
    growth.fit = growth.lines.count ? growth.lines.items[0].fit : (Fit){0};
    growth.problem = growth.fit.least == GROWS_FASTER
                         ? "the counts fit no order, since they grow faster than n^3; let the size be the amount of "
                           "input, and not its logarithm or a depth"
                         : find_irregularity(arena, &fitter, growth.fit.most);
    return growth;
}

const char *growth_text(Arena *arena, const char *event, const Growth *growth)
{
    if (growth->problem)
        return format(arena, "%s has no known order: %s", event, growth->problem);
    return format(arena, "%s %s", event, fit_verb(arena, growth->fit));
}

const char *growing_place(Arena *arena, const GrowingLine *line)
{
    const OwnPlace *place = &line->place;
    return equal(place->file, "???")
               ? (starts_with(place->function, "0x") ? place->function : brief_name(arena, place->function))
               : own_place(arena, place->file, (int64_t)place->line);
}

const char *growing_line_text(Arena *arena, const Growth *growth, const GrowingLine *line)
{
    Text text = {.arena = arena};
    text_printf(&text, "%s %s, and is %.*f%% at %s", growing_place(arena, line), fit_verb(arena, line->fit),
                line->percent < 1 ? 1 : 0, line->percent,
                with_commas(arena, (int64_t)growth->ladder.sizes[growth->ladder.count - 1]));
    if (!equal(line->place.file, "???"))
        text_printf(&text, "  (in %s%s%s)", brief_name(arena, line->place.function), line->through ? ", through " : "",
                    line->through ? brief_name(arena, line->through) : "");
    else if (line->through)
        text_printf(&text, "  (through %s)", brief_name(arena, line->through));
    return text_string(&text);
}
