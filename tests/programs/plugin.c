#include "spin.h"

KEEP static void plugin_inner(void)
{
    spin(2000);
}
KEEP void plugin_work(void)
{
    plugin_inner();
    sink++;
}
KEEP void region(void)
{
    spin(50);
}
