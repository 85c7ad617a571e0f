/* Shapes of call graph on which toggles and naive sums go wrong. */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "spin.h"

void other_file(void);
KEEP void odd(int n);
static jmp_buf landing;

KEEP void leaf(unsigned n)
{
    spin(n);
}
KEEP void even(int n)
{
    leaf(100);
    if (n)
        odd(n - 1);
    sink++;
}
KEEP void odd(int n)
{
    leaf(200);
    if (n)
        even(n - 1);
    sink++;
}
KEEP static void twin(void)
{
    leaf(300);
    other_file();
    sink++;
}

KEEP void log_line(void)
{
    leaf(500);
    sink++;
}
KEEP void query(unsigned n)
{
    leaf(n);
    log_line();
    sink++;
}
KEEP void handle(void)
{
    query(1000);
    query(1000);
    sink++;
}

/* `leaf` is far below both `deep_region` and main, so short chains cannot tell them apart. */
KEEP void ping(int n);
KEEP void pong(int n)
{
    if (n)
        ping(n - 1);
    else
        leaf(1000);
    sink++;
}
KEEP void ping(int n)
{
    pong(n);
    sink++;
}
KEEP void deep_region(void)
{
    ping(30);
    sink++;
}

KEEP void countdown(int n)
{
    leaf(10);
    if (n)
        countdown(n - 1);
    sink++;
}
KEEP void counts_down(void)
{
    countdown(5);
    sink++;
}

KEEP void jumps_out(void)
{
    leaf(700);
    longjmp(landing, 1);
}
KEEP void tail_caller(void)
{
    leaf(800);
}
KEEP void growing(unsigned n)
{
    leaf(n);
    sink++;
}
KEEP void begin(void)
{
    sink++;
}
KEEP void end(void)
{
    sink++;
}
KEEP void never(void)
{
    sink++;
}
KEEP void exits(void)
{
    leaf(900);
    _Exit(0);
}

void partly_inlined(void)
{
    spin(3);
}
KEEP void inliner(void)
{
    partly_inlined();
    sink++;
}

int main(int argc, char **argv)
{
    static char from[4000], to[4000];
    void (*volatile real_call)(void) = partly_inlined;
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    if (argc > 5)
        never();
    leaf(5000);
    even(40);
    odd(3);
    countdown(3);
    counts_down();
    twin();
    other_file();
    query(7000);
    handle();
    ping(30);
    deep_region();
    if (!setjmp(landing))
        jumps_out();
    tail_caller();
    end();
    for (unsigned n = 1; n <= 5; n++) {
        begin();
        growing(1000 * n);
        end();
    }
    real_call();
    inliner();
    copy(to, from, sizeof from - (size_t)argc);
    (void)argv;
    exits();
}
