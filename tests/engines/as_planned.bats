#!/usr/bin/env bats
# What ran is what was planned: or else the figures are made right, or a warning says why they are not.
load ../helpers
# bats file_tags=both

library_and_user() {
    with_spin api.c <<<'KEEP void api(void) { spin(10000); }'
    with_spin app.c <<<'void api(void); KEEP void work(void) { api(); sink++; } int main(void) { work(); }'
    gcc -O1 -g -shared -fPIC api.c -o libapi.so
    gcc -O1 -g app.c -L. -lapi -Wl,-z,now,-rpath,"$PWD" -o app
}

@test "whichever copy of a library valgrind's processor loads, its functions are known" {
    library_and_user
    profile "regions: {work: {functions: work, exclude: api}}"
    measure ./app
    alone=$(total work)
    mkdir -p haswell glibc-hwcaps/x86-64-v4
    cp libapi.so haswell
    cp libapi.so glibc-hwcaps/x86-64-v4
    measure ./app
    assert_region work 1 "$alone"
    assert_no_warning
    resolves api ./app api api api
}

@test "a copy of a library other than the one that was resolved is warned of" {
    library_and_user
    mkdir elsewhere
    cp libapi.so elsewhere
    profile "regions: {work: {functions: work, object: ./app, exclude: api}}"
    measure env LD_PRELOAD="$PWD/elsewhere/libapi.so" ./app
    assert_says "but the program loaded $PWD/elsewhere/libapi.so"
}

# bats test_tags=callgrind
@test "calls into a second copy of a library from dlmopen are warned of" {
    library_and_user
    cat >twice.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
void api(void);
int main(void) { ((void (*)(void))dlsym(dlmopen(LM_ID_NEWLM, "./libapi.so", RTLD_NOW), "api"))(); api(); }
END
    gcc -g twice.c -L. -lapi -Wl,-z,now,-rpath,"$PWD" -o twice
    run profrun -q -f api -o out ./twice
    assert_says "twice uses dlmopen, and if that loaded a second copy of libapi.so"
    profrun -q -f main -o out ./twice
    assert_no_warning
}

plugin_with_namesakes() {
    with_spin plugin.c <<<'static void done(void) {} static void work(void) { spin(500); } void plug(void) { work(); done(); }'
    with_spin app.c <<'END'
#include <dlfcn.h>
void work(void) { spin(1000); }
void begin(void) {}
void done(void) {}
int main(void) { void (*plug)(void) = dlsym(dlopen("./plugin.so", RTLD_NOW), "plug"); begin(); work(); plug(); work(); done(); }
END
    gcc -g -shared -fPIC plugin.c -o plugin.so
    gcc -g app.c -o app
}

# bats test_tags=callgrind
@test "a plug-in's namesake is warned of wherever callgrind dumps by name" {
    plugin_with_namesakes
    for keys in "from: begin, to: done" "functions: work, threads: all" "functions: work, skip: 1"; do
        profile "regions: {r: {$keys}}"
        measure ./app
        assert_says "plugin.so, which the program loaded, also has a"
    done
}

@test "a plug-in's namesake gets no warning where contexts tell it apart" {
    plugin_with_namesakes
    profrun -q -f work -f begin -o out ./app
    assert_equal "$(calls work)" 2
    assert_no_warning
}

@test "the loader's calls of a library's constructors, destructors and resolvers are not calls into it" {
    with_spin api.c <<'END'
KEEP void api(void) { spin(100); }
__attribute__((constructor)) void prepare(void) { api(); sink++; }
__attribute__((destructor)) static void finish(void) { spin(7); }
static void (*choose(void))(void) { return api; }
void chosen(void) __attribute__((ifunc("choose")));
END
    echo 'void chosen(void); int main(int c, char **v) { while (--c) chosen(); }' >app.c
    profile "regions: {api: {object: libapi.so}}"
    for flags in -fuse-ld=bfd "-fuse-ld=lld -s"; do
        # shellcheck disable=SC2086 # there may be two
        gcc -O1 -g -shared -fPIC $flags api.c -o libapi.so
        gcc -g app.c -L. -lapi -Wl,-z,now,-rpath,"$PWD" -o app
        measure ./app 1 2 3
        assert_region api 3 $((3 * $(raw_total api ./app)))
        measure ./app
        assert_failure 123
    done
}

# bats test_tags=callgrind
@test "counts that an exec by system call loses are warned of" {
    with_spin app.c <<'END'
#include <sys/syscall.h>
#include <unistd.h>
KEEP void work(void) { spin(1000); }
int main(int c, char **v) { work(); if (c == 1) syscall(SYS_execve, v[0], (char *[]){v[0], "again", 0}, 0); }
END
    gcc -g app.c -o app
    for follows in yes no; do
        profile "regions: [work]" "children: $follows"
        measure ./app
        assert_says "its counts since its last dump are lost: it made the system call itself"
    done
}

starter() {
    with_spin app.c <<'END'
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
KEEP void by_execl(void) { if (!fork()) execl("/bin/true", "true", (char *)0); wait(0); }
KEEP void by_execve(void) { if (!fork()) execve("/bin/true", (char *[]){"true", 0}, 0); wait(0); }
KEEP void by_system(void) { sink = system("true"); }
KEEP void only_forks(void) { if (!fork()) _exit(0); wait(0); }
int main(void) { by_execl(); by_execve(); by_system(); only_forks(); }
END
    gcc -O2 -g app.c -o app
}

# bats test_tags=callgrind
@test "a region that starts another program is warned of, but not one that only forks" {
    starter
    profrun -q -f by_execl -f by_execve -f by_system -f only_forks -o out ./app
    assert_equal "$(record '.regions | to_entries[] | select(.value.caveats[]?.kind == "lost-program") | .key' | xargs)" "by_execl by_execve by_system"
}

# bats test_tags=callgrind
@test "the whole program is warned of the programs that it starts, until children says what is wanted" {
    starter
    run profrun -q -o out ./app
    assert_says "set \`children: yes\` to count that"
    for follows in yes no; do
        profile "children: $follows"
        measure ./app
        refute_output --partial "starts another program"
    done
}

# bats test_tags=callgrind
@test "Boost.Context's fibers are warned of" {
    with_spin app.cc <<'END'
#include <boost/context/fiber.hpp>
using boost::context::fiber;
KEEP void request(fiber &back) { spin(1000); back = std::move(back).resume(); spin(1000); }
int main() { fiber f{[](fiber &&back) { request(back); return std::move(back); }}; while (f) f = std::move(f).resume(); }
END
    g++ -O2 -g app.cc -o app -lboost_context
    run profrun -q -f request -o out ./app
    assert_says "app uses Boost.Context's fibers; calls cannot be followed"
}

# bats test_tags=callgrind
@test "a switch of stacks by unknown means is warned of, from what ran" {
    with_spin app.c <<'END'
static void *stack[4096], *main_sp, *fiber_sp;
void swap(void **save, void *load);
__asm__(".text; .type swap, @function; swap: mov %rsp, (%rdi); mov %rsi, %rsp; ret; .size swap, . - swap");
KEEP void request(void)
{
    spin(1000);
    swap(&fiber_sp, main_sp);
    spin(1000);
}
KEEP void fiber(void) { request(); swap(&fiber_sp, main_sp); }
int main(void) { stack[4000] = fiber; swap(&main_sp, &stack[4000]); swap(&main_sp, fiber_sp); }
END
    gcc -g app.c -o app
    run profrun -q -f request --instr-atstart yes -o out ./app
    assert_says "region 'request': its function was also entered in the middle"
    run -122 profrun diff --limit Ir:1G out out
}

@test "Go's moving stacks are warned of" {
    command -v go >/dev/null || skip "there is no Go"
    printf 'package main\n\n//go:noinline\nfunc work() {}\nfunc main() { work() }\n' >app.go
    GOCACHE=$PWD/cache go build app.go
    run profrun -n -f main.work ./app
    assert_says "app uses Go's goroutines"
}

@test "a system call that valgrind refuses is warned of" {
    gcc -x c - -o app <<<'#include <unistd.h>
int main(void) { syscall(999); }'
    run profrun -q -o out ./app
    assert_success
    assert_says "does not know system call 999"
}

@test "calls through .plt.sec go to the real function, bound lazily or at once, with or without stacks" {
    with_spin app.c <<'END'
#include <stdlib.h>
void *volatile block;
KEEP void inner(void) { block = malloc(8); free(block); sink++; }
KEEP void work(void) { for (int i = 0; i < 3; i++) free(block = malloc(8)); inner(); sink++; }
int main(void) { work(); }
END
    for setting in now:0 lazy:0 now:8 lazy:8; do
        gcc -O1 -g -fcf-protection=full -Wl,-z,ibtplt,-z,"${setting%:*}" app.c -o app
        profile "regions: [work]"
        [ "${setting#*:}" = 0 ] || echo "stacks: 8" >>p.yaml
        measure ./app
        assert_region work 1 "$(raw_total work ./app)"
        assert_equal "$(profrun report --callers malloc --format csv out | grep -o ',[0-9]*,[a-z]*,malloc' | sort | xargs)" ",1,inner,malloc ,3,work,malloc"
        assert_equal "$(of_function work work inclusive.Ir)" "$(total work)"
        run ! grep -q 0x0000 out/callgrind.out.work
    done
}

@test "a loop back to a function's first instruction is no call, but recursion is" {
    cat >app.c <<'END'
struct node { struct node *next; } nodes[1000];
__attribute__((noipa)) struct node *last(struct node *p) { __asm__("1: mov %1, %0; mov (%1), %1; test %1, %1; jnz 1b" : "=a"(p), "+D"(p)); return p; }
__attribute__((noipa, optimize("O0"))) int length(struct node *p) { return p ? 1 + length(p->next) : 0; }
__attribute__((noipa)) int job(void) { return (last(nodes) != nodes + 999) + length(nodes + 990) - 10; }
int main(void) { for (int i = 0; i < 999; i++) nodes[i].next = nodes + i + 1; return job(); }
END
    gcc -O2 -g -fcf-protection=none app.c -o app
    for regions in "job" "job: job"; do
        profile "regions: {$regions}"
        measure ./app
        assert_equal "$(of_function job last calls) $(of_function job length calls)" "1 11"
        assert_equal "$(of_function job last inclusive.Ir)" "$(raw_total last ./app)"
    done
}

@test "an option of valgrind's is refused under its tool's prefix too" {
    profile "valgrind: {args: ['--callgrind:separate-callers=0']}"
    refused "conflicts with an option that profrun sets; use the key stacks" -p p.yaml true
}

@test "an option of valgrind's is warned of, unless it is known to be safe" {
    profile "valgrind: {args: [--max-threads=600, '--callgrind:dump-instr=yes']}"
    measure true
    assert_no_warning
    profile "valgrind: {args: [--skip-plt=no]}"
    measure true
    assert_says "'--skip-plt=no' is not one that is known to leave the regions exact"
}

@test "a region that is mostly one rep instruction is warned of, but not one that merely has one" {
    with_spin app.c <<'END'
static char buffer[100000];
KEEP void clear(unsigned long size, unsigned turns)
{
    void *start = buffer;
    __asm__ volatile("rep stosb" : "+D"(start), "+c"(size) : "a"(0) : "memory");
    spin(turns);
}
int main(int c, char **v) { clear(c > 1 ? 100 : sizeof buffer, 1000); }
END
    gcc -O2 -g app.c -o app
    run profrun -q -f clear -o out ./app
    assert_says "of it is a \`rep\` instruction in clear (app.c:6)"
    profrun -q -f clear -o out ./app little
    assert_no_warning
}

# bats test_tags=callgrind
@test "a program for AArch64 is warned of" {
    clang --target=aarch64-linux-gnu -nostdlib -static -fuse-ld=lld -x c - -o app <<<'void work(void) {} void _start(void) { work(); }'
    run profrun -n -f work ./app
    assert_says "on AArch64, callgrind is reported to miss some returns"
}

half_inlined() {
    with_spin app.c <<<'void part(void) { sink++; } void (*volatile call)(void) = part; int main(void) { part(); call(); }'
    gcc -O2 "$@" app.c -o app
}

# A newer elfutils reads these, and then finds the inlining itself.
assert_inlining_is_doubted() {
    run profrun check -f part ./app
    assert_output --regexp "inlining in .* could not be checked.*$1|inlined into +main"
}

@test "inlining that a .dwp hides is warned of" {
    half_inlined -gdwarf-4 -gsplit-dwarf
    dwp -e app
    rm ./*.dwo
    assert_inlining_is_doubted "packed in a .dwp"
}

@test "inlining that zstd hides is warned of" {
    half_inlined -g -Wl,--compress-debug-sections=zstd
    assert_inlining_is_doubted zstd
}

@test "an ordinary optimised run of sqlite3's, nlohmann's or a Rust program's function gets no warning" {
    profrun -q -f sqlite3_step -o out sqlite3 :memory: 'select count(*) from generate_series(1, 1000)'
    assert_no_warning
    with_spin app.cc <<'END'
#include <nlohmann/json.hpp>
KEEP size_t load(const char *text) { return nlohmann::json::parse(text).dump().size(); }
int main() { for (int i = 0; i < 100; i++) sink += load(R"({"a": [1, 2.5, "three"], "b": null})"); }
END
    g++ -O2 -g app.cc -o app
    profrun -q -f load -o out ./app
    assert_no_warning
    rustc -O -g "$PROGRAMS/lexer.rs" -o lexer
    profrun -q -f lexer::main -o out ./lexer
    assert_no_warning
}
