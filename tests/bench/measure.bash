# How the benchmarks measure and report.
# shellcheck shell=bash

missed=0

# seconds RUNS COMMAND...: sets TIMES to each command's median. The commands take turns, so drift hits all alike.
seconds() {
    local runs=$1 round
    shift
    for round in $(seq "$runs"); do
        hyperfine --style none --runs 1 --export-json "round-$round.json" "$@" 2>hyperfine.log >/dev/null || { cat hyperfine.log && false; }
    done
    mapfile -t TIMES < <(jq -s 'map([.results[].median]) | transpose[] | sort | .[length / 2 | floor]' round-*.json)
    rm round-*.json
}

# kilobytes COMMAND...: the most memory that it, or any one process that it waited for, used.
kilobytes() {
    /usr/bin/time -f %M -o memory "$@" >/dev/null 2>&1
    tail -1 memory
}

# verdict WHAT A B UNIT [<=|>= TARGET]: prints A / B.
verdict() {
    awk -v what="$1" -v a="$2" -v b="$3" -v unit="$4" -v relation="${5:-}" -v target="${6:-}" 'BEGIN {
        met = relation == "" || (relation == "<=" ? a / b <= target : a / b >= target)
        printf "%-62s %7.2fx  %-8s %-6s (%.4g / %.4g %s)\n", what, a / b, relation " " target, met ? "" : "MISSED", a, b, unit
        exit !met
    }' || missed=$((missed + 1))
}

# compare WHAT RELATION TARGET RUNS A B
compare() {
    seconds "$4" "$5" "$6"
    verdict "$1" "${TIMES[0]}" "${TIMES[1]}" s "$2" "$3"
}
