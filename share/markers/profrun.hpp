// A scope guard for profrun's markers. See profrun(3).
#ifndef PROFRUN_HPP
#define PROFRUN_HPP

#include "profrun.h"

namespace profrun
{

// Marks a region from its construction to its destruction. `name` must outlive it.
class region
{
  public:
    __attribute__((always_inline)) explicit region(const char *name) noexcept : name_(name)
    {
        profrun_begin(name_);
    }
    __attribute__((always_inline)) ~region()
    {
        profrun_end(name_);
    }
    region(const region &) = delete;
    region &operator=(const region &) = delete;

  private:
    const char *name_;
};

// Makes the compiler compute a value that nothing else uses, without copying it.
template <class T> __attribute__((always_inline)) inline void keep(const T &value) noexcept
{
    __asm__ __volatile__("" : : "m"(value) : "memory");
}

} // namespace profrun

#endif
