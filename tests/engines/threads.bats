#!/usr/bin/env bats
# `threads: auto`. The answer is what the same jobs cost when the caller does them alone, by plain callgrind.
load ../helpers

# Debian has rayon and tokio as source. They are built once, for every kind of test run.
build_rust_pools() {
    local folder=$ROOT/build/pools
    mkdir -p "$folder"
    (
        cd "$folder" || exit
        flock 9
        cat >Cargo.toml <<END
package = { name = "pools", version = "0.0.0", edition = "2021" }
workspace = {}
bin = [{ name = "pools", path = "$PROGRAMS/pools.rs" }]
features = { default = ["crates"], crates = [] }
dependencies = { rayon = "1", tokio = { version = "1", features = ["rt-multi-thread", "net"] } }
END
        CARGO_HOME=$folder/home CARGO_TARGET_DIR=target cargo build -q --release --offline --config profile.release.debug=1 \
            --config 'source.crates-io.replace-with="debian"' --config 'source.debian.directory="/usr/share/cargo/registry"'
        cp target/release/pools "$BIN/rust"
    ) 9>"$folder/lock"
}

setup_file() {
    build cxx pools.cpp -fopenmp -ltbb
    build server server.c
    build_rust_pools
    cd "$BIN" || return
    raw_total hand_over ./cxx alone 0 none >cxx.alone
    raw_total '*::hand_over' ./rust alone 0 none >rust.alone
}

# hand_over PROGRAM WAY WARM_UPS NEIGHBOUR: prints the total, and whether it is "sure" or "doubted".
hand_over() {
    profrun -q -f hand_over -o out "$BIN/$1" "${@:2}" 2>errors || fail "$*: $(<errors)"
    record '.regions.hand_over | "\(.totals.Ir) \(if any(.caveats[]?; .kind == "lost-threads") then "doubted" else "sure" end)"'
}

is_close() {
    local known=${KNOWN:-$(<"$BIN/$1.alone")}
    ((known > 4000000 && $2 * 100 >= known * 98 && $2 * 100 <= known * 102))
}

is_surely_close() { is_close "$1" "$2" && [ "$3" = sure ]; }

# counts_all PROGRAM WAY: warm and cold, within 2% of the answer; and ten runs within 0.5% of one another.
counts_all() {
    for warm_ups in 0 2; do
        for _ in $(seq 10); do hand_over "$1" "$2" $warm_ups none; done | sort -n >runs
        while read -r total verdict; do
            is_surely_close "$1" "$total" "$verdict" || fail "$2 after $warm_ups warm-ups: $total, $verdict"
        done <runs
        awk 'NR == 1 { least = $1 } END { exit !(NR >= 10 && $1 <= least * 1.005) }' runs || fail "$(<runs)"
    done
}

@test "a pool of pthreads" { counts_all cxx pool; }
@test "a pool whose worker is still in a system call when the call begins" { counts_all cxx tidy-pool; }
@test "OpenMP" { counts_all cxx openmp; }
@test "std::async" { counts_all cxx async; }
@test "a Rust worker behind a channel" { counts_all rust channel; }
# bats test_tags=long
@test "rayon" { counts_all rust rayon; }
# bats test_tags=long
@test "tokio" { counts_all rust tokio; }

@test "a caller that the kernel keeps waiting still gets its helpers' work" {
    known=$(raw_total hand_over "$BIN/cxx" alone 0 none 4000000)
    for way in pool openmp tbb; do
        read -r total verdict < <(STARVED=1 hand_over cxx $way 2 none 4000000)
        KNOWN=$known is_surely_close cxx "$total" "$verdict" || fail "$way: $total, $verdict"
    done
}

cost_of_jobs() { of_function hand_over "(anonymous namespace)::job()" self.Ir; }

# TBB's idle threads look for tasks until some time has passed, which takes from 100,000 to 400,000 instructions in all.
# So only the jobs themselves are the same in each run.
# bats test_tags=long
@test "TBB" {
    known=$(raw_total hand_over "$BIN/cxx" alone 0 none 4000000)
    hand_over cxx alone 0 none 4000000
    jobs=$(cost_of_jobs)
    assert_near "$jobs" "$known" 20000
    for warm_ups in 0 0 0 0 0 2 2 2 2 2; do
        read -r total verdict < <(hand_over cxx tbb $warm_ups none 4000000)
        KNOWN=$known is_surely_close cxx "$total" "$verdict" || fail "after $warm_ups warm-ups: $total, $verdict"
        assert_near "$(cost_of_jobs)" "$jobs" 16 # The first call of malloc and of free may bind them.
    done
}

# bats test_tags=long
@test "beside an unrelated thread, each run is that close or reports its doubt" {
    for scene in cxx:{pool,openmp,async,tbb}:{busy,ticker,logger} cxx:pool:sharer rust:{channel,rayon,tokio}:busy; do
        IFS=: read -r program way neighbour <<<"$scene"
        read -r total verdict < <(hand_over "$program" "$way" 1 "$neighbour")
        [ "$verdict" = doubted ] || is_close "$program" "$total" || fail "$scene: $total, and no doubt"
    done
}

@test "a busy thread casts no doubt on a pool's work, nor on a call that hands nothing over" {
    for way in pool alone; do
        read -r total verdict < <(hand_over cxx $way 1 busy)
        is_surely_close cxx "$total" "$verdict" || fail "$way: $total, $verdict"
    done
    # These end just as one of valgrind's time slices does.
    for rounds in 400000 800000 2000000; do
        assert_regex "$(hand_over cxx alone 1 busy $rounds)" sure
    done
}

@test "a region that spins, polls or reads a pipe ends, and is right or in doubt" {
    for way in spinning yielding sleeping pipe own-flag detached; do
        read -r total verdict < <(hand_over cxx $way 0 none)
        [ "$verdict" = doubted ] || is_close cxx "$total" || fail "$way: $total, and no doubt"
    done
}

@test "spinning is in doubt, however little the helper had left to do" {
    for rounds in 225100 226000 250100; do
        KNOWN=$(raw_total hand_over "$BIN/cxx" alone 0 none $rounds)
        read -r total verdict < <(hand_over cxx own-flag 0 none $rounds)
        [ "$verdict" = doubted ] || is_close cxx "$total" || fail "$rounds: $total, and no doubt"
    done
}

@test "an answer that comes before the call looks for it is in doubt too" {
    assert_regex "$(hand_over cxx pipe-later 1 none 15000)" doubted
}

@test "work that goes through a pipe is in doubt, whoever asks for it and however late it is read" {
    jobs=$(raw_total hand_over "$BIN/cxx" alone 0 none 15000)
    for way in late-reader relay relay-later relay-late-reader answer-only; do
        assert_regex "$(hand_over cxx $way 1 none 15000)" doubted
        figures=$(grep -o 'has [0-9,]* Ir, or [0-9,]*' errors | tr -d ,)
        read -r _ without _ _ with <<<"$figures"
        assert_near $((with - without)) "$jobs" 2000
    done
}

@test "another thread's pipe casts no doubt on a call that listens to none" {
    read -r total verdict < <(hand_over cxx beside-pipe 1 none)
    is_surely_close cxx "$total" "$verdict" || fail "$total, $verdict"
}

@test "a doubt shows both figures, and no limit passes until threads is chosen" {
    run -122 profrun -f hand_over --limit Ir:1G -o out "$BIN/cxx" pipe 0 none
    assert_line --regexp "^limits cannot be checked: region 'hand_over' has [0-9,]+ Ir, or 10,[0-9,]+ with work that other threads did"
    for threads in own all; do
        profile "regions: {r: {functions: hand_over, threads: $threads}}" "limits: {Ir: 1G}"
        run -0 profrun -p p.yaml -o $threads "$BIN/cxx" pipe 0 none
    done
    (($(total r own) < 10000))
    is_close cxx "$(total r all)"
}

@test "a tenfold rise in a running pool fails the gate, and names the pool's line" {
    profile "regions: [hand_over]" "reproducible: yes" "limits: {Ir: +1%}"
    run -0 profrun -p p.yaml --save-baseline old.json "$BIN/cxx" pool 1 none 100000
    assert_line --regexp "^  2,[0-9,]+ Ir \((99|100).[0-9]%\) ran on other threads$"
    run -0 profrun -p p.yaml --baseline old.json "$BIN/cxx" pool 1 none 100000
    run -122 profrun -p p.yaml --baseline old.json "$BIN/cxx" pool 1 none 999999
    assert_regex "$(first_culprit)" "^  spin.h:"
}

@test "a baseline without the pool's work passes no relative limit, until it is accepted" {
    profile "regions: {hand_over: {functions: hand_over, threads: own}}"
    profrun -q -p p.yaml --save-baseline old.json "$BIN/cxx" pool 1 none
    profile "regions: [hand_over]" "limits: {Ir: +10000000%}"
    run -122 profrun -p p.yaml --baseline old.json "$BIN/cxx" pool 1 none
    assert_says "profrun accept"
}

@test "a helper's work follows skip, count, exclude and lines, and its heap counts" {
    line=$(grep -n "pool().run(JOBS); }" "$PROGRAMS/pools.cpp" | cut -d: -f1)
    profile "events: heap" "regions:" "  second: {functions: Pool::run, skip: 1, count: 1, inlined: no, optional: yes}" \
        "  line: {lines: pools.cpp:$line}" "  rest: {functions: hand_over, exclude: job}" "  jobs: job" "  call: hand_over"
    build unoptimised pools.cpp -fopenmp -ltbb -fno-inline
    measure "$BIN/unoptimised" pool 2 none
    jobs=$(of_function jobs "(anonymous namespace)::job()" self.Ir)
    for pair in second:1 line:3 rest:0 call:1; do
        assert_near "$(of_function "${pair%:*}" "(anonymous namespace)::job()" self.Ir)" $((jobs * ${pair#*:} / 3)) 10 # lazy binding
    done
    assert_equal "$(of_function call "(anonymous namespace)::job()" self.bytes) $(calls jobs)" "4000 12"
    assert_no_warning
}

@test "a marker has the work of the threads that it starts" {
    with_spin app.c <<'END'
#include <profrun.h>
#include <pthread.h>
KEEP void *job(void *unused) { spin(100000); return unused; }
int main(void) { pthread_t t; profrun_begin("m"); pthread_create(&t, 0, job, 0); pthread_join(t, 0); profrun_end("m"); job(0); }
END
    gcc -O2 -g -pthread app.c "${MARKERS[@]}" -o app
    profrun -q -o out ./app
    assert_equal "$(calls m) $(of_function m job self.Ir)" "1 $(($(raw_total job ./app) / 2))"
    assert_no_warning
}

@test "OpenMP waits passively, unless the user has said otherwise" {
    echo 'int puts(const char *); char *getenv(const char *); int main(void) { _Pragma("omp parallel") getenv(""); puts(getenv("OMP_WAIT_POLICY")); }' >app.c
    gcc -fopenmp app.c -o app
    assert_equal "$(profrun -q -f main ./app)" passive
    assert_equal "$(OMP_NUM_THREADS=1 OMP_WAIT_POLICY=active profrun -q -f main ./app)" active
}

@test "a threaded server's handler is what it is on its own thread, with no doubt" {
    profile "regions: {auto: handle, own: {functions: handle, threads: own}}"
    measure "$BIN/server" 20000
    assert_region auto 20000 "$(total own)"
    assert_equal "$(total own)" "$(raw_total handle "$BIN/server" 20000)"
    assert_no_warning
}
