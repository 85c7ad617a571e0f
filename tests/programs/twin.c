/* A static function with the same name as one in shapes.c. */
#include "spin.h"

KEEP static void twin(void)
{
    spin(400);
}
KEEP void other_file(void)
{
    twin();
    sink++;
}
