#!/usr/bin/env bats
# tests/layout must find what it is there to find.
load ../helpers

# module NAME [INCLUDED...]
module() {
    mkdir -p "$(dirname "$1")"
    echo "/* What it is. */" >"$1.h"
    printf '#include "%s.h"\n' "$@" >"$1.c"
}

@test "a folder may include itself and earlier ones" {
    module base/a && module store/b base/a && module store/c store/b
    "$ROOT/tests/layout" .
}

@test "including a later folder is a fault" {
    module base/a store/b && module store/b
    run -1 "$ROOT/tests/layout" .
    assert_says "base/a includes store/b.h"
}

@test "a circle of includes is a fault, however long" {
    module base/a base/b && module base/b base/c && module base/c base/a
    run -1 "$ROOT/tests/layout" .
    assert_says "in a circle"
}

@test "a module needs a header of its own, which says what it is" {
    module base/a && module base/b
    echo '#include "base/a.h"' >base/b.c
    echo "#pragma once" >base/a.h
    run -1 "$ROOT/tests/layout" .
    assert_says "base/b.c does not begin by including a header of its own"
    assert_says "base/a.h does not open by saying what it is"
}
