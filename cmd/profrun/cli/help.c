#include "cli/help.h"

static void print_options(FILE *out, const Verb *verb)
{
    SCRATCH(arena);
    fputs("\nOptions:\n", out);
    for (const OptionId *id = verb->options; *id; id++) {
        const Option *option = &options[*id];
        fprintf(out, "  %-4s%-24s%s\n", option->letter ? format(&arena, "-%c,", option->letter) : "",
                format(&arena, "--%s %s", option->name, option->value ? option->value : ""), option->help);
    }
    fprintf(out, "\nExamples:\n  %s\n", replaced(&arena, verb->examples, "\n", "\n  "));
}

void print_help(FILE *out, const Arguments *arguments)
{
    const Verb *verb = arguments->verb;
    if (arguments->names_verb) {
        fprintf(out, "Usage: profrun %s %s\n  %s\n", verb->name, verb->usage, verb->summary);
        print_options(out, verb);
        return;
    }
    fprintf(out,
            "Usage: profrun %s\n       profrun VERB [OPTION...] [ARG...]\n\nMeasures the regions of a program that a "
            "profile names.\n\nVerbs:\n",
            verb->usage);
    for (const Verb *const *each = arguments->all_verbs; *each; each++)
        fprintf(out, "  %-10s%s\n", (*each)->name, (*each)->summary);
    print_options(out, verb);
    fputs("\nSee `profrun VERB --help`, profrun(1) and profrun-profile(5).\n", out);
}
