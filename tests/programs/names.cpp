// Names as people write them, and what they mean. Build with g++ -O2 -g.
//   area             both overloads          area(double)   one of them
//   geo::Box::grow   the method              Box::grow      the same, by its tail
//   twice            both instances          label          label[abi:cxx11]()
//   scaled           only a clone exists     hidden         in an anonymous namespace
//   tiny             inlined everywhere: an error that says so
#include <string>
#define KEEP __attribute__((noinline))
static volatile int sink;
static inline __attribute__((always_inline)) void spin(int n)
{
    while (n--)
        sink += n;
}

KEEP void area(int n)
{
    spin(1000 + n);
}
KEEP void area(double x)
{
    spin(2000 + int(x));
}
namespace geo
{
struct Box {
    KEEP void grow(int n) const
    {
        spin(3000 + n);
    }
};
} // namespace geo
template <class T> KEEP T twice(T x)
{
    spin(4000);
    return x + x;
}
KEEP std::string label()
{
    spin(5000);
    return "box";
}
static KEEP void scaled(int n, int unused)
{
    (void)unused;
    spin(n);
}
namespace
{
KEEP void hidden()
{
    spin(7000);
}
} // namespace
static inline void tiny()
{
    sink++;
}

int main(int argc, char **)
{
    area(argc);
    area(double(argc));
    geo::Box().grow(argc);
    sink = twice(argc) + int(twice(double(argc))) + int(label().size());
    scaled(6000, argc);
    hidden();
    tiny();
}
