#include "engines/callgrind/pacing.h"

#include <math.h>

/* Measured on x86-64 with valgrind 3.19. A block is translated twice: without instrumentation, and with it. */
static const double SECONDS_PER_BLOCK = 100e-6, SECONDS_PER_STEP = 200e-6, SECONDS_PER_STOP = 5e-3;
static const double SHARE_FOR_SWITCHING = 0.1, SHARE_FOR_LOOKING = 0.02;
static const double LEAST_QUIET = 5e-3, LONGEST_INTERVAL = 0.25;
/* A pause is noticed within this share of the busy time before it. */
static const double SHARE_OF_BUSY_TIME = 1.0 / 16;

double pacing_price(int64_t blocks, int64_t replay_steps)
{
    return SECONDS_PER_STOP + (double)blocks * SECONDS_PER_BLOCK + (double)replay_steps * SECONDS_PER_STEP;
}

double pacing_wait(const Pacing *pacing, double now, double price)
{
    return (pacing->spent + price) / SHARE_FOR_SWITCHING - now;
}

double pacing_quiet_time(const Pacing *pacing)
{
    return LEAST_QUIET + pacing->extra_quiet;
}

double pacing_interval(const Pacing *pacing, double now, double look)
{
    return fmax(look / SHARE_FOR_LOOKING, fmin((now - pacing->switched_at) * SHARE_OF_BUSY_TIME, LONGEST_INTERVAL));
}

void pacing_note_stop(Pacing *pacing, double now, double price)
{
    pacing->spent += price;
    pacing->last_price = price;
    pacing->switched_at = now;
}

void pacing_note_start(Pacing *pacing, double now)
{
    bool was_too_short = now - pacing->switched_at < pacing->last_price;
    pacing->extra_quiet = was_too_short ? pacing->extra_quiet + pacing_quiet_time(pacing) : pacing->extra_quiet / 2;
    pacing->switched_at = now;
}
