/* Preloaded under `random: fixed`: the same bytes in every run, in place of the kernel's. */
#include <stdatomic.h>
#include <stdint.h>
#include <sys/random.h>

static _Atomic uint64_t position;

__attribute__((visibility("default"))) ssize_t getrandom(void *buffer, size_t length, unsigned flags)
{
    (void)flags;
    for (size_t i = 0; i < length; i++) {
        uint64_t value = (++position) * 0x9e3779b97f4a7c15U;
        ((unsigned char *)buffer)[i] = (unsigned char)(((value ^ value >> 31) * 0xd6e8feb86659fd93U) >> 56);
    }
    return (ssize_t)length;
}

__attribute__((visibility("default"))) int getentropy(void *buffer, size_t length)
{
    return getrandom(buffer, length, 0) < 0 ? -1 : 0;
}
