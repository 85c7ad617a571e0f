// Names that are hard to take apart.
#include <string>

#include "spin.h"

struct Vec {
    KEEP explicit Vec(int n)
    {
        spin(n);
    }
    KEEP int operator*(int n) const
    {
        spin(n);
        return n;
    }
    KEEP int operator*=(int n) const
    {
        spin(n);
        return n;
    }
    KEEP int operator()(int n) const
    {
        spin(n);
        return n;
    }
};
KEEP void take(char byte)
{
    spin(byte);
}
KEEP void take(const char *text)
{
    spin(*text);
}
KEEP void take(char **texts)
{
    spin(**texts);
}
KEEP void take(const std::string &text, size_t n)
{
    spin(n + text.size());
}
KEEP void scan()
{
    spin(1);
}
namespace deep
{
KEEP void scan()
{
    spin(2);
}
} // namespace deep
KEEP void throws(int n)
{
    spin(n);
    throw n;
}

int main(int, char **argv)
{
    const Vec vec(5);
    sink = vec * 1 + vec(2) + (vec *= 3);
    take('a');
    take("b");
    take(argv);
    take("c", 1);
    scan();
    deep::scan();
    try {
        throws(100);
    } catch (int) {
        scan();
    }
}
