#include "spin.h"

static double cells[400000];

KEEP void solve(void)
{
#pragma omp parallel for num_threads(4) schedule(static)
    for (int i = 0; i < 400000; i++)
        for (int j = 0; j < 10; j++)
            cells[i] = cells[i] * 0.5 + j;
}

int main(void)
{
    solve();
    solve();
    return cells[7] < 0;
}
