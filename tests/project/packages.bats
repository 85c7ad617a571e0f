#!/usr/bin/env bats
# The tarball, the Debian package and a clone, each installed outside the checkout; and the habits.
load ../helpers

# These build the plain program anew, so one round of them is enough.
only_once() { ! is_sanitized || skip "the plain build's tests cover this"; }

# works_from PREFIX [SYSROOT]: as an ordinary user.
works_from() {
    export PKG_CONFIG_PATH=$1/lib/pkgconfig PKG_CONFIG_SYSROOT_DIR=${2:-} LD_LIBRARY_PATH=$1/lib
    gcc -O2 "$PROGRAMS/nested.c" -o nested
    as_user "$1/bin/profrun" -q -p cache -f outer -o out ./nested
    assert_region outer 1 "$(raw_total outer ./nested)"
    as_user "$1/bin/profrun" -q -f outer -o out ./nested
    assert_region outer 1 "$(raw_total outer ./nested)"
    [[ $(record '.engine.command | join(" ")') == *"$(realpath "$1")/lib/profrun/profgrind-"* ]] || fail "$(record .engine)"
    # shellcheck disable=SC2046 # one word for each flag
    clang -O2 -fxray-instrument -fxray-instruction-threshold=1 "$PROGRAMS/marked.c" $(pkg-config --cflags --libs profrun) -o marked
    for engine in profgrind callgrind xray; do
        as_user "$1/bin/profrun" -q --engine $engine --inner yes -o out ./marked plain 3
        assert_equal "$(calls a) $(of_function a leaf calls)" "3 30"
    done
    for engine in profgrind dhat; do
        as_user "$1/bin/profrun" -q -p heap --engine $engine -f outer -o out ./nested
        assert_equal "$(record .regions.outer.totals.blocks)" 0
    done
    for file in share/man/man5/profrun-profile.5 share/profrun/{profile.schema.json,bindings/rust/src/lib.rs} include/profrun.hpp; do ls "$1/$file"*; done
}

# bats test_tags=long
@test "the tarball installs under PREFIX and DESTDIR, and uninstall leaves nothing" {
    only_once
    go_public
    make -s -C "$ROOT" dist BUILD="$PWD"
    tar -xzf profrun-*.tar.gz
    mkdir -p stage/opt/bin
    make -s -j2 -C profrun-*/ CFLAGS=-O0 install DESTDIR="$PWD/stage" PREFIX=/opt
    mv profrun-*/ hidden
    works_from "$PWD/stage/opt" "$PWD/stage"
    make -s -C hidden uninstall DESTDIR="$PWD/stage" PREFIX=/opt
    assert_equal "$(find stage)" $'stage\nstage/opt\nstage/opt/bin'
}

# bats test_tags=long
@test "a clone builds, runs the demo, and installs" {
    only_once
    git -C "$ROOT" rev-parse HEAD >/dev/null 2>&1 || skip "this is not a git checkout"
    go_public
    git clone -q "$ROOT" clone
    run make -s -j2 -C clone CFLAGS=-O0 demo install PREFIX="$PWD/local"
    assert_success
    assert_line --regexp '^sort: 1 call'
    assert_equal "$(git -C clone status --porcelain)" ""
    rm -rf clone
    works_from "$PWD/local"
}

# bats test_tags=long
@test "the Debian package has its dependencies, and no lintian error" {
    only_once
    go_public
    DEB_BUILD_OPTIONS="noopt parallel=2" make -s -C "$ROOT" deb BUILD="$PWD" >build.log 2>&1 || fail "$(tail -30 build.log)"
    lintian --allow-root --fail-on error profrun_*.deb
    for package in valgrind libyaml libdw libelf libjansson libutf8proc libzydis zlib1g; do dpkg-deb -f profrun_*.deb Depends | grep -q $package; done
    assert_equal "profrun $(dpkg-deb -f profrun_*.deb Version)" "$(profrun --version)"
    apt-get install --simulate ./profrun_*.deb >/dev/null
    dpkg-deb -x profrun_*.deb root
    works_from "$PWD/root/usr" "$PWD/root"
}

# wanted_for GOAL...: the packages that `make setup GOAL...` asks apt for, on a system that has none.
wanted_for() {
    mkdir -p stubs
    printf '#!/bin/sh\nexit 1\n' | tee stubs/dpkg-query >stubs/apt-cache
    printf '#!/bin/sh\nexec "$@"\n' >stubs/sudo
    printf '#!/bin/sh\n[ "$1" != install ] || printf "%%s\\n" "$@"\n' >stubs/apt-get
    chmod +x stubs/*
    (cd "$ROOT" && PATH=$OLDPWD/stubs:$PATH bash -c "$(make -n setup "$@" | head -1)") | grep -v -e '^-' -e '^install$' | sort -u
}

@test "setup installs only what the goals beside it need" {
    run wanted_for demo
    assert_line valgrind
    ((${#lines[@]} <= 12))
    run wanted_for test
    assert_line postgresql
    refute_line clang-tidy
}

@test "setup by itself installs what every goal needs" {
    assert_equal "$(wanted_for)" "$(wanted_for all test stress lint format bench fuzz deb)"
}

@test "demangle.h is found where Fedora puts it" {
    mkdir include
    ln -s /usr/include/* /usr/include/"$(gcc -dumpmachine)"/* include 2>/dev/null || true
    rm include/libiberty
    ln -s /usr/include/libiberty/{demangle,libiberty,ansidecl}.h include 2>/dev/null || true
    gcc -std=c11 -D_GNU_SOURCE -Werror -fsyntax-only -nostdinc -isystem "$(gcc -print-file-name=include)" -isystem include \
        -I"$ROOT/cmd/profrun" "$ROOT/cmd/profrun/symbols/demangle.c"
}

@test "mandoc finds nothing in the manual" {
    run mandoc -T lint "$PROFRUN_BUILD"/man/*
    assert_success
    assert_output ""
}

@test "bash completes verbs, options, profiles and functions" {
    build names names.cpp
    cp "$BIN/names" .
    in_bash() {
        COMP_LINE=$1$2 COMP_POINT=${#1} bash -c '. "$0"; _profrun profrun; echo "${COMPREPLY[*]}"' "$ROOT/share/completions/profrun.bash"
    }
    assert_equal "$(in_bash 'profrun ann' '')" annotate
    assert_equal "$(in_bash 'profrun report --cal' '')" "--callers --callees"
    assert_equal "$(in_bash 'profrun -p bra' '')" branches
    assert_equal "$(in_bash 'profrun -f twi' ' ./names')" twice
    assert_equal "$(in_bash 'profrun -f geo::B' ' ./names')" Box::grow
}

@test "fish completes functions and formats" {
    build names names.cpp
    cp "$BIN/names" .
    profile "command: [./names]"
    in_fish() { HOME=$PWD fish -c "source $ROOT/share/completions/profrun.fish; complete -C '$1'"; }
    assert_equal "$(in_fish 'profrun -p p.yaml -f geo')" geo::Box::grow
    assert_equal "$(in_fish 'profrun export --format sp')" speedscope
}

@test "zsh completes a function" {
    build names names.cpp
    profile "command: [$BIN/names]"
    printf '%s\n' "fpath=($ROOT/share/completions \$fpath)" "autoload compinit; compinit -u -D" "PS1='ready '" >.zshrc
    tmux -S tmux new-session -d "env ZDOTDIR=$PWD zsh -d" 3>&-
    eventually screen_has ready
    press "profrun -p p.yaml -f twi" Tab
    eventually screen_has "f twice" || true
    run screen
    assert_says "-f twice"
}
