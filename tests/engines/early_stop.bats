#!/usr/bin/env bats
# Under callgrind, instrumentation goes off only once every region has its count.
load ../helpers
# bats file_tags=callgrind

setup_file() { build idling idling.c; }

one_call() { raw_total region "$BIN/idling"; }

@test "a region that spends its time in a library's stubs is measured whole" {
    cat >app.c <<'END'
#include <string.h>
char *volatile text = "a";
__attribute__((noinline)) long work(long n) { long sum = 0; while (n--) sum += strlen(text); return sum; }
int main(int count, char **words) { return work(2000000L * count) == 1; }
END
    gcc -O2 -gdwarf-4 app.c -o app
    expected=$(raw_total work ./app)
    profile "regions: [work]"
    for _ in 1 2 3; do
        measure ./app
        assert_region work 1 "$expected"
        assert_equal "$(record .instrumentation.switches)" 1
    done
}

@test "a long pause between two calls leaves it on" {
    profile "regions: [region]"
    measure "$BIN/idling" work thread
    assert_region region 3 $((3 * $(one_call)))
    assert_equal "$(record .instrumentation.switches)" 1
}

@test "it goes off once every region has its count, and wakes no blocked process for that" {
    profile "regions: {region: {functions: region, count: 1}}"
    measure "$BIN/idling" block work block
    assert_says "0 interruptions"
    assert_region region 1 "$(one_call)"
    assert_equal "$(record .instrumentation.switches)" 2
}

@test "a process that ends just as it is asked to stop is no fault" {
    # This relay ends as a newer vgdb does then: it refuses ahead of the answers that are still due, and hangs up.
    mkdir tools
    printf '#!/bin/sh\nexec %s "$@"\n' "$(profrun -qn true | cut -d' ' -f1)" >tools/valgrind
    cat >tools/vgdb <<END
#!/usr/bin/python3
import os, select, subprocess, sys
relay = subprocess.Popen(["$(command -v vgdb)", *sys.argv[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
held = False
while True:
    source = select.select([0, relay.stdout.fileno()], [], [])[0][0]
    data = os.read(source, 65536)
    if not data or (held and b"\$W" in data):
        os.write(1, b"\$E01#a6")
        sys.exit()
    if source == 0:
        held = held or (b"\$z0" in data and b"\$Z0" not in data and data.endswith(b"\$c#63"))
        relay.stdin.write(data)
    elif not held:
        os.write(1, data)
END
    chmod +x tools/*
    profile "regions: [region]" "valgrind: {path: tools/valgrind}" "instr-atstart: {function: region}"
    measure "$BIN/idling"
    assert_success
    assert_region region 1 "$(one_call)"
}
