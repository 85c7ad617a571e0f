#!/usr/bin/env bats
# Counts that repeat: reproducible, random and --repeat.
load ../helpers

@test "under reproducible, ten runs in other folders and environments agree to the digit" {
    sed 's/60000/300/g' "$PROGRAMS/table.sql" >small.sql
    profile "regions: {insert: sqlite3BtreeInsert, all: }" "reproducible: yes" "stdin: $PWD/small.sql"
    cp "$(command -v sqlite3)" app
    while :; do :; done 3>&- &
    JOB=$!
    for i in $(seq 10); do
        folder=$(head -c $((i * 13)) /dev/zero | tr '\0' f)
        mkdir "$folder" && ln app "$folder/app"
        ((i != 6)) || kill "$JOB"
        (cd "$folder" && TMPDIR=$PWD env "PAD=$(seq $((i * i * 7)))" "LANG=x$i" profrun -q -p ../p.yaml -o out ./app -init /dev/null :memory: >/dev/null 2>&1)
        echo "$(total insert "$folder/out") $(total all "$folder/out")"
    done >counts
    run sort -u counts
    assert_output --regexp '^[0-9]{5,} [0-9]{6,}$'
}

@test "reproducible lets named variables through, and those of MPI and Slurm" {
    profile "reproducible: yes" "pass-env: [KEEP_*]" "env: {OWN: 1}"
    KEEP_ME=1 DROP_ME=1 SLURM_JOB_ID=7 run profrun -q -p p.yaml env
    for line in KEEP_ME=1 SLURM_JOB_ID=7 OWN=1 PYTHONHASHSEED=0 OMP_WAIT_POLICY=passive; do assert_line $line; done
    refute_line DROP_ME=1
}

@test "reproducible makes glibc choose its baseline routines" {
    profile "reproducible: yes"
    build shapes shapes.c "$PROGRAMS/twin.c"
    measure -f memcpy "$BIN/shapes"
    assert_equal "$(calls memcpy) $(grep -ci 'avx\|evex' out/callgrind.out.memcpy)" "1 0"
}

@test "reproducible pins the simulated caches and the scheduler" {
    profile "reproducible: yes" "events: cache"
    profrun -qn -p p.yaml true | grep -q -- '--LL=8388608,16,64.*--fair-sched=yes'
}

@test "--repeat shows what varies" {
    rustc -O "$PROGRAMS/lexer.rs" -o lexer
    profile "regions: [lexer::tally]" "reproducible: yes" "random: system"
    measure --repeat 4 ./lexer abcdefgh
    assert_says "these vary:"
}

@test "random: fixed pins Rust's hash maps" {
    rustc -O "$PROGRAMS/lexer.rs" -o lexer
    profile "regions: [lexer::tally]" "reproducible: yes"
    echo "random: fixed" >>p.yaml
    measure --repeat 4 ./lexer abcdefgh
    assert_says "cryptography"
    assert_equal "$(record '.regions[].repeat | [.runs, .max - .min, (.varying | length)] | join(" ")')" "4 0 0"
}

@test "--repeat rewinds a file" {
    build scenes scenes.c
    echo input >input
    run profrun --repeat 2 -f region "$BIN/scenes" serves <input
    assert_says "a spread of 0%"
}

@test "--repeat says that a pipe is read only once" {
    build scenes scenes.c
    echo input >input
    run profrun --repeat 2 -f region "$BIN/scenes" serves < <(cat input)
    assert_says "standard input cannot be rewound"
}

@test "Rust's hash maps repeat by default, even stripped, and other randomness does not" {
    rustc -O -C strip=symbols "$PROGRAMS/lexer.rs" -o lexer
    run profrun --repeat 4 ./lexer abcdefgh
    assert_says "a spread of 0%"
    cat >keys.rs <<'END'
extern "C" { fn getrandom(buffer: *mut u128, length: usize, flags: u32) -> isize; }
fn main() { let mut key = 0; unsafe { getrandom(&mut key, 16, 0) }; println!("{key}"); }
END
    rustc keys.rs
    gcc -x c - -o insecure <<<'#include <sys/random.h>
        int main(void) { long key[2]; getrandom(key, 16, GRND_INSECURE); __builtin_printf("%ld\n", key[0]); }'
    for program in ./keys ./insecure; do [ "$(profrun -q $program)" != "$(profrun -q $program)" ]; done
}

@test "reproducible pins where the stack begins, whatever the program's path and arguments" {
    gcc -x c - -o app <<<'int main(int count, char **words) { __builtin_printf("%p %s\n", (void *)&count, words[count - 1]); }'
    profile "reproducible: yes"
    mkdir a-folder-with-a-name-that-is-much-longer && cp app a-folder*
    assert_equal "$(profrun -q -p p.yaml "$PWD"/a-folder*/app some more words last)" "$(profrun -q -p p.yaml ./app last)"
}

@test "reproducible shows the program four processors, and lets it choose any of them" {
    cat >app.cpp <<'END'
#include <cstdio>
#include <sched.h>
#include <thread>
#include <unistd.h>
int main() {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    printf("%d %u %ld %ld", CPU_COUNT(&set), std::thread::hardware_concurrency(), sysconf(_SC_NPROCESSORS_ONLN), sysconf(_SC_NPROCESSORS_CONF));
    CPU_ZERO(&set);
    CPU_SET(3, &set);
    printf(" %d %d\n", sched_setaffinity(0, sizeof set, &set), sched_getcpu());
}
END
    g++ app.cpp -o app
    rustc - -o of_rust <<<'fn main() { println!("{}", std::thread::available_parallelism().unwrap()); }'
    profile "reproducible: yes"
    one=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')
    assert_equal "$(taskset -c "$one" profrun -q -p p.yaml ./app)" "4 4 4 4 0 0"
    assert_equal "$(taskset -c "$one" profrun -q -p p.yaml ./of_rust)" 4
    assert_equal "$(taskset -c "$one" profrun -q ./of_rust)" 1
}

@test "reproducible keeps a virtual environment working" {
    /usr/bin/python3 -m venv --without-pip env
    profile "reproducible: yes"
    assert_equal "$(PATH=$PWD/env/bin:$PATH profrun -q -p p.yaml python3 -c 'import sys; print(sys.prefix)' 2>/dev/null)" "$PWD/env"
}
