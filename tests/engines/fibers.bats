#!/usr/bin/env bats
# profgrind follows the program from one stack to another.
load ../helpers

setup_file() { build switches stack_switches.cpp -lboost_context -Wl,-z,now; }

@test "however a stack is left and resumed, a call has all of its own work and none of another's" {
    turn=$((($(raw_total own_work "$BIN/switches" longjmp-out) + 100) / 200000))
    mapfile -t scenes < <("$BIN/switches")
    ((${#scenes[@]} > 20))
    for scene in "${scenes[@]}"; do
        for start in auto yes; do
            profrun -q -f request --instr-atstart $start -o out "$BIN/switches" "$scene"
            calls=1 own=$(of_function request own_work self.Ir)
            [ "$scene" != many ] || calls=10000
            assert_equal "$scene: $(calls request) calls, $(of_function request other_work calls) others" "$scene: $calls calls, 0 others"
            assert_near "$own" $((200000 * turn + 10 * calls)) $((10 * calls)) || fail "$scene"
            assert_equal "$scene: $(of_function request request inclusive.Ir)" "$scene: $(total request)"
            assert_no_warning
        done
    done
}

@test "a fiber's call lacks what its scheduler does meanwhile, and the scheduler has both" {
    with_spin app.cc <<'END'
#include <boost/context/fiber.hpp>
using boost::context::fiber;
extern "C" {
KEEP void own(int n) { spin(n); }
KEEP void between(void) { spin(7000); }
KEEP void request(fiber &back) { own(1000); back = std::move(back).resume(); own(50000); sink++; }
KEEP void drive(fiber &f) { f = std::move(f).resume(); between(); f = std::move(f).resume(); }
}
int main() { fiber f{[](fiber &&back) { request(back); return std::move(back); }}; drive(f); }
END
    g++ -O2 -gdwarf-4 app.cc -o app -lboost_context -Wl,-z,now
    profrun -q -f request -f drive -o out ./app
    own=$(raw_total own ./app)
    assert_equal "$(calls request) $(calls drive)" "1 1"
    assert_near "$(total request)" $((own + 50)) 50
    assert_near "$(total drive)" $((own + $(raw_total between ./app) + 500)) 500
    assert_no_warning
}

@test "skip and count number the calls of fibers that take turns" {
    profile "regions: {all: request, some: {functions: request, skip: 9000, count: 100}}"
    measure "$BIN/switches" many
    assert_region some 100 $(($(total all) / 100))
    assert_no_warning
}

@test "a generator that a program makes by hand is followed, though instrumentation rested until then" {
    with_spin app.c <<'END'
static void *stack[4096], *main_sp, *fiber_sp;
void swap(void **save, void *load);
__asm__(".text; .type swap, @function; swap: push %rbp; mov %rsp, (%rdi); mov %rsi, %rsp; pop %rbp; ret; .size swap, . - swap");
KEEP void own(void) { spin(1000); }
KEEP void request(void) { own(); swap(&fiber_sp, main_sp); own(); }
KEEP void fiber(void) { request(); swap(&fiber_sp, main_sp); }
int main(void) { stack[4000] = fiber; swap(&main_sp, &stack[3999]); spin(5000); swap(&main_sp, fiber_sp); }
END
    gcc -gdwarf-4 app.c -o app
    profrun -q -f request -o out ./app
    assert_equal "$(calls request) $(of_function request own calls)" "1 2"
    assert_near "$(total request)" $(($(raw_total own ./app) + 20)) 20
    assert_no_warning
}
