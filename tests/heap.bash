# Shared by the tests of the heap. The answers are in the comments of heap.cpp and heap.rs, or come from DHAT by itself.
# shellcheck shell=bash

setup_file() {
    build gcc heap.cpp
    COMPILER=clang++ build clang heap.cpp -std=c++17
    build lto heap.cpp -O3 -flto -no-pie -fno-plt
}

heap() { profile "extends: heap" "reproducible: no" "$@"; }

# allocated REGION...: "BYTES/BLOCKS" for each.
allocated() {
    jq -r --args '[.regions[$ARGS.positional[]].totals | "\(.bytes)/\(.blocks)"] | join(" ")' "$@" <out/run.json
}

# figures REGION: its bytes, blocks, peak and unfreed.
figures() { record ".regions[\"$1\"].totals | [.bytes, .blocks, .peak, .unfreed] | @sh"; }

line_of() { grep -n "// line $1" "$PROGRAMS/heap.cpp" | cut -d: -f1; }

# raw_dhat COMMAND...: its bytes, blocks, peak and unfreed, from DHAT's own summary.
raw_dhat() {
    local valgrind
    valgrind=$(command -v valgrind)
    [ ! -x "$valgrind.bin" ] || valgrind=$valgrind.bin
    "$valgrind" --tool=dhat --dhat-out-file=raw.json --log-file=raw.log "$@" >/dev/null
    tr -d , <raw.log | awk '$2 == "Total:" { print $3, $6 } $3 == "t-gmax:" || $3 == "t-end:" { print $4 }' | xargs
}

# c_program FLAG...: compiles standard input, behind the usual headers, to ./app.
c_program() {
    { printf '#include <%s.h>\n' stdio stdlib unistd sys/mman dlfcn && echo 'void *volatile kept;' && cat; } | with_spin app.c
    gcc -O2 -g app.c "$@" -o app
}
