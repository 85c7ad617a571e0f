#include "symbols/processor.h"

#include <elf.h>
#include <string.h>

#include "base/arena.h"

/* The length of `call *operand`, which is FF /2, from its ModRM and SIB bytes. */
static size_t x86_indirect_call_length(unsigned modrm, unsigned sib)
{
    unsigned mode = modrm >> 6, base = modrm & 7;
    if ((modrm >> 3 & 7) != 2)
        return 0;
    if (mode == 3)
        return 2;
    size_t length = base == 4 ? 3 : 2;
    if (mode == 2 || (mode == 0 && (base == 5 || (base == 4 && (sib & 7) == 5))))
        return length + 4;
    return length + mode;
}

static size_t x86_call_length(const unsigned char *bytes)
{
    const unsigned char *end = bytes + MAX_CALL_LENGTH;
    if (end[-5] == 0xe8)
        return 5;
    for (size_t length = 2; length <= MAX_CALL_LENGTH; length++) {
        const unsigned char *start = end - length;
        if (start[0] == 0xff && x86_indirect_call_length(start[1], length > 2 ? start[2] : 0) == length)
            return length;
    }
    return 0;
}

static uint64_t x86_relative(const unsigned char *bytes, uint64_t address, size_t length)
{
    int32_t offset;
    memcpy(&offset, bytes + length - sizeof offset, sizeof offset);
    return address + length + (uint64_t)offset;
}

static uint64_t x86_branch_target(const unsigned char *bytes, uint64_t address, bool *through_pointer)
{
    /* A stub in the PLT may begin with endbr64 and bnd. */
    size_t prefix = memcmp(bytes, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
    prefix += bytes[prefix] == 0xf2;
    const unsigned char *code = bytes + prefix;
    *through_pointer = code[0] == 0xff && (code[1] == 0x15 || code[1] == 0x25);
    if (*through_pointer || code[0] == 0xe8 || code[0] == 0xe9)
        return x86_relative(bytes, address, prefix + 5 + *through_pointer);
    return code[0] == 0xeb ? address + prefix + 2 + (uint64_t)(int8_t)code[1] : 0;
}

/* lea offset(%rip), %register */
static uint64_t x86_referenced_address(const unsigned char *bytes, uint64_t address)
{
    if ((bytes[0] & 0xfb) != 0x48 || bytes[1] != 0x8d || (bytes[2] & 0xc7) != 5)
        return 0;
    return x86_relative(bytes, address, 7);
}

/* mov offset(%rip), %register */
static uint64_t x86_loaded_address(const unsigned char *bytes, uint64_t address)
{
    return (bytes[0] & 0xfb) == 0x48 && bytes[1] == 0x8b && (bytes[2] & 0xc7) == 5 ? x86_relative(bytes, address, 7)
                                                                                   : 0;
}

static uint64_t x86_jump_target(const unsigned char *bytes, uint64_t address, bool *through_pointer)
{
    *through_pointer = bytes[0] == 0xff && bytes[1] == 0x25;
    if (bytes[0] == 0xff && (bytes[1] >> 3 & 7) == 4)
        return *through_pointer ? x86_relative(bytes, address, 6) : ANY_ADDRESS;
    if (bytes[0] == 0xeb || (bytes[0] & 0xf0) == 0x70)
        return address + 2 + (uint64_t)(int8_t)bytes[1];
    bool is_conditional = bytes[0] == 0x0f && (bytes[1] & 0xf0) == 0x80;
    return bytes[0] == 0xe9 || is_conditional ? x86_relative(bytes, address, 5 + is_conditional) : 0;
}

static size_t x86_write_and_exit(unsigned char code[MAX_STUB_LENGTH], uint64_t address, uint64_t memory,
                                 uint32_t length)
{
    static const unsigned char stub[] = {
        0x48, 0x8d, 0x35, 0,    0,    0,    0,                /* lea memory(%rip), %rsi */
        0xba, 0,    0,    0,    0,                            /* mov $length, %edx */
        0x6a, 1,    0x5f, 0x89, 0xf8, 0x0f, 0x05,             /* write(1, ...) */
        0x31, 0xff, 0xb8, 231,  0,    0,    0,    0x0f, 0x05, /* exit_group(0) */
    };
    int32_t offset = (int32_t)(memory - (address + 7));
    memcpy(code, stub, sizeof stub);
    memcpy(code + 3, &offset, sizeof offset);
    memcpy(code + 8, &length, sizeof length);
    return sizeof stub;
}

static bool x86_jumps_to_entry(const unsigned char *bytes, uint64_t offset)
{
    if (bytes[0] == 0xeb || (bytes[0] & 0xf0) == 0x70)
        return offset + 2 + (uint64_t)(int8_t)bytes[1] == 0;
    bool is_conditional = bytes[0] == 0x0f && (bytes[1] & 0xf0) == 0x80;
    return (bytes[0] == 0xe9 || is_conditional) && x86_relative(bytes, offset, 5 + is_conditional) == 0;
}

static bool x86_calls_entry(const unsigned char *bytes, uint64_t offset)
{
    return bytes[0] == 0xe8 && x86_relative(bytes, offset, 5) == 0;
}

/* rep or repne, perhaps REX.W, and then movs, cmps, stos, lods or scas. */
static bool x86_is_repeated(const unsigned char *bytes, uint64_t offset)
{
    (void)offset;
    unsigned operation = bytes[1 + (bytes[1] == 0x48)];
    return (bytes[0] & 0xfe) == 0xf2 && operation >= 0xa4 && operation <= 0xaf && (operation & 0xfe) != 0xa8;
}

#define CODE(literal) \
    { \
        literal, sizeof(literal) - 1 \
    }

static const Processor processors[] = {{
    .machine = EM_X86_64,
    .ifunc_relocation = R_X86_64_IRELATIVE,
    .pc_register = 16,
    .sp_register = 7,
    .result_register = 0,
    .dwarf_sp_register = 7,
    .dwarf_fp_register = 6,
    .gdb_registers = {0, 3, 2, 1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
    .client_request = CODE("\x48\xc1\xc7\x03\x48\xc1\xc7\x0d\x48\xc1\xc7\x3d\x48\xc1\xc7\x33\x48\x87\xdb"),
    .signal_return = CODE("\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05"),
    .system_call = CODE("\x0f\x05"),
    .function_return = CODE("\xc3"),
    .call_length = x86_call_length,
    .referenced_address = x86_referenced_address,
    .branch_target = x86_branch_target,
    .jump_target = x86_jump_target,
    .loaded_address = x86_loaded_address,
    .write_and_exit = x86_write_and_exit,
    .jumps_to_entry = x86_jumps_to_entry,
    .calls_entry = x86_calls_entry,
    .is_repeated = x86_is_repeated,
    /* Without the last comma, glibc 2.36 parses on past the list's end, into bytes that are random. */
    .baseline_tunables = "glibc.cpu.x86_data_cache_size=32768:glibc.cpu.x86_shared_cache_size=8388608:"
                         "glibc.cpu.x86_non_temporal_threshold=6291456:"
                         "glibc.cpu.hwcaps=-AVX,-AVX2,-AVX512F,-AVX512VL,-AVX512BW,-AVX_Usable,-AVX2_Usable,-FMA,-FMA4,"
                         "-FMA_Usable,-BMI1,-BMI2,-LZCNT,-MOVBE,-POPCNT,-RTM,-ERMS,-FSRM,-SSSE3,-SSE4_1,-SSE4_2,"
                         "-XSAVEC,-AVX_Fast_Unaligned_Load,-Fast_Unaligned_Load,-Fast_Unaligned_Copy,"
                         "-Fast_Copy_Backward,-Fast_Rep_String,-Prefer_PMINUB_for_stringop,",
}};

const Processor *processor_for(unsigned machine)
{
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (processors[i].machine == machine)
            return &processors[i];
    return NULL;
}
