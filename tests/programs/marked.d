module app;

import profrun;

__gshared uint sink;

pragma(inline, false) void leaf(uint n)
{
    import core.volatile : volatileStore;

    foreach (i; 0 .. n)
        volatileStore(&sink, i);
}

pragma(inline, false) void work(T)(T turns)
{
    foreach (i; 0 .. turns)
        leaf(1000);
    sink++;
}

pragma(inline, false) void fails()
{
    leaf(10);
    throw new Exception("on purpose");
}

void main()
{
    leaf(50_000);
    try
        fails();
    catch (Exception)
        leaf(10);
    foreach (i; 0 .. 3)
    {
        auto guard = Region("frame");
        work(4);
    }
}
