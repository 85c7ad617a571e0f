#!/usr/bin/env bats
# Steering a running program with `profrun ctl`.
load ../helpers
# bats file_tags=both

setup_file() { build scenes scenes.c; }

# serve ARG...: starts the server, which takes its requests from descriptor 5.
serve() {
    mkfifo requests
    exec 5<>requests
    echo "stdin: requests" >>p.yaml
    start -p p.yaml "$@" "$BIN/scenes" serves 5>&-
    request ready
}

request() {
    for word; do echo "$word" >&5; done
    eventually grep -q "served ${*: -1}" job.out
}

@test "start, stop, zero and labelled dumps, on a program that is blocked" {
    one=$(raw_total region "$BIN/scenes" loop 1)
    profile "regions: [region]" "instr-atstart: no"
    serve
    profrun ctl start
    request a b
    run profrun ctl dump "../under load"
    assert_equal "$(file_total "$output")" $((2 * one))
    [[ $output == profrun.out/p/*/callgrind.out.region._._under_load ]]
    request dropped
    profrun ctl zero
    request c
    profrun ctl stop
    request unmeasured
    run profrun ctl status
    assert_says "instrumentation is off"
    profrun ctl start
    request d
    exec 5>&-
    finish
    assert_success
    ln -s profrun.out/p/latest out
    assert_region region 4 $((4 * one))
}

@test "ctl steers one job and no other" {
    profile "regions: [region]" "instr-atstart: no"
    serve -o profrun.out/a
    env profrun -p p.yaml -o profrun.out/b --timeout 60 "$BIN/scenes" waits >other.out 2>&1 3>&- 5>&- &
    other=$!
    eventually grep -q ready other.out
    refused "several runs are in progress" ctl start
    profrun ctl start profrun.out/a
    run profrun ctl status profrun.out/b
    assert_says "instrumentation is off"
    refused "is not one of this run's" ctl start --pid "$other" profrun.out/a
    kill "$other"
    wait "$other" || true
    refused "no run is in progress" ctl status profrun.out/b
}

# bats test_tags=callgrind
@test "ctl says when late start holds the connection" {
    profile "regions: [second]"
    serve -o out
    refused "instrumentation has not begun" ctl dump x out
}

@test "ctl has a deadline" {
    profile "regions: [second]"
    serve -o out
    kill -STOP "$JOB"
    refused "deadline" ctl status --timeout 1 out
    kill -CONT "$JOB"
}

@test "PostgreSQL: one query on an open connection, and none of start-up" {
    postgres=$(dirname "$(find /usr/lib/postgresql -name postgres -type f | sort -V | tail -1)")
    go_public
    cp "$PROFRUN_BUILD"/{profrun,profgrind-*} .
    as_user "$postgres/initdb" -A trust -U tester -N data >/dev/null
    profile "instr-atstart: no"
    as_user ./profrun ${ENGINE:+--engine "$ENGINE"} -p p.yaml -o out --timeout 240 "$postgres/postgres" -D data -k "$PWD" -h '' -c autovacuum=off -c jit=off >job.out 2>job.err 3>&- &
    JOB=$!
    eventually "$postgres/pg_isready" -h "$PWD"
    mkfifo queries
    exec 5<>queries
    "$postgres/psql" -h "$PWD" -U tester -At postgres <queries >answers 3>&- 5>&- &
    echo "select 'connected';" >&5
    eventually grep -q connected answers

    as_user ./profrun ctl start out
    echo "select sum(i) from generate_series(1, 20000) i;" >&5
    eventually grep -q 200010000 answers
    as_user ./profrun ctl stop out
    as_user ./profrun ctl dump query out
    profrun report --format json out/callgrind.out.p.query | jq '.regions[].functions | map({(.name): .calls}) | add' >calls.json
    assert_equal "$(jq '[.int4_sum, .standard_ExecutorRun, .InitPostgres, .CreateSharedMemoryAndSemaphores] | tojson' -r calls.json)" "[20000,1,null,null]"

    exec 5>&-
    as_user "$postgres/pg_ctl" stop -D data -m fast
    finish
    assert_success
    assert_equal "$(total p)" "$(file_total out/callgrind.out.p.query)"
}
