/* Rank N calls `work` N + 1 times. */
#include <mpi.h>

#include "spin.h"

KEEP void work(void)
{
    spin(10000);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i <= rank; i++)
        work();
    return MPI_Finalize();
}
