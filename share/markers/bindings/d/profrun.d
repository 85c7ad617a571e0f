/// Markers for profrun. See profrun(3). Compile this file with the program, and link libprofrun.
module profrun;

extern (C) nothrow @nogc
{
    void profrun_begin(const(char)* name);
    void profrun_end(const(char)* name);
    void profrun_dump(const(char)* label);
    void profrun_zero();
    int profrun_active();

    void callgrind_start();
    void callgrind_stop();
    void callgrind_dumpstats();
}

/// Marks a region to the end of its scope: `auto guard = Region("frame");`
struct Region
{
    // A D string need not end with a zero, so it is copied. A name that fills this is refused by the library.
    private char[129] name = 0;

    @disable this();
    @disable this(this);

    pragma(inline, true) this(scope const(char)[] text) nothrow @nogc @trusted
    {
        version (LDC) pragma(LDC_profile_instr, false);
        foreach (i, letter; text.length < name.length ? text : text[0 .. name.length - 1])
            name[i] = letter;
        profrun_begin(name.ptr);
    }

    pragma(inline, true) ~this() nothrow @nogc @trusted
    {
        version (LDC) pragma(LDC_profile_instr, false);
        profrun_end(name.ptr);
    }
}
