# A small project for each test runner, from tests/programs/projects.
# shellcheck shell=bash

# project KIND: copies it here, and commits it.
project() {
    cp -r "$PROGRAMS/projects/$1/." .
    [ "$1" = cargo ] || cp "$PROGRAMS"/projects/*.{c,h,cpp} .
    printf '%s\n' build 'out*' profrun.out target '*.so' __pycache__ Cargo.lock '*.json' >.gitignore
    new_repository
    commit_all
}

# plant_rise FILE: 2% more turns, on the line that grows. Prints that line as a verdict names it.
plant_rise() {
    sed -i '/[/*] grows/s/100000/102000/' "$1"
    echo "$(basename "$1"):$(grep -n '[/*] grows' "$1" | cut -d: -f1)"
}

# auto ARG...: a run into the folder "out".
auto() { run profrun --harness auto -o out "$@"; }

names() { record '.regions | keys_unsorted | join(", ")' "$@"; }
totals() { record '.regions | map_values(.totals.Ir) | tojson' "$@"; }
failed_tests() { record '.failed_tests // [] | sort | join(", ")'; }

# spins NAME TURNS [SLACK]: a turn takes two or three instructions.
spins() {
    local total
    total=$(total "$1")
    assert_near "$total" $(((total < 3 * $2 ? 2 : 3) * $2 + ${3:-1000} / 2)) $((${3:-1000} / 2))
}
