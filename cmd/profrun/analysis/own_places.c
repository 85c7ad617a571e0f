#include "analysis/own_places.h"

typedef struct {
    Name text, object; /* a file in an object; or, with no object, a function's name */
} Question;

typedef struct {
    Question question;
    bool is_asked, answer;
} Answer;

OwnPlacer own_placer(Arena *arena, const OwnCode *own, NameFilter hidden)
{
    return (OwnPlacer){arena, own, hidden, TABLE(Question, Answer)};
}

static bool ask(OwnPlacer *placer, Question question)
{
    NameFilter hidden = placer->hidden;
    Answer *known = table_put(placer->arena, &placer->answers, &question);
    if (!known->is_asked)
        *known = (Answer){question, true,
                          question.object ? is_own_code(placer->own, question.text, question.object)
                                          : hidden.matches && hidden.matches(hidden.self, question.text)};
    return known->answer;
}

static bool is_own(OwnPlacer *placer, OwnPlace place, Name object)
{
    return ask(placer, (Question){place.file, object}) && !ask(placer, (Question){place.function, NULL});
}

OwnPlace own_place_of(OwnPlacer *placer, const Costs *costs, Site site)
{
    const FunctionKey *real = &costs_function(costs, site.function)->key;
    if (!site.frame) {
        OwnPlace place = {site.file, real->name, real->file, site.line},
                 start = {real->file, real->name, real->file, 0};
        return is_own(placer, place, real->object)   ? place
               : is_own(placer, start, real->object) ? start
                                                     : (OwnPlace){0};
    }
    for (const SourceFrame *frame = site.frame; frame; frame = frame->caller) {
        OwnPlace place = {site.file, frame->name, frame->file, site.line},
                 start = {frame->file, frame->name, frame->file, frame->line};
        if (site.line && is_own(placer, place, real->object))
            return place;
        if (is_own(placer, start, real->object))
            return start;
        site.file = frame->call_file;
        site.line = frame->call_line;
    }
    return (OwnPlace){0};
}

OwnPlace place_of_function(Name function, Name file)
{
    return (OwnPlace){intern("???"), function, file, 0};
}
