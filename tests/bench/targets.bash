# The benchmarks. tests/bench/run sets BUILD, PROGRAMS, MARKERS, VALGRIND and NO_TOOL.
# shellcheck shell=bash

PYTHON_WORK='import argparse, ast, asyncio, decimal, doctest, email.parser, http.server, json, pydoc, sqlite3, tarfile, unittest, xml.dom.minidom, xmlrpc.server
print(len(json.dumps([ast.dump(compile(open(m.__file__).read(), "", "exec", ast.PyCF_ONLY_AST)) for m in (argparse, ast)])))
print([len(compile(open(m.__file__).read(), "", "exec").co_code) for m in (argparse, pydoc, tarfile, doctest)], len(pydoc.render_doc(json)))'

compile() { "${COMPILER:-gcc}" -O2 -gdwarf-4 "$PROGRAMS/$2" "${@:3}" -o "$1"; }
size_in_kilobytes() { echo $(($(stat -c %s "$1") / 1024)); }

# own_usage ARG...: the peak memory, in kB, and the processor time, in ms, of profrun alone, without valgrind's. They are
# sampled until it ends.
own_usage() {
    local peak=0 ticks=0 now fields
    profrun "$@" >/dev/null 2>&1 &
    while now=$(awk '/^VmHWM/ { print $2 }' "/proc/$!/status" 2>/dev/null) && [ -n "$now" ] && read -ra fields <"/proc/$!/stat"; do
        peak=$now ticks=$((fields[13] + fields[14]))
        sleep 0.002
    done 2>/dev/null
    wait
    echo "$peak $((1000 * ticks / $(getconf CLK_TCK)))"
}
own_kilobytes() { own_usage "$@" | cut -d' ' -f1; }

# own_milliseconds ARG...: the processor time of profrun alone, read when it has ended. The median of five runs.
own_milliseconds() {
    for _ in $(seq 5); do
        /usr/bin/python3 -c 'import os, subprocess, sys, time
job = subprocess.Popen(["profrun"] + sys.argv[1:], stderr=subprocess.DEVNULL)
assert os.waitid(os.P_PID, job.pid, os.WEXITED | os.WNOWAIT).si_status == 0
print(time.clock_gettime(~job.pid << 3 | 2) * 1000)' "$@" # the clock that clock_getcpuclockid gives
    done | sort -n | sed -n 3p
}

# against_tools WHAT FUNCTION TOGGLE COMMAND: FUNCTION is the region's name for profrun, and TOGGLE for callgrind.
against_tools() {
    local own="profrun -f '$2' -o out $4" raw="$VALGRIND '--toggle-collect=$3' $4"
    seconds 5 "$own" "$raw" "$NO_TOOL $4"
    verdict "$1: a raw toggle, against profrun" "${TIMES[1]}" "${TIMES[0]}" s ">=" 3.5
    verdict "$1: profrun, against --tool=none" "${TIMES[0]}" "${TIMES[2]}" s "<=" 1.6
    verdict "$1: memory, against a raw toggle's" "$(kilobytes sh -c "$own")" "$(kilobytes sh -c "$raw")" kB "<=" 1
}

bench_profgrind() {
    local input="<$PROGRAMS/table.sql"
    against_tools sqlite3 sqlite3_step sqlite3_step "sqlite3 :memory: $input"
    g++ -O2 -g "$PROGRAMS/orders.cpp" -o orders
    against_tools nlohmann-json main main "./orders 20000"
    echo "$PYTHON_WORK" >work.py
    against_tools Python Py_RunMain Py_RunMain "/usr/bin/python3 work.py"
    compile fibonacci ../bench/fibonacci.c -fno-optimize-sibling-calls
    against_tools "tiny calls" fibonacci fibonacci ./fibonacci

    echo "{regions: [sqlite3_step], stacks: 20}" >stacks.yaml
    compare "sqlite3 with stacks: 20, under callgrind, against profgrind" ">=" 2 3 \
        "profrun -p stacks.yaml --engine callgrind -o out sqlite3 :memory: $input" "profrun -p stacks.yaml -o out sqlite3 :memory: $input"
    compile nested nested.c
    compare "a trivial program, against raw callgrind" "<=" 0.6 21 "profrun -f outer -o out ./nested" "$VALGRIND --toggle-collect=outer ./nested"
}

bench_rests() {
    compile rounds rounds.c
    compare "rounds.c, against callgrind measuring nothing" "<=" 1.15 7 "profrun -f query -o out ./rounds" "$VALGRIND --instr-atstart=no ./rounds"
    compile phases phases.c
    compare "phases.c, against callgrind measuring nothing" "<=" 1.15 7 "profrun -f query -o out ./phases" "$VALGRIND --instr-atstart=no ./phases"
}

# many_functions COUNT ROUNDS: builds ./many-COUNT, whose main calls region_1 to region_COUNT so many times.
many_functions() {
    {
        echo '#include <map>
#include <string>
__attribute__((noipa)) long work() { std::map<int, std::string> m; for (int i = 0; i < 20; i++) m[i].assign(30, 1); return m.size(); }'
        seq -f '__attribute__((noipa)) long region_%g() { return work() + 1; }' "$1"
        echo "int main() { for (int i = 0; i < $2; i++) {" && seq -f 'region_%g();' "$1" && echo "} }"
    } >many.cpp
    g++ -O2 -g many.cpp -o "many-$1"
}

bench_many_regions() {
    many_functions 1000 700
    echo "regions: {all: {each: 'region_*'}}" >each.yaml
    compare "1,000 regions, against one around them all" "<=" 1.2 3 "profrun -p each.yaml -o out ./many-1000" "profrun -f main -o out ./many-1000"
}

bench_launcher() {
    compile nested nested.c
    compare "one region, against the command of --dry-run" "<=" 1.1 21 "profrun -f outer -o out ./nested" "$(profrun -qn -f outer ./nested)"
    echo "{regions: [sqlite3_prepare_v2, sqlite3_step, sqlite3BtreeInsert], stdin: $PROGRAMS/table.sql}" >three.yaml
    compare "three sqlite3 regions, against one toggle" "<=" 1.5 3 "profrun -p three.yaml -o out sqlite3 :memory:" \
        "$VALGRIND --toggle-collect=sqlite3_step sqlite3 :memory: <$PROGRAMS/table.sql"
    rm -f callgrind.out.*
    echo "{regions: [Py_RunMain, PyImport_ImportModuleLevelObject], instr-atstart: yes, engine: callgrind}" >python.yaml
    eval "$(profrun -qn -p python.yaml /usr/bin/python3 -c "$PYTHON_WORK")" >/dev/null 2>&1
    verdict "memory to split a file, against twice its size + 20 MB" "$(own_kilobytes -p python.yaml -o out /usr/bin/python3 -c "$PYTHON_WORK")" \
        $((2 * $(cat callgrind.out.* | wc -c) / 1024 + 20000)) kB "<=" 1
}

bench_names() {
    local library
    library=$(ldd "$(command -v clang)" | awk '/libLLVM/ { print $3 }')
    echo "regions: {r: {functions: llvm::Module::getFunction, object: $library}}" >llvm.yaml
    compare "a name in libLLVM, against nm -DC" "<=" 0.33 15 "profrun check -p llvm.yaml true" "nm -DC $library"
}

bench_late_start() {
    local profrun="profrun --engine callgrind"
    compile phases phases.c
    seconds 9 "$profrun -f query -o out ./phases" "$VALGRIND --instr-atstart=no ./phases" "$VALGRIND --toggle-collect=query ./phases"
    verdict "phases.c: a raw toggle, against late start" "${TIMES[2]}" "${TIMES[0]}" s ">=" 6
    verdict "phases.c: late start, against the floor" "${TIMES[0]}" "${TIMES[1]}" s "<=" 1.1

    sed 's/^    load();/    keys = calloc(KEYS, sizeof *keys); sum = query(1); load();/' "$PROGRAMS/phases.c" >early.c
    gcc -O2 -g early.c -o early
    echo "regions: {q: {functions: query, count: 1}}" >first.yaml
    compare "query first, count: 1, against the floor" "<=" 1.2 7 "$profrun -p first.yaml -o out ./early" "$VALGRIND --instr-atstart=no ./early"

    compile nested nested.c
    compare "no start-up to skip: auto, against yes" "<=" 1.15 21 "$profrun -f main -o out ./nested" "$profrun -f main --instr-atstart yes -o out ./nested"

    { cat "$PROGRAMS/table.sql" && echo ".backup copy.db"; } >load.sql
    echo "{regions: [sqlite3_backup_step], stdin: load.sql}" >backup.yaml
    compare "sqlite3, a backup after a load: a raw toggle, against late start" "" "" 3 \
        "$VALGRIND --toggle-collect=sqlite3_backup_step sqlite3 :memory: <load.sql" "$profrun -p backup.yaml -o out sqlite3 :memory:"
}

bench_inlined() {
    local name kilobytes milliseconds copies
    g++ -O3 -flto -g "$PROGRAMS/orders.cpp" -o orders 2>/dev/null
    for name in nlohmann::detail::serializer::dump_escaped nlohmann::detail::lexer::get; do
        echo "regions: {r: {functions: $name}}" >yes.yaml
        echo "regions: {r: {functions: $name, inlined: no, optional: yes}}" >no.yaml
        compare "${name##*::} in nlohmann-json, against inlined: no" "<=" 1.15 7 \
            "profrun -p yes.yaml -o out ./orders 20000" "profrun -p no.yaml -o out ./orders 20000"
    done

    # inlined.cpp, beside many private copies of a unit that uses nlohmann-json.
    g++ -O2 -g -fno-gnu-unique -c "$PROGRAMS/orders.cpp" -o orders.o
    ld -r --force-group-allocation orders.o -o unit.o
    objcopy -w -L '*' unit.o
    mapfile -t copies < <(yes unit.o | head -85)
    g++ -O2 -g "$PROGRAMS/inlined.cpp" "${copies[@]}" -o large
    echo "the large program has $(size -A large | awk '/^.debug/ { sum += $2 } END { print int(sum / 1e6) }') MB of DWARF"
    in_large() {
        echo "regions: {r: $2}" >large.yaml
        read -r kilobytes milliseconds < <(own_usage -p large.yaml -o out ./large)
        seconds 7 "profrun -p large.yaml -o out ./large" "$VALGRIND --instr-atstart=no ./large"
        verdict "$1: time over the floor, against 1 s" "$(jq -n "${TIMES[0]} - ${TIMES[1]}")" 1 s "<=" 1
        verdict "$1: processor time, all threads" "$milliseconds" 1000 ms
        verdict "$1: memory, against 300 MB" "$kilobytes" 300000 kB "<=" 1
    }
    in_large "a function in one unit" split
    in_large "some lines" "{lines: inlined.cpp:22-26}"
    in_large "a function in every unit" "{functions: nlohmann::detail::lexer::get, optional: yes}"
}

bench_markers() {
    COMPILER=g++ compile loop marked_loop.cpp "${MARKERS[@]}"
    COMPILER=g++ compile plain loop.cpp
    compare "a million marker pairs, against a raw toggle" "<=" 1.5 3 "profrun -o out ./loop" "$VALGRIND '--toggle-collect=foo(int)' ./plain"
    verdict "their memory, against 100 MB" "$(kilobytes profrun -o out ./loop)" 100000 kB "<=" 1

    # The same library, with two empty functions added.
    echo '__attribute__((visibility("default"))) void empty_a(const char *n) {} __attribute__((visibility("default"))) void empty_b(const char *n) {}' >empty.c
    gcc -O2 -D_GNU_SOURCE -fPIC -shared -fvisibility=hidden empty.c "$PROGRAMS"/../../share/markers/*.c -o libboth.so
    echo 'void BEGIN(const char *), END(const char *); int main(void) { for (int i = 0; i < 200000000; i++) { BEGIN("x"); END("x"); } }' >pairs.c
    gcc -O2 pairs.c -DBEGIN=profrun_begin -DEND=profrun_end ./libboth.so -o marked
    gcc -O2 pairs.c -DBEGIN=empty_a -DEND=empty_b ./libboth.so -o empty
    compare "a pair outside profrun, against two empty calls" "<=" 1.2 7 ./marked ./empty
}

large_file() {
    [ -f large.out ] || $VALGRIND --separate-callers=9 --callgrind-out-file=large.out /usr/bin/python3 -c "$PYTHON_WORK" >/dev/null
}

bench_reports() {
    large_file
    echo "the large file has $(size_in_kilobytes large.out) kB"
    compare "callgrind_annotate, against report" ">=" 100 5 "callgrind_annotate --auto=no large.out" "profrun report large.out"
    for _ in $(seq 10); do cat large.out; done >tenfold.out
    sync tenfold.out
    seconds 7 "profrun report large.out" "profrun report tenfold.out"
    verdict "report's memory, against callgrind_annotate's" "$(kilobytes profrun report large.out)" "$(kilobytes callgrind_annotate --auto=no large.out)" kB "<=" 0.25
    verdict "report on ten times the file" "${TIMES[1]}" "${TIMES[0]}" s "<=" 12
    rm tenfold.out
    profrun export --format html -o page.html large.out
    verdict "the page for it, against 5 MB" "$(size_in_kilobytes page.html)" 5000 kB "<=" 1
    profrun -p "$PROGRAMS/../bench/reader.yaml" -o own --save-baseline own "$BUILD/profrun" report large.out 2>&1 >/dev/null | grep '^read:'
}

bench_page() {
    /usr/bin/python3 -B "$PROGRAMS/../page/samples.py"
    for pair in chromium:chromedriver firefox:geckodriver; do
        command -v "${pair#*:}" >/dev/null || { echo "there is no ${pair#*:}" && continue; }
        verdict "the slowest sort or search of 6,000 functions, in ${pair%:*}" \
            "$(BROWSER=${pair%:*} /usr/bin/python3 -B "$PROGRAMS/../page/speed.py")" 100 ms "<=" 1
    done
}

bench_gate() {
    large_file
    cp large.out other.out
    compare "diff of two large files, against one report" "<=" 2.5 7 "profrun diff large.out other.out" "profrun report large.out"
    compile gate gate.c
    echo "{regions: [job], command: [./gate, 3000], cases: {a: [], b: [], c: [], d: [], e: [], f: [], g: [], h: []}}" >cases.yaml
    compare "eight cases: -j 1, against -j 2" ">=" 1.7 3 "profrun -p cases.yaml -o cases -j 1" "profrun -p cases.yaml -o cases -j 2"

    PMI_RANK=0 PMI_SIZE=1 profrun -q -o one ./gate
    for size in 100 1000; do
        mkdir "ranks-$size"
        for rank in $(seq 0 $((size - 1))); do
            cp -r one/rank-0 "ranks-$size/rank-$rank"
            sed -i "s/\"index\": 0/\"index\": $rank/; s/\"size\": 1\$/\"size\": $size/" "ranks-$size/rank-$rank/run.json"
        done
    done
    compare "merging 1,000 ranks, against 100" "<=" 11 5 "profrun merge -o sum ranks-1000" "profrun merge -o sum ranks-100"
    verdict "their memory" "$(kilobytes profrun merge -o sum ranks-1000)" "$(kilobytes profrun merge -o sum ranks-100)" kB "<=" 1.1
}

# The build only copies a program, and valgrind's share of each run is taken off, which leaves profrun and its git.
bench_history() {
    local count i own=() kept=()
    for count in 30 300; do
        mkdir "history-$count" && cd "history-$count" || return
        history_project /dev/null
        echo "reproducible: yes" >>p.yaml # hyperfine varies the environment
        cp app.c spin.h .. && (cd .. && gcc -O2 -g app.c -o built)
        printf 'app:\n\tcp %s app\n' "$(realpath ../built)" >Makefile && git commit -qam "copy the program" && git tag -f v0 >/dev/null
        for i in $(seq $count); do edit "change $i" "1c$(printf "%0$((10 + i / 5))d" "$i")" data.txt; done
        seconds 3 "rm -rf profrun.out && profrun history -q -p p.yaml v0..main" "profrun history -q -p p.yaml v0..main"
        own+=("$(jq -s --argjson whole "${TIMES[0]}" '$whole - (map(.seconds) | add)' profrun.out/p/history/*/*/run.json)")
        kept+=("${TIMES[1]}")
        cd ..
    done
    verdict "profrun's own time for a history of 300 commits, against 30" "${own[1]}" "${own[0]}" s "<=" 12
    verdict "the same, when all are kept" "${kept[1]}" "${kept[0]}" s "<=" 12
}

bench_suites() {
    cat >small.cpp <<'END'
#include <benchmark/benchmark.h>
static void BM_sum(benchmark::State &state) {
    for (auto _ : state)
        for (long i = 0; i < 100 * state.range(0); i++) benchmark::DoNotOptimize(i);
}
BENCHMARK(BM_sum)->DenseRange(1, 100);
BENCHMARK_MAIN();
END
    g++ -O2 -g small.cpp -lbenchmark -pthread -o small
    compare "100 benchmarks in one process, against raw callgrind" "<=" 3 9 \
        "profrun --harness auto --one-process -o out ./small" "$VALGRIND ./small --benchmark_min_time=0"
    local tests=0 each="--benchmark_min_time=0 --benchmark_filter=^BM_sum/\$i\\\$"
    seconds 3 "profrun --harness auto -o out ./small" "for i in \$(seq 100); do $VALGRIND --instr-atstart=no ./small $each; done"
    verdict "in a process each, against the floor for each" "${TIMES[0]}" "${TIMES[1]}" s "<=" 1.1

    mkdir released
    git -C "$PROGRAMS/../.." archive e4c6192 | tar -x -C released
    make -s -C released -j"$(nproc)" build/profrun
    compare "a fork for each, against release e4c6192, on one core" "<=" 0.333 3 \
        "taskset -c 0 profrun --harness auto -o out ./small" "taskset -c 0 released/build/profrun --harness auto -o old ./small"

    echo "import json, re" >test_small.py
    for i in $(seq 50); do
        for body in "sorted(range($i, 0, -1))" "json.loads(json.dumps({'a': [$i]}))" "re.sub('a+', 'b', 'a' * $i)" "sum(x * x for x in range($i + 1))"; do
            printf 'def test_%s():\n    assert %s\n' $((++tests)) "$body"
        done
    done >>test_small.py
    pytest-3 -q test_small.py >/dev/null
    compare "200 tests of pytest, against --tool=none, on one core" "<=" 3 3 \
        "taskset -c 0 profrun --harness auto -o out pytest-3 test_small.py" "taskset -c 0 $NO_TOOL /usr/bin/python3 /usr/bin/pytest-3 test_small.py"

    for count in 100 1000; do
        many_functions $count 1
        echo "regions: [$(seq -s, -f 'region_%g' $count)]" >"named-$count.yaml"
        echo "regions: {all: {each: 'region_*'}}" >"each-$count.yaml"
    done
    for kind in named each; do
        verdict "own time for 1,000 regions ($kind), against 100" "$(own_milliseconds -p $kind-1000.yaml -o out ./many-1000)" \
            "$(own_milliseconds -p $kind-100.yaml -o out ./many-100)" ms "<=" 12
    done
}

bench_engines() {
    local xray=(-fxray-instrument -fxray-instruction-threshold=1)
    compile native ../bench/calls.c
    compile with-pg ../bench/calls.c -pg
    COMPILER=clang compile with-xray ../bench/calls.c "${xray[@]}"
    compile with-hooks ../bench/calls.c -finstrument-functions
    seconds 5 ./native "profrun --engine callgrind -f work -o out ./native" "$VALGRIND --toggle-collect=work ./native" \
        "profrun --engine gprof -o out ./with-pg" ./with-pg \
        "profrun --engine xray --inner yes -f work -o out ./with-xray" \
        "XRAY_OPTIONS='patch_premain=true xray_mode=xray-basic' XRAY_BASIC_OPTIONS=func_duration_threshold_us=0 ./with-xray; rm xray-log.*" \
        "profrun --engine uftrace --inner yes -f work -o out ./with-hooks" "uftrace record --no-libcall --no-event -F work ./with-hooks" \
        "profrun -f work -o out ./native"
    verdict "profgrind under profrun, against the plain program" "${TIMES[9]}" "${TIMES[0]}" s
    local i=1
    for engine in callgrind gprof xray uftrace; do
        verdict "$engine under profrun, against the plain program" "${TIMES[i]}" "${TIMES[0]}" s
        verdict "$engine by itself, against the plain program" "${TIMES[i + 1]}" "${TIMES[0]}" s
        i=$((i + 2))
    done
    verdict "uftrace under profrun, against only recording" "${TIMES[7]}" "${TIMES[8]}" s "<=" 3
    verdict "XRay's basic mode, against profrun's XRay engine" "${TIMES[6]}" "${TIMES[5]}" s ">=" 20
    compare "a gprof run under profrun, against one without" "<=" 1.1 25 "profrun --engine gprof -o out ./with-pg long" "./with-pg long"
}

bench_threads() {
    compile server server.c -pthread
    echo "regions: {handle: {functions: handle, threads: own}}" >own.yaml
    compare "a server's 100,000 short calls, against threads: own" "<=" 1.3 11 \
        "profrun -f handle -o out ./server 100000" "profrun -p own.yaml -o out ./server 100000"
}

bench_heap() {
    local dhat="${VALGRIND%% *} -q --tool=dhat --dhat-out-file=raw.json"
    echo "events: [heap]" >events.yaml
    g++ -O2 -g "$PROGRAMS/orders.cpp" -o orders
    # with_heap WHAT COMMAND
    with_heap() {
        seconds 7 "profrun -p events.yaml -o out $2" "profrun -o out $2" "$dhat $2"
        verdict "$1 with events: [heap], against the same without" "${TIMES[0]}" "${TIMES[1]}" s "<=" 1.25
        verdict "the same, against plain DHAT" "${TIMES[0]}" "${TIMES[2]}" s "<=" 0.5
    }
    with_heap sqlite3 "sqlite3 :memory: <$PROGRAMS/table.sql"
    with_heap nlohmann-json "./orders 20000"
    compare "sqlite3 with engine: dhat, against plain DHAT" "<=" 1.1 5 \
        "profrun --engine dhat -o out sqlite3 :memory: <$PROGRAMS/table.sql" "$dhat --num-callers=500 sqlite3 :memory: <$PROGRAMS/table.sql"
}

bench_inner() {
    local thousands engine
    compile uftrace timed.c
    COMPILER=clang compile xray timed.c -fxray-instrument -fxray-instruction-threshold=1
    median() { sort -n "$1" | sed -n 8p; }
    for engine in uftrace xray; do
        thousands=$((50000000 * 10000 / $(./$engine 10000)))
        for _ in $(seq 15); do
            ./$engine $thousands >>"$engine.plain"
            profrun -q --engine $engine -f work -o out ./$engine $thousands >>"$engine.own"
            jq .regions.work.totals.ns out/run.json >>"$engine.shown"
        done
    done
    within_a_tenth() {
        verdict "$1" "$(median "$2")" "$(median "$3")" ns "<=" 1.1
        verdict "the same, from below" "$(median "$2")" "$(median "$3")" ns ">=" 0.9
    }
    within_a_tenth "the default under uftrace, against the program's own timer" uftrace.shown uftrace.own
    within_a_tenth "the default under XRay, against the unpatched program's" xray.shown xray.plain
}
