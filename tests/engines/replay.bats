#!/usr/bin/env bats
# However instrumentation begins in mid-stack, no call is lost, or profrun says that some may be.
load ../helpers
# bats file_tags=both

setup_file() {
    build walk mid_stack.c
    build unoptimised mid_stack.c -O0
    build static mid_stack.c -static
    build marked mid_stack.c -DMARKER "${MARKERS[@]}"
    build marked_shared mid_stack.c -DMARKER "${SHARED_MARKERS[@]}"
    build macro mid_stack.c -DMACRO
    build tableless mid_stack.c -g0 -fno-asynchronous-unwind-tables
}

# assert_all_visits CALLS COMMAND...: the last run has what plain callgrind finds, and nothing to say.
assert_all_visits() {
    assert_success
    assert_equal "$(record '.warnings | join("\n")')" ""
    assert_region visit "$1" "$(raw_total visit "${@:2}" </dev/null)"
}

@test "a post-order walk keeps all its calls, with a toggle, with contexts and with skip" {
    for program in walk unoptimised static; do
        profile "regions: [visit]"
        measure "$BIN/$program"
        assert_all_visits 1023 "$BIN/$program"
        profile "regions: {visit: visit, last: {functions: visit, skip: 1020}}"
        measure "$BIN/$program"
        assert_all_visits 1023 "$BIN/$program"
        assert_region last 3 $(($(total visit) * 3 / 1023))
    done
}

@test "so does a thread that is blocked deep in it while another begins" {
    profile "regions: [visit]"
    measure "$BIN/walk" blocked_thread
    assert_all_visits 1024 "$BIN/walk" blocked_thread
}

@test "a blocked thread's replay adds nothing to a window" {
    profile "regions: {window: {from: visit, to: exit}}"
    for start in yes auto; do
        profrun -q -p p.yaml -o $start --instr-atstart $start "$BIN/walk" blocked_thread 2>/dev/null
    done
    for field in self.Ir calls; do
        assert_equal "$(of_function window walk $field auto)" "$(of_function window walk $field yes)"
    done
    (($(of_function window walk self.Ir auto) > 0))
}

@test "when it begins at a signal" {
    profile "regions: [visit]"
    measure "$BIN/walk" signal
    assert_all_visits 1023 "$BIN/walk" signal
    assert_regex "$(record .instrumentation.began)" "^a signal"
}

@test "when it begins at a chosen function" {
    profile "regions: [visit]"
    measure --instr-atstart function:warmed_up "$BIN/walk"
    assert_all_visits 1023 "$BIN/walk"
}

@test "what is open at a chosen start counts for within and exclude" {
    profile "regions: {under: {functions: visit, within: walk}, besides: {functions: visit, exclude: walk, optional: yes}}" \
        "instr-atstart: {function: warmed_up}"
    measure "$BIN/unoptimised"
    assert_equal "$(calls under) $(calls besides) $(record '.warnings | length')" "1023 0 0"
}

# bats test_tags=callgrind
@test "a function that has left by a tail call before a chosen start is named" {
    echo 'void inner(void), ready(void); void outer(void) { inner(); } int main(void) { outer(); return 0; }' >tail.c
    echo 'void ready(void) {} void inner(void) { ready(); ready(); }' >inner.c
    gcc -O0 -c inner.c
    gcc -O2 -fno-inline tail.c inner.o -o tail
    profile "regions: {r: {functions: ready, exclude: outer}, plain: ready}" "instr-atstart: {function: ready}"
    measure ./tail
    assert_says "region 'r': 'outer' had left the stack by a tail call"
    refute_output --partial "region 'plain'"
}

@test "when it begins at the first marker" {
    for program in marked marked_shared; do
        profrun -q -o out "$BIN/$program" request
        assert_equal "$(of_function rest visit calls) $(record '.warnings | length')" "1023 0"
    done
}

@test "when it begins at the program's own request" {
    profile "regions: [visit]" "instr-atstart: no"
    measure "$BIN/macro" request
    assert_all_visits 1023 "$BIN/walk"
}

@test "when the program that asks to begin lives in a folder named valgrind" {
    profile "regions: [visit]" "instr-atstart: no"
    mkdir valgrind
    cp "$BIN/macro" valgrind
    measure valgrind/macro request
    assert_all_visits 1023 "$BIN/walk"
}

@test "when it begins at profrun ctl start" {
    profile "regions: [visit]" "instr-atstart: no" "stdin: input"
    mkfifo input
    exec 8<>input
    start -p p.yaml -o out "$BIN/walk" input
    eventually grep -q ready job.out
    profrun ctl start out
    echo >&8
    finish
    assert_all_visits 1023 "$BIN/walk" input
}

@test "signals that arrive during a replay harm neither the program nor the count" {
    profile "regions: [visit]"
    for _ in $(seq "${LATE_START_ROUNDS:-2}"); do
        measure "$BIN/walk" signals_in_replay
        assert_says "1024 visits"
        assert_all_visits 1024 "$BIN/walk" signals_in_replay
    done
}

@test "the code that runs a library's destructors has no unwind tables, and needs none" {
    echo 'void work(); struct Last { ~Last() { work(); work(); } } last; void work() {}' >last.cpp
    g++ -O0 -shared -fPIC -s last.cpp -o liblast.so
    build ending mid_stack.c -Wl,--no-as-needed "$PWD/liblast.so"
    profile "regions: [work]"
    measure "$BIN/ending"
    assert_equal "$(calls work) $(record '.warnings | length')" "2 0"
}

@test "a deep stack is replayed, up to the stated depth" {
    profile "regions: [visit]"
    measure "$BIN/walk" deep 2000
    assert_all_visits 1023 "$BIN/walk" deep 2000
}

# cannot_replay REASON COMMAND...: the remedy must work.
cannot_replay() {
    profile "regions: [visit]"
    measure "${@:2}"
    assert_says "$1; use \`instr-atstart: yes\`"
    (($(calls visit) > 0))
    run -122 profrun diff --limit Ir:1G out out
    measure --instr-atstart yes "${@:2}"
    assert_all_visits 1023 "${@:2}"
}

# bats test_tags=callgrind
@test "a stack that cannot be replayed is named, with the remedy" {
    cannot_replay "'walk' in tableless has no unwind tables" "$BIN/tableless"
    cannot_replay "code that belongs to no file, such as a JIT's" "$BIN/walk" generated_code
    cannot_replay "it is more than 10,000 calls deep" "$BIN/walk" deep 10000
}
