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
    profile "regions: [lexer::tally]" "reproducible: yes"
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
