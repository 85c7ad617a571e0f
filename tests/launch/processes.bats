#!/usr/bin/env bats
# Threads, forks, scripts, test harnesses and MPI.
load ../helpers
# bats file_tags=both

setup_file() {
    build scenes scenes.c
    build workers workers.c
    build forks forks.c
}

one_call() { raw_total region "$BIN/scenes" loop 1; }

# bats test_tags=callgrind
@test "a region that starts threads is warned of" {
    run profrun -f solve "$BIN/workers"
    assert_says "their work is missing; add \`threads: all\`"
}

@test "threads: all gives solve the work of exactly four threads" {
    profile "regions: {solve: {functions: solve, threads: all}}"
    measure "$BIN/workers"
    refute_output --partial warning
    work=$(($(raw_total work "$BIN/workers") / 6))
    assert_equal "$(calls solve) $(of_function solve work self.Ir)" "1 $((4 * work))"
    assert_near "$(total solve)" $((4 * work + 15000)) 15000
}

@test "windows that interleave are reported, and nothing is counted twice" {
    sed 's/i < 200000/i < 2000000/' "$PROGRAMS/workers.c" >long.c
    gcc -O2 -pthread -I"$PROGRAMS" long.c -o long
    profile "regions: {w: {functions: work, threads: all}}"
    measure ./long
    assert_says interleave
    assert_equal "$(calls w) $(of_function w work self.Ir)" "6 $(raw_total work ./long)"
}

@test "an OpenMP loop repeats to within 0.01%" {
    build openmp openmp.c -fopenmp
    run profrun --engine callgrind -f solve "$BIN/openmp"
    assert_says "threads: all"
    profile "regions: {solve: {functions: solve, threads: all}}"
    measure --repeat 4 "$BIN/openmp"
    assert_equal "$(record '.regions.solve.repeat | .runs == 4 and .spread < 0.01')" true
    assert_equal "$(of_function solve solve._omp_fn.0 self.Ir)" "$(OMP_WAIT_POLICY=passive raw_total solve._omp_fn.0 "$BIN/openmp" >/dev/null &&
        profrun report --format json raw.out | jq '[.regions[].functions[] | select(.name == "solve._omp_fn.0").self.Ir] | add')"
}

@test "a file for each thread, beside the sum" {
    profile "regions: [region]" "separate: [threads]"
    measure "$BIN/scenes" threads
    assert_region region 8 $((8 * $(one_call)))
    assert_equal "$(file_total out/callgrind.out.region.thread-*)" "$(total region)"
}

@test "a forked child does not repeat its parent's counts" {
    profile "regions: [step]" "separate: processes"
    measure "$BIN/forks"
    assert_failure 7
    assert_equal "$(calls step)" 3
    assert_equal "$(for file in out/callgrind.out.step.pid-*; do file_total "$file"; done | sort -n | xargs)" "$(($(total step) / 3)) $((2 * $(total step) / 3))"
    plain_callgrind --toggle-collect=step --dump-before=fork --callgrind-out-file=raw.out.%p "$BIN/forks"
    assert_equal "$(total step)" "$(file_total raw.out.*)"
}

@test "a region or a window that is open at a fork goes on in the child" {
    profile "regions: {main: main, w: {from: main, to: _exit}, step: step}"
    measure "$BIN/forks"
    assert_equal "$(calls main) $(of_function main step calls) $(of_function main step self.Ir)" "1 3 $(total step)"
    assert_equal "$(calls w) $(of_function w step self.Ir)" "1 $(total step)"
}

@test "costs survive exec, twice in one process" {
    profile "regions: [region]" "children: yes"
    measure "$BIN/scenes" execs execs plain
    assert_region region 5 $((5 * $(one_call)))
}

@test "an exec that is not followed is warned of" {
    run profrun -f region -o out "$BIN/scenes" execs plain
    assert_region region 1 "$(one_call)"
    assert_says "set \`children: yes\`"
}

wrapper_script() {
    printf '#!/bin/sh\necho a | sed s/a/b/\n%s plain\nexec %s loop 2\n' "$BIN/scenes" "$BIN/scenes" >wrapper
    chmod +x wrapper
}

# bats test_tags=callgrind
@test "a function behind a script asks for its object" {
    wrapper_script
    refused "object: PATH" -f region ./wrapper
}

@test "a script works when object names the real program" {
    wrapper_script
    profile "regions: {r: {functions: region, object: $BIN/scenes}}" "separate: processes"
    measure ./wrapper
    assert_success
    assert_region r 5 $((5 * $(one_call)))
    assert_equal "$(record '.regions.r.files | length')" 3
    grep -q 'Command: .*sed' out/valgrind.log
}

@test "children.skip keeps a program out of valgrind" {
    wrapper_script
    profile "regions: {r: {functions: region, object: $BIN/scenes}}"
    echo "children: {skip: [sed]}" >>p.yaml
    measure ./wrapper
    assert_equal "$(calls r) $(grep -c 'Command: .*sed' out/valgrind.log)" "5 0"
}

@test "make check is followed to its test program" {
    printf 'check:\n\t%s plain\n' "$BIN/scenes" >Makefile
    profile "regions: {r: {functions: region, object: $BIN/scenes}}"
    measure make check
    assert_region r 3 $((3 * $(one_call)))
}

@test "a C extension, called from Python behind a shell script" {
    # shellcheck disable=SC2046 # one word for each flag
    build extension.so extension.c -shared -fPIC $(/usr/bin/python3-config --includes)
    printf '#!/bin/sh\nPYTHONPATH=%s /usr/bin/python3 -S -c "import extension; extension.run(); extension.run()"\n' "$BIN" >wrapper
    chmod +x wrapper
    profile "regions: {r: {functions: crunch, object: $BIN/extension.so}}"
    measure ./wrapper
    assert_region r 2 "$(PYTHONPATH=$BIN raw_total crunch /usr/bin/python3 -S -c 'import extension; extension.run(); extension.run()')"
    assert_equal "$(record .instrumentation.began)" crunch
}

@test "a googletest body without its fixture" {
    build fixture fixture.cpp -lgtest -lgtest_main
    profile "regions: {body: {functions: work, within: 'Table_Lookup_Test::TestBody'}, test: {functions: 'testing::Test::Run', exclude: 'Table::SetUp'}}"
    measure "$BIN/fixture"
    plain_callgrind '--toggle-collect=work(*' '--dump-after=?ork(*' "$BIN/fixture"
    assert_region body 1 "$(file_total raw.out.2)"
    assert_equal "$(of_function test 'work(unsigned int)' self.Ir)" "$(total body)"
}

@test "profrun waits for a background child, and says so" {
    run profrun -f region -o out "$BIN/scenes" daemonises 2
    assert_says "waiting for 1 background process"
    assert_equal "$(calls region)" 2
}

@test "the wait for a background child ends at the time-out" {
    run profrun -f region -o out --timeout 4 "$BIN/scenes" daemonises 1000
    assert_failure 124
}

@test "the wait for a background child ends at Ctrl-C" {
    start -f region -o out "$BIN/scenes" daemonises 1000
    eventually grep -q waiting job.err
    kill -INT "$JOB"
    finish
    assert_says "background processes were stopped"
    assert_equal "$(calls region)" 1
    is_clean
}

@test "two ranks under Open MPI each get their own count, and merge joins them" {
    COMPILER=mpicc build ranks ranks.c
    profile "regions: [work]"
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun --oversubscribe --mca btl self,vader --mca plm_rsh_agent false -n 2 \
        profrun -q -p p.yaml -o job "$BIN/ranks" </dev/null
    one=$(total work job/rank-0)
    assert_equal "$(calls work job/rank-0) $(calls work job/rank-1) $(total work job/rank-1)" "1 2 $((2 * one))"
    run profrun merge -o out job
    assert_success
    assert_region work 3 $((3 * one))
    assert_equal "$(record '.regions.work.ranks | [.min, .mean * 2, .max, .slowest] | join(" ")')" "$one $((3 * one)) $((2 * one)) 1"
    assert_says "the slowest is rank 1"
}

@test "ranks are known from PMI, PMIx and Slurm too, and merge names one that is missing" {
    PMI_RANK=0 PMI_SIZE=4 profrun -q -f region -o job "$BIN/scenes" plain
    PMIX_RANK=1 SLURM_NTASKS=4 profrun -q -f region -o job "$BIN/scenes" plain
    SLURM_PROCID=3 SLURM_NTASKS=4 profrun -q -f region -o job "$BIN/scenes" plain
    refused "rank 2 is missing" merge -o out job/rank-*
    assert_equal "$(calls region)" 9
}

@test "merge refuses a rank that is given twice" {
    PMI_RANK=0 PMI_SIZE=4 profrun -q -f region -o job "$BIN/scenes" plain
    refused "given already" merge -o twice job/rank-0 job/rank-0
}

@test "Slurm's batch script is no rank, whatever number its step has" {
    for step in "" -5 4294967291; do
        env ENVIRONMENT=BATCH SLURM_PROCID=0 SLURM_NTASKS=4 ${step:+"SLURM_STEP_ID=$step"} profrun -q -f region -o "batch$step" "$BIN/scenes" plain
        [ -f "batch$step/run.json" ]
    done
    ENVIRONMENT=BATCH SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_STEP_ID=0 profrun -q -f region -o step "$BIN/scenes" plain
    [ -f step/rank-0/run.json ]
}
