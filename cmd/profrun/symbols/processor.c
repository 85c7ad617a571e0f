#include "symbols/processor.h"

#include <Zydis/Zydis.h>
#include <elf.h>
#include <string.h>

#include "base/arena.h"

enum { X86_MOVE_TO_REGISTER = 0x8b, X86_DIRECT_CALL = 0xe8, X86_DIRECT_CALL_LENGTH = 5 };

static InstructionKind x86_kind(const ZydisDecodedInstruction *decoded)
{
    bool is_relative = decoded->attributes & ZYDIS_ATTRIB_IS_RELATIVE;
    bool is_near =
        decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_SHORT || decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_NEAR;
    if (is_near && decoded->mnemonic != ZYDIS_MNEMONIC_RET)
        return decoded->mnemonic == ZYDIS_MNEMONIC_CALL ? INSTRUCTION_CALL : INSTRUCTION_JUMP;
    if (decoded->attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))
        return INSTRUCTION_REPEATS;
    if (decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX)
        return INSTRUCTION_OF_AVX_512;
    if (decoded->mnemonic == ZYDIS_MNEMONIC_ENDBR64)
        return INSTRUCTION_LANDING_PAD;
    if (decoded->raw.imm[0].size >= 32 && !decoded->raw.imm[0].is_relative)
        return INSTRUCTION_HAS_CONSTANT;
    if (is_relative && decoded->mnemonic == ZYDIS_MNEMONIC_LEA)
        return INSTRUCTION_TAKES_ADDRESS;
    if (is_relative && decoded->opcode == X86_MOVE_TO_REGISTER && decoded->mnemonic == ZYDIS_MNEMONIC_MOV &&
        decoded->operand_width == 64)
        return INSTRUCTION_LOADS_POINTER;
    return INSTRUCTION_OTHER;
}

/* The raw fields are enough, so Zydis need not decode the operands. */
static Instruction x86_decode(const unsigned char *bytes, size_t size, uint64_t address)
{
    ZydisDecoder decoder;
    ZydisDecodedInstruction decoded;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, bytes, size, &decoded)))
        return (Instruction){.address = address};
    Instruction instruction = {address, decoded.length, .kind = x86_kind(&decoded)};
    uint64_t next = address + decoded.length;
    if (instruction.kind == INSTRUCTION_HAS_CONSTANT) {
        instruction.operand = decoded.raw.imm[0].value.u;
    } else if (decoded.raw.imm[0].is_relative) {
        instruction.operand = next + decoded.raw.imm[0].value.u;
    } else if (decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE) {
        instruction.operand = next + (uint64_t)decoded.raw.disp.value;
        instruction.through_pointer = true;
    }
    return instruction;
}

/* A direct call is the most likely, so it is tried first. Then the shortest match wins, since the byte before a call
 * may look like one of its prefixes. */
static size_t x86_call_length(const unsigned char *bytes)
{
    if (bytes[MAX_CALL_LENGTH - X86_DIRECT_CALL_LENGTH] == X86_DIRECT_CALL)
        return X86_DIRECT_CALL_LENGTH;
    for (size_t length = 1; length <= MAX_CALL_LENGTH; length++) {
        Instruction last = x86_decode(bytes + MAX_CALL_LENGTH - length, length, 0);
        if (last.kind == INSTRUCTION_CALL && last.length == length)
            return length;
    }
    return 0;
}

/* rdtsc and rdtscp. This is asked of every instruction that runs, so it decodes nothing. */
static bool x86_reads_clock(const unsigned char *bytes, size_t length)
{
    return (length == 2 && memcmp(bytes, "\x0f\x31", 2) == 0) || (length == 3 && memcmp(bytes, "\x0f\x01\xf9", 3) == 0);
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
    .decode = x86_decode,
    .call_length = x86_call_length,
    .reads_clock = x86_reads_clock,
    .write_and_exit = x86_write_and_exit,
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
