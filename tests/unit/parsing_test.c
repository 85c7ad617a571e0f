#include <elf.h>

#include "engines/valgrind/vgdb/packet.h"
#include "profile/values.h"
#include "symbols/object.h"
#include "symbols/pattern.h"
#include "symbols/processor.h"
#include "unit.h"

TEST(amounts_in_every_spelling)
{
    static const char *const same[] = {"1500000", "1.5M",  "1_500_000", "1,500,000", "1 500 000",
                                       "1.5e6",   "1500k", "1.5 m",     "1.5E+6"};
    static const char *const wrong[] = {"", "1,5", "1.500.000", "15x", "-1", "1e30", "M", "1MM"};
    long double amount;
    for (size_t i = 0; i < COUNT_OF(same); i++)
        assert_true(parse_amount(same[i], &amount) && amount == 1500000);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(parse_amount(wrong[i], &amount));
}

TEST(durations_in_every_spelling)
{
    static const char *const same[] = {"90", "90s", "1.5m", "1m30s", "1 min 30 sec", "90000ms", "0.025H"};
    double seconds;
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(parse_duration(same[i], &seconds));
        assert_float_equal(seconds, 90, 1e-6);
    }
    assert_false(parse_duration("1m30", &seconds) || parse_duration("1:30", &seconds) ||
                 parse_duration("5 weeks", &seconds));
}

TEST(names_match_by_the_rules)
{
    static const struct {
        const char *pattern, *symbol;
        Match match;
    } cases[] = {
        {"f", "f.part.0.isra.0", MATCH_WHOLE},
        {"f", "ff", MATCH_NONE},
        {"pthread_create", "pthread_create@@GLIBC_2.34", MATCH_WHOLE},
        {"Box::grow", "_ZNK3geo3Box4growEi", MATCH_TAIL},
        {"ox::grow", "_ZNK3geo3Box4growEi", MATCH_NONE},
        {"geo::Box::grow(int) const", "_ZNK3geo3Box4growEi", MATCH_WHOLE},
        {"f(char*)", "_Z1fPPc", MATCH_NONE},
        {"f(void*)", "_Z1fPv", MATCH_WHOLE},
        {"f(void)", "_Z1fv", MATCH_WHOLE},
        {"f(void*)", "_Z1fPc", MATCH_NONE},
        {"std::vector::push_back", "_ZNSt6vectorIiSaIiEE9push_backERKi", MATCH_WHOLE},
        {"operator new", "_Znwm", MATCH_WHOLE},
        {"operator new", "_Znam", MATCH_NONE},
        {"operator<<", "_ZlsR1Ai", MATCH_WHOLE},
        {"operator<", "_ZlsR1Ai", MATCH_NONE},
        {"A::~A", "_ZN1AD2Ev", MATCH_WHOLE},
        {"app::parse", "_ZN3app5parse17h0123456789abcdefE.llvm.42", MATCH_WHOLE},
        {"mod::Sub", "__mod_MOD_sub", MATCH_WHOLE},
        {"leaf(uint)", "_D3app4leafFkZv", MATCH_TAIL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCRATCH(arena);
        Pattern pattern = pattern_compile(&arena, cases[i].pattern);
        if (pattern_match_symbol(&pattern, cases[i].symbol) != cases[i].match)
            fail_msg("%s on %s", cases[i].pattern, cases[i].symbol);
    }
}

TEST(packets_expand_runs_and_escapes_and_check_their_sum)
{
    SCRATCH(arena);
    Text inbox = {.arena = &arena}, body = {.arena = &arena};
    text_add(&inbox, "+");
    packet_encode(&inbox, "0* }]");
    text_add(&inbox, "$OK#00$OK#9");
    assert_int_equal(packet_decode(&inbox, &body), PACKET_READY);
    assert_string_equal(body.data, "0000}");
    assert_int_equal(packet_decode(&inbox, &body), PACKET_DAMAGED);
    assert_int_equal(packet_decode(&inbox, &body), PACKET_INCOMPLETE);
}

TEST(calls_are_found_from_their_end)
{
    const Processor *x86 = processor_for(EM_X86_64);
    assert_int_equal(x86->call_length((const unsigned char *)"\x90\x90\xe8\x01\x02\x03\x04"), 5);
    assert_int_equal(x86->call_length((const unsigned char *)"\x90\xff\x15\x01\x02\x03\x04"), 6);
    assert_int_equal(x86->call_length((const unsigned char *)"\x90\x90\x90\xff\x54\x24\x08"), 4);
    assert_int_equal(x86->call_length((const unsigned char *)"\x90\x90\x90\x90\x90\xff\xd0"), 2);
    assert_int_equal(x86->call_length((const unsigned char *)"\x90\x90\x90\x90\x90\xff\xe0"), 0);
    assert_null(processor_for(EM_S390));
}

TEST(instructions_are_told_apart)
{
    static const struct {
        const char *bytes;
        size_t length;
        InstructionKind kind;
        uint64_t operand;
    } cases[] = {
        {"\xe8\xfb\xff\xff\xff", 5, INSTRUCTION_CALL, 0x1000},
        {"\xff\x15\x10\0\0\0", 6, INSTRUCTION_CALL, 0x1016},
        {"\x75\xf0", 2, INSTRUCTION_JUMP, 0xff2},
        {"\xf2\xff\x25\x10\0\0\0", 7, INSTRUCTION_JUMP, 0x1017},
        {"\x3e\xff\xe0", 3, INSTRUCTION_JUMP, 0},
        {"\x4c\x8d\x05\xf0\xff\xff\xff", 7, INSTRUCTION_TAKES_ADDRESS, 0xff7},
        {"\x48\x8b\x05\x10\0\0\0", 7, INSTRUCTION_LOADS_POINTER, 0x1017},
        {"\xbf\xf3\xa4\0\0", 5, INSTRUCTION_HAS_CONSTANT, 0xa4f3},
        {"\xf3\x48\xab", 3, INSTRUCTION_REPEATS, 0},
        {"\xf3\xc3", 2, INSTRUCTION_OTHER, 0},
        {"\xf3\x0f\x1e\xfa", 4, INSTRUCTION_LANDING_PAD, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Instruction found =
            processor_for(EM_X86_64)->decode((const unsigned char *)cases[i].bytes, cases[i].length, 0x1000);
        assert_int_equal(found.length, cases[i].length);
        assert_int_equal(found.kind, cases[i].kind);
        assert_int_equal(found.operand, cases[i].operand);
    }
}

TEST(only_the_systems_own_folders_hold_its_libraries)
{
    assert_true(object_is_system(&(Object){.path = "/usr/lib/x86_64-linux-gnu/libc.so.6"}));
    assert_true(object_is_system(&(Object){.path = "/lib64/libc.so.6"}));
    assert_false(object_is_system(&(Object){.path = "/libs/libmine.so"}));
    assert_false(object_is_system(&(Object){.path = "/usr/local/lib/libmine.so"}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(amounts_in_every_spelling),
                                       cmocka_unit_test(durations_in_every_spelling),
                                       cmocka_unit_test(names_match_by_the_rules),
                                       cmocka_unit_test(packets_expand_runs_and_escapes_and_check_their_sum),
                                       cmocka_unit_test(calls_are_found_from_their_end),
                                       cmocka_unit_test(instructions_are_told_apart),
                                       cmocka_unit_test(only_the_systems_own_folders_hold_its_libraries)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
