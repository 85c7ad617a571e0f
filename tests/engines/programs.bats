#!/usr/bin/env bats
# The programs that a region starts. The answer is a run of each program by itself.
load ../helpers

setup_file() {
    cd "$BIN" || return
    with_spin child.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
KEEP void crunch(void) { spin(70000); free(calloc(1, 500 + sink % 1)); }
int main(int count, char **words) { crunch(); if (count > 1) puts(words[0]); return count > 2 ? pause() : 0; }
END
    with_spin parent.c <<'END'
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
static char *child;
KEEP void by_fork(void) { if (!fork()) execl(child, child, NULL), _exit(1); wait(0); }
KEEP void by_spawn(void) { pid_t pid; posix_spawn(&pid, child, 0, 0, (char *[]){child, 0}, 0); waitid(P_PID, pid, &(siginfo_t){0}, WEXITED); }
KEEP void by_system(void) { sink = system(child); }
KEEP void by_popen(void) { sink = pclose(popen(child, "r")); }
KEEP void twice(void) { by_fork(); by_fork(); sink++; }
KEEP void renamed(void) { if (!fork()) execl(child, "some name", "print", NULL), _exit(1); wait(0); }
KEEP void leaves(void) { if (!fork()) close(1), close(2), close(3), execl(child, child, "print", "stay", NULL), _exit(1); }
KEEP void idle(void) { spin(10); }
int main(int count, char **words) {
    child = words[1];
    if (count > 2) return leaves(), 0;
    by_fork(), by_spawn(), by_system(), by_popen(), twice(), renamed(), idle();
}
END
    gcc -O2 -g -fno-builtin child.c -o child
    gcc -O2 -g parent.c -o parent
}

crunch() { raw_total crunch "$BIN/child"; }
crunched() { of_function "$1" crunch inclusive.Ir; }

@test "a program that a region waits for is in it, however it is started" {
    run -0 profrun -f by_fork -f by_spawn -f by_system -f by_popen -f twice -f idle -o out "$BIN/parent" "$BIN/child"
    assert_line --regexp "^  [0-9,]+ Ir \(9[0-9].[0-9]%\) ran in programs that it started$"
    assert_no_warning
    one=$(crunch)
    for pair in by_fork:3 by_spawn:1 by_system:1 by_popen:1 twice:2 idle:0; do
        assert_equal "${pair%:*}: $(crunched "${pair%:*}")" "${pair%:*}: $((${pair#*:} * one))"
    done
    assert_equal "$(calls by_fork) $(calls twice)" "3 1"
    plain_callgrind "$BIN/child"
    assert_near "$(record .regions.twice.elsewhere.programs)" $((2 * $(file_total raw.out))) 8000
}

@test "only the programs of a region are followed, and each keeps its name" {
    run -0 profrun -f renamed -o out "$BIN/parent" "$BIN/child"
    assert_line "some name"
    assert_equal "$(grep -c 'Command: .*child print$' out/valgrind.log) $(grep -c 'Command: ' out/valgrind.log)" "1 2"
}

@test "the whole program has all of them, and skip and count choose among the calls" {
    profile "regions: {all: {}, second: {functions: by_fork, skip: 1, count: 1}, rest: {functions: main, exclude: twice}}"
    measure "$BIN/parent" "$BIN/child"
    one=$(crunch)
    assert_equal "$(crunched all) $(crunched second) $(crunched rest)" "$((7 * one)) $one $((5 * one))"
    assert_no_warning
}

@test "their heap counts too" {
    profrun -q -p heap -f twice -o out "$BIN/parent" "$BIN/child" >/dev/null
    assert_equal "$(record '.regions.twice.totals | [.bytes, .blocks, .peak] | @sh')" "1000 2 500"
}

@test "children: no and children.skip leave them out, and limits hold" {
    for children in no "{skip: child}"; do
        profile "regions: [twice]" "children: $children" "reproducible: yes" "limits: {Ir: 10k}"
        run -0 profrun -p p.yaml -o out "$BIN/parent" "$BIN/child"
        assert_no_warning
    done
}

@test "a program that nobody waits for is not waited for, and lets no limit pass" {
    cp "$BIN/child" daemon
    run -122 profrun -f leaves --limit Ir:1G -o out "$BIN/parent" "$PWD/daemon" only
    assert_says "starts another program and does not wait for it"
    assert_equal "$(crunched leaves)" 0
    for file in /proc/[0-9]*/cwd; do
        pid=${file//[^0-9]/}
        ! grep -qsaF "$PWD/daemon" "/proc/$pid/cmdline" || kill -KILL "$pid"
    done
}

@test "a program that valgrind cannot run runs natively, and its region passes no limit" {
    install -m 4755 "$BIN/child" setuid
    gcc -fsanitize=address "$BIN/child.c" -o sanitized
    for program in setuid sanitized; do
        run -122 profrun -f renamed -f idle --limit Ir:1G -o out "$BIN/parent" ./$program
        assert_line "some name"
        assert_says "region 'renamed' starts a program that valgrind cannot run"
        assert_equal "$(record '.regions.idle.caveats[]?.kind' | grep -c lost)" 0
    done
}

@test "so does a 32-bit one, unless it is left out on purpose" {
    printf '.globl _start; _start: mov $1, %%eax; xor %%ebx, %%ebx; int $0x80\n' | as --32 -o small.o
    ld -m elf_i386 small.o -o small
    ./small || skip "this kernel runs no 32-bit program"
    profile "children: yes" "limits: {Ir: 1G}"
    run -122 profrun -p p.yaml sh -c './small && echo ran'
    assert_line ran
    profile "children: {skip: small}" "limits: {Ir: 1G}"
    run -0 profrun -p p.yaml sh -c './small && echo ran'
}

@test "behind a script, or with children: yes, a name is looked for in every program" {
    printf '#!/bin/sh\n"%s" && exec "%s" "%s"\n' "$BIN/child" "$BIN/parent" "$BIN/child" >script
    chmod +x script
    run -0 profrun -f crunch -f twice -o out ./script
    one=$(crunch)
    assert_region crunch 8 $((8 * one))
    assert_equal "$(crunched twice)" $((2 * one))
    profile "children: yes"
    measure -f crunch "$BIN/parent" "$BIN/child"
    assert_region crunch 7 $((7 * one))
}

@test "a name that no program has is an error, after the run" {
    printf '#!/bin/sh\n"%s"\n' "$BIN/child" >script
    chmod +x script
    run profrun check -f crunsh ./script
    assert_line --partial "callgrind: not ready; only profgrind looks for 'crunsh'"
    run profrun -f crunsh --limit Ir:1G ./script
    assert_failure
    assert_says "crunsh"
    refute_output --partial passed
}

@test "a baseline that left them out passes no relative limit, until it is accepted" {
    profile "regions: [twice]" "children: no" "reproducible: yes"
    profrun -q -p p.yaml --save-baseline old.json "$BIN/parent" "$BIN/child" >/dev/null
    profile "regions: [twice]" "reproducible: yes" "limits: {Ir: +10000000%}"
    run -122 profrun -p p.yaml --baseline old.json "$BIN/parent" "$BIN/child"
    assert_says "profrun accept"
}
