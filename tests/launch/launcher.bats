#!/usr/bin/env bats
# Arguments, streams, terminal, signals and exit status belong to the program.
load ../helpers

setup_file() { build scenes scenes.c; }

# Without noflsh, Ctrl-C and Ctrl-Z throw away output that is still on its way to the screen.
terminal() {
    tmux -S tmux new-session -d -x 100 -y 30 "stty noflsh; exec env PS1='$ ' TERM=xterm bash --norc" 3>&-
    eventually screen_has '^\$'
}
in_foreground() { [ "$(tmux -S tmux display-message -p '#{pane_current_command}')" = "$1" ]; }

# enter COMMAND: until the shell hands the terminal over it is in raw mode, where Enter would not end a line.
enter() {
    press "$1" Enter
    eventually in_foreground profrun
}

@test "arguments pass untouched, and valgrind adds nothing to standard error" {
    run --separate-stderr profrun -q printf '[%s]' '' 'a  b' '$HOME' '*' -q --help $'new\nline'
    assert_output $'[][a  b][$HOME][*][-q][--help][new\nline]'
    [[ $stderr != *==* ]]
}

@test "standard input passes untouched" {
    assert_equal "$(echo input | profrun cat 2>/dev/null)" input
}

@test "the environment passes untouched" {
    assert_equal "$(profrun env 2>/dev/null | grep -vE '^(_|LD_PRELOAD|VALGRIND_[A-Z]*)=' | sort)" "$(env | grep -v '^_=' | sort)"
}

@test "a closed standard input is no fault" {
    run profrun -q "$BIN/scenes" plain <&-
    assert_success
}

@test "the program's exit status is profrun's" {
    run profrun sh -c 'exit 42'
    assert_failure 42
    run profrun -f region "$BIN/scenes" unknown
    assert_failure 2
}

@test "a program that is missing exits 127, and one that cannot be run 126" {
    run -127 profrun ./missing
    touch plain-file
    run -126 profrun ./plain-file
    run -126 profrun "$PWD"
}

@test "a wrong command line exits 125" {
    refused "did you mean --timeout?" --timout 3 true
    refused "no program to run" -q
}

@test "a misspelt verb, taken for a program, gets the nearest name" {
    run -127 profrun reprot
    assert_says "if you meant the verb 'report'"
}

@test "a signal that kills the program is named" {
    run -154 profrun sh -c 'kill -VTALRM $$'
    assert_says "died of SIGVTALRM"
}

@test "profrun's helpers hold none of its descriptors open" {
    exec 7>held
    start -f region "$BIN/scenes" waits
    exec 7>&-
    eventually grep -q ready job.out
    for helper in $(pgrep -P "$JOB" '^run-'); do find "/proc/$helper/fd" -type l -printf '%l\n'; done >open
    assert_equal "$(cut -d: -f1 open | xargs)" "socket socket"
}

@test "profrun dies of the program's signal, after collecting" {
    run python3 -c 'import subprocess, sys; print(subprocess.run(sys.argv[1:]).returncode)' profrun -f region -o out "$BIN/scenes" crash
    assert_line -- -11
    assert_equal "$(calls region) $(record .exit.signal)" "1 11"
}

@test "a signal to profrun, or to its group, reaches the program once" {
    set -m
    start -f region -o out "$BIN/scenes" listens
    set +m
    eventually grep -q ready job.out
    kill -USR1 "$JOB"
    eventually grep -q USR1 job.out
    kill -USR1 -- "-$JOB"
    eventually awk '/USR1/ { seen++ } END { exit seen < 2 }' job.out
    sleep 1 # time for a wrong third to arrive
    kill -INT "$JOB"
    finish
    assert_failure 130
    assert_equal "$(grep -c USR1 job.out)" 2
    assert_region region 1 "$(raw_total region "$BIN/scenes" reads <<<x)"
    is_clean
}

@test "a time-out keeps what was measured, even from a program that ignores SIGTERM" {
    expected=$(raw_total region "$BIN/scenes" reads <<<x)
    for stubborn in "" yes; do
        run profrun --timeout 4s -f region -o out "$BIN/scenes" waits $stubborn
        assert_failure 124
        assert_region region 1 "$expected"
        is_clean
    done
}

@test "Ctrl-Z stops the program, fg resumes it, and Ctrl-C keeps what was measured" {
    terminal
    enter "profrun -f region -o out $BIN/scenes ticks"
    eventually screen_has "tick 3"
    press C-z
    eventually screen_has Stopped
    sleep 0.5
    ticks=$(screen | grep -c 'tick [0-9]')
    sleep 1
    assert_equal "$(screen | grep -c 'tick [0-9]')" "$ticks"
    enter fg
    eventually screen_has "tick $((ticks + 40))"
    eventually screen_has "^profrun: running for 0:"
    press C-c
    eventually test -f out/run.json
    (($(calls region) > ticks + 40))
    # The clock has left no trace, and no line of the program's is missing or garbled.
    eventually screen_has "died of SIGINT"
    refute screen_has "running for"
    ticks=$(screen | grep -c 'tick [0-9]')
    assert_equal "$(screen | sed -nE 's/^(\^[CZ])?tick ([0-9]+)(\^[CZ])?$/\2/p')" "$(seq 0 $((ticks - 1)))"
    # Ctrl-C may fall between a call and its line.
    assert_regex "$(($(calls region) - ticks))" '^[01]$'
}

@test "a program that reads the terminal survives Ctrl-Z, and is measured under late start" {
    terminal
    enter "profrun -f region -o out $BIN/scenes serves"
    press one Enter
    eventually screen_has "served one"
    press C-z
    eventually screen_has Stopped
    enter fg
    press two Enter
    eventually screen_has "served two"
    press C-d
    eventually test -f out/run.json
    assert_region region 2 "$(raw_total region "$BIN/scenes" reads <<<xx)"
}

@test "a missing valgrind is explained" {
    profile "valgrind: {path: /nowhere/valgrind}"
    refused "valgrind is missing" -p p.yaml true
}

@test "a valgrind that is too old is explained" {
    printf '#!/bin/sh\necho valgrind-3.15.0\n' >old
    chmod +x old
    profile "valgrind: {path: ./old}"
    refused "valgrind 3.15.0 is too old" -p p.yaml true
}

@test "a valgrind that refuses to start is explained" {
    profile "valgrind: {args: [--no-such-option]}"
    refused "valgrind could not start" -p p.yaml true
}

@test "an unsupported instruction is explained" {
    echo 'int main(void) { __asm__(".byte 0x62, 0xf1, 0x7d, 0x48, 0xef, 0xc0"); }' >avx512.c
    gcc avx512.c -o avx512
    run profrun ./avx512
    assert_failure 132
    assert_says "AVX-512"
}

# bats test_tags=callgrind
@test "clang's DWARF 5 is measured right, or explained" {
    clang -O2 -gdwarf-5 "$PROGRAMS/shapes.c" "$PROGRAMS/twin.c" -o five
    run profrun -f handle -o out ./five
    if valgrind -q --tool=none ./five 2>&1 | grep -qi 'dwarf\|debuginfo'; then
        assert_says "-gdwarf-4"
    else
        assert_region handle 1 "$(raw_total handle ./five)"
    fi
}

@test "paths with spaces, percent signs, quotes, newlines and other scripts" {
    name=$'a b%p"it\'s"\nмир,世界'
    mkdir "$name" "tmp %p"
    cp "$PROGRAMS/nested.c" "$name/$name.c"
    gcc -O2 -g -I"$PROGRAMS" "$PWD/$name/$name.c" -o "$name/$name"
    gcc -O2 "$PROGRAMS/nested.c" -o plain
    cd "$name"
    TMPDIR="$PWD/../tmp %p" profrun -q -f outer -f inner -o "$name.out" "./$name"
    assert_equal "$(total outer "$name.out")" "$(raw_total outer ../plain)"
    for format in html svg dot folded; do profrun export --format $format -o "$name.$format" "$name.out"; done
    profrun diff "$name.out" "$name.out"
}

@test "run.json and baselines hold nothing of the environment" {
    SECRET_TOKEN=hunter2 profrun -q -f region -o out --save-baseline b.json "$BIN/scenes" plain
    run ! grep -r hunter2 out b.json
}

@test "every verb has help with examples" {
    for verb in run check list init report annotate export diff merge ctl; do
        run profrun $verb --help
        assert_line --regexp "^Usage: profrun $verb"
        assert_line "Examples:"
    done
}

@test "every option is in the manual" {
    profrun --help | grep -o -- '--[a-z][a-z-]*' >options
    for verb in report annotate diff ctl; do profrun $verb --help | grep -o -- '--[a-z][a-z-]*'; done >>options
    while read -r option; do grep -qF -- "*$option*" "$ROOT/man/profrun.1.scd" || fail "$option is not in the manual"; done <options
}

@test "--color=always colours an error" {
    run profrun -f x --color=always true
    assert_says $'\e[31m'
}

descriptor_lister() {
    gcc -x c - -o app <<'END'
#include <fcntl.h>
#include <stdio.h>
int main(int c, char **v) {
    char open[64] = "";
    for (int fd = 0; fd < 32; fd++) open[fd] = fcntl(fd, F_GETFD) < 0 ? '-' : 'o';
    fputs(open, fopen(v[1], "w"));
}
END
}

@test "the program finds the same descriptors open as in a plain run, closed streams included" {
    descriptor_lister
    ./app plain <&- >&- 2>&-
    profrun -q -o out ./app measured <&- >&- 2>&-
    assert_equal "$(<measured)" "$(<plain)"
}

@test "a program that closes every descriptor is still followed through exec after exec" {
    descriptor_lister
    gcc -x c - -o closer <<'END'
#include <unistd.h>
int main(int c, char **v) { for (int fd = 3; fd < 1200; fd++) close(fd); execv(v[1], v + 1); }
END
    profile "regions: {app: {functions: main, object: ./app}}"
    ./closer ./app plain
    (ulimit -Sn 1024 && profrun -q -p p.yaml -o out ./closer ./closer ./closer ./app measured)
    assert_equal "$(calls app) $(<measured)" "1 $(<plain)"
}

@test "TERM and INT end profrun once the program has ended" {
    mkfifo full
    exec 9<>full
    dd if=/dev/zero of=full bs=4096 oflag=nonblock 2>/dev/null || true
    for signal in TERM INT; do
        rm -rf out
        env --default-signal profrun -o out true 2>full 3>&- &
        JOB=$!
        eventually test -f out/run.json # its summary now waits for a reader
        kill -$signal "$JOB"
        eventually eval "! kill -0 $JOB"
        touch job.err
        finish
        assert_failure $((128 + $(kill -l $signal)))
    done
}
