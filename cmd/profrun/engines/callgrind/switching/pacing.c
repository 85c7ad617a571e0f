#include "engines/callgrind/switching/pacing.h"

#include <math.h>

#include "base/arena.h"

/* Seconds, measured on x86-64. */
static const double PER_TRANSLATION = 120e-6, PER_REPLAY_STEP = 200e-6, PER_STOP = 8e-3;
/* What doing without instrumentation saves: under half of what was measured, so that it is not overrated. */
static const double SAVED_PER_BLOCK = 15e-9, SAVED_PER_TRANSLATION = 20e-6;
static const double SHARE_FOR_SWITCHING = 0.1, SHARE_FOR_LOOKING = 0.02;
static const double MIN_QUIET = 5e-3, MAX_INTERVAL = 0.25;
/* A pause is noticed within this share of the busy time before it. */
static const double SHARE_OF_BUSY_TIME = 1.0 / 16;

static int64_t instrumented_since_stop(const Pacing *pacing, const Usage *usage)
{
    return usage->instrumented_translations - pacing->at_last_stop.instrumented_translations;
}

void pacing_note_pause(Pacing *pacing, const Usage *usage)
{
    double translating = (double)instrumented_since_stop(pacing, usage) * PER_TRANSLATION;
    pacing->price = PER_STOP + (double)pacing->replay_steps * PER_REPLAY_STEP +
                    fmin(translating, usage->seconds - pacing->switched_at);
    int64_t plain_translations = usage->translations - usage->instrumented_translations;
    if (pacing->stops == 0)
        pacing->balance =
            fmax(0, (double)(plain_translations - usage->instrumented_translations) * SAVED_PER_TRANSLATION);
}

/* No one can tell new code from code that is translated again, so all that may be is charged. */
static double balance_now(const Pacing *pacing, const Usage *usage)
{
    int64_t repeated = MIN(instrumented_since_stop(pacing, usage), pacing->at_last_stop.instrumented_translations);
    return pacing->balance - (double)repeated * PER_TRANSLATION - (double)pacing->replay_steps * PER_REPLAY_STEP;
}

double pacing_wait(const Pacing *pacing, const Usage *usage)
{
    return (pacing->price - balance_now(pacing, usage)) / SHARE_FOR_SWITCHING - usage->seconds;
}

double pacing_quiet_time(const Pacing *pacing)
{
    return MIN_QUIET + pacing->extra_quiet;
}

double pacing_interval(const Pacing *pacing, double now, double look)
{
    return fmax(look / SHARE_FOR_LOOKING, fmin((now - pacing->switched_at) * SHARE_OF_BUSY_TIME, MAX_INTERVAL));
}

void pacing_note_stop(Pacing *pacing, const Usage *usage)
{
    pacing->balance = balance_now(pacing, usage);
    pacing->stops++;
    pacing->at_last_stop = *usage;
    pacing->replay_steps = 0;
    pacing->switched_at = usage->seconds;
}

void pacing_note_start(Pacing *pacing, const Usage *usage)
{
    const Usage *before = &pacing->at_last_stop;
    pacing->switched_at = usage->seconds;
    if (pacing->stops == 0)
        return;
    double pause = usage->seconds - before->seconds;
    double translating = fmin(pause, (double)(usage->translations - before->translations) * PER_TRANSLATION);
    pacing->balance += (double)(usage->blocks_run - before->blocks_run) * SAVED_PER_BLOCK - translating - PER_STOP;
    pacing->extra_quiet =
        pause < 2 * pacing->price ? pacing->extra_quiet + pacing_quiet_time(pacing) : pacing->extra_quiet / 2;
}
