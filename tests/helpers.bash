# Shared by the bats files. Each test runs in an empty folder of its own, with its own TMPDIR.
# shellcheck shell=bash disable=SC2034 # the tests use these variables

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

ROOT=$(realpath "$BATS_TEST_DIRNAME/../..")
PROGRAMS=$ROOT/tests/programs
BIN=$BATS_FILE_TMPDIR
MARKERS=(-I"$ROOT/share/markers" "$PROFRUN_BUILD/libprofrun.a")
SHARED_MARKERS=(-I"$ROOT/share/markers" -L"$PROFRUN_BUILD" -lprofrun "-Wl,-rpath,$PROFRUN_BUILD")

setup() {
    unset JOB MOUNTED PUBLIC # teardown acts on these, so they must not be the caller's
    mkdir "$BATS_TEST_TMPDIR/work" "$BATS_TEST_TMPDIR/tmp"
    cd "$BATS_TEST_TMPDIR/work" || return
    export TMPDIR=$BATS_TEST_TMPDIR/tmp XDG_CONFIG_HOME=$BATS_TEST_TMPDIR/config
}

teardown() {
    [ -z "${JOB:-}" ] || kill -KILL "$JOB" 2>/dev/null || true
    if [ -S tmux ]; then
        screen # bats shows this only when the test has failed
        tmux -S tmux kill-server
    fi
    [ -z "${MOUNTED:-}" ] || umount -l "$MOUNTED"
    [ -z "${PUBLIC:-}" ] || rm -rf "$PUBLIC"
}

# tests/run-bats sets ENGINE by a test's tags. Otherwise the default engine runs.
[ -z "${ENGINE:-}" ] || profrun() {
    case ${1:-} in
    check | list | init | report | annotate | export | diff | history | accept | merge | ctl | --complete) command profrun "$@" ;;
    *) command profrun --engine "$ENGINE" "$@" ;;
    esac
}

# For a test that has started tmux with the socket "tmux".
press() { tmux -S tmux send-keys "$@"; }
screen() { tmux -S tmux capture-pane -p -S -1000; }
screen_has() { screen | grep -q "$1"; }

# build NAME SOURCE [FLAG...]: compiles tests/programs/SOURCE to $BIN/NAME.
build() {
    local compiler=gcc
    [[ $2 != *.cpp ]] || compiler=g++
    "${COMPILER:-$compiler}" -O2 -gdwarf-4 -pthread "$PROGRAMS/$2" "${@:3}" -o "$BIN/$1"
}

# profile LINE...: writes p.yaml.
profile() { printf '%s\n' "$@" >p.yaml; }

# measure ARG...: a run with p.yaml, into the folder "out".
measure() { run profrun -p p.yaml -o out "$@"; }

record() { jq -r "$1" "${2:-out}/run.json"; }
total() { jq --arg r "$1" '.regions[$r].totals.Ir' "${2:-out}/run.json"; }
calls() { jq --arg r "$1" '.regions[$r].calls' "${2:-out}/run.json"; }
file_total() { awk '/^totals:/ { sum += $2 } END { printf "%.0f\n", sum }' "$@"; }

# of_function REGION NAME FIELD [RUN]: a function's figure in the report; 0 if it is absent.
of_function() {
    profrun report --format json "${4:-out}" | jq --arg r "$1" --arg f "$2" "[.regions[\$r].functions[] | select(.name == \$f) | .$3] | add // 0"
}

# The independent answer: plain valgrind. Debian's script would change the environment, so it is passed over.
plain_callgrind() {
    local valgrind
    valgrind=$(command -v valgrind)
    [ ! -x "$valgrind.bin" ] || valgrind=$valgrind.bin
    rm -f raw.out*
    "$valgrind" -q --tool=callgrind --callgrind-out-file=raw.out "$@" >/dev/null || true
}

# raw_total FUNCTION COMMAND...
raw_total() {
    plain_callgrind "--toggle-collect=$1" "${@:2}"
    file_total raw.out
}

# assert_region NAME CALLS TOTAL
assert_region() {
    (($3 > 0)) || fail "the expected total of $1 is $3"
    assert_equal "$1: $(calls "$1") calls, $(total "$1")" "$1: $2 calls, $3"
}

# assert_near ACTUAL EXPECTED MARGIN
assert_near() { (($1 >= $2 - $3 && $1 <= $2 + $3)) || fail "$1 is not within $3 of $2"; }

assert_says() { assert_output --partial "$1"; }

# region_change REGION FIELD OLD NEW
region_change() { profrun diff --format json "${@:3}" | jq -c --arg r "$1" ".regions[\$r].$2"; }

# What the last `run` blamed first for an exceeded limit.
first_culprit() { grep -A1 -m1 "^limit exceeded" <<<"$output" | tail -1; }

# new_repository: makes this folder one, on the branch main.
new_repository() {
    git init -q -b main
    git config user.email tests@example.invalid
    git config user.name tests
}

commit_all() { git add -A && git commit -qm "${1:-change}"; }

assert_no_warning() { assert_equal "$(record '.warnings | tojson' "$@")" "[]"; }

# resolves NAME PROGRAM FUNCTION...
resolves() {
    assert_equal "$(profrun check -f "$1" --format json "$2" 2>/dev/null | jq -r '.[].name' | sort)" "$(printf '%s\n' "${@:3}" | sort)"
}

# with_spin FILE: writes standard input to FILE, behind spin.h.
with_spin() { cat <(echo "#include \"$PROGRAMS/spin.h\"") - >"$1"; }

# refused TEXT ARG...: profrun must exit 125 and say TEXT.
refused() {
    run profrun "${@:2}"
    assert_failure 125
    assert_says "$1"
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
    for _ in $(seq 1200); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.05
    done
    fail "never happened: $*"
}

# start ARG...: profrun in the background, with the usual signal dispositions. Its pid is in JOB.
start() {
    env --default-signal profrun ${ENGINE:+--engine "$ENGINE"} "$@" >job.out 2>job.err 3>&- &
    JOB=$!
}

finish() {
    status=0
    wait "$JOB" || status=$?
    JOB=
    output=$(<job.err)
}

stop() {
    kill "$JOB"
    finish
}

# The pattern would show in grep's own command line, so it is read from a pipe.
no_process_is_left() { ! grep -qsaFf <(echo "$TMPDIR/profrun-") /proc/[0-9]*/cmdline; }
is_clean() { no_process_is_left && [ -z "$(ls -A "$TMPDIR")" ]; }

# as_user COMMAND...: as somebody other than root, in a folder that they may use.
as_user() {
    if [ "$(id -u)" -eq 0 ]; then
        setpriv --reuid=65534 --regid=65534 --clear-groups env HOME="$PWD" "$@"
    else
        "$@"
    fi
}

# Moves to a folder that as_user can reach, and sets PUBLIC to it.
go_public() {
    PUBLIC=$(mktemp -d /tmp/profrun.test.XXXXXX)
    chmod 777 "$PUBLIC"
    mkdir -m 777 "$PUBLIC/tmp"
    cd "$PUBLIC" || return
    export TMPDIR=$PUBLIC/tmp
}

is_sanitized() { grep -qa __asan_report "$PROFRUN_BUILD/profrun"; }
