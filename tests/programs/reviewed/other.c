/* Has a namesake of reviewed.c's helper. */
static volatile long total;

__attribute__((noinline)) static void helper(void)
{
    for (int i = 0; i < 7000; i++)
        total += i;
}

void from_other_file(void)
{
    helper();
    total++;
}
