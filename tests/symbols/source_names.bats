#!/usr/bin/env bats
# A name means what the source means, whatever C++ and Rust compilers make of it.
load ../helpers

MANGLINGS=(-Cdebuginfo=2 -Csymbol-mangling-version=v0)

rust_future() {
    cat >app.rs <<'END'
use std::{future::Future, hint::black_box, pin::Pin, sync::Arc, task::*};
struct Idle;
impl Wake for Idle { fn wake(self: Arc<Self>) {} }
#[inline(never)]
async fn handle(n: u64) -> u64 { (0..n).fold(0, |sum, i| black_box(sum + i)) }
#[inline(never)]
fn adder(n: u64) -> Box<dyn Fn() -> u64> { Box::new(move || (0..n).fold(0, |sum, i| black_box(sum + i))) }
fn main() {
    let mut future: Pin<Box<dyn Future<Output = u64>>> = black_box(Box::pin(handle(black_box(100_000))));
    let _ = future.as_mut().poll(&mut Context::from_waker(&Waker::from(Arc::new(Idle))));
    black_box(black_box(adder(50_000))());
}
END
    rustc --edition 2021 -O "$@" app.rs
}

@test "an async fn's region includes its body, under both manglings, with and without debug information" {
    for flags in "${MANGLINGS[@]}"; do
        rust_future "$flags"
        profrun -q -f handle -o out ./app
        assert_region handle 2 "$(($(raw_total 'app::handle' ./app) + $(raw_total 'app::handle::{*closure*}' ./app)))"
        (($(total handle) > 100000))
        assert_no_warning
    done
}

@test "a closure that a function returns is not part of it, and has one spelling under both manglings" {
    for flags in "${MANGLINGS[@]}"; do
        rust_future "$flags"
        profrun -q -f adder -f 'adder::{closure}' -f 'adder::{{closure}}' -o out ./app
        assert_region adder 1 "$(raw_total app::adder ./app)"
        assert_region 'adder::{closure}' 1 "$(raw_total 'app::adder::{*closure*}' ./app)"
        assert_region 'adder::{{closure}}' 1 "$(total 'adder::{closure}')"
    done
    resolves 'adder::{closure#0}' ./app 'app::adder::{closure#0}'
}

@test "a C++ coroutine's region includes its body, and each resumption is a call" {
    with_spin app.cc <<'END'
#include <coroutine>
struct task {
    struct promise_type {
        task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<> body;
};
KEEP void step() { spin(1000); }
struct Server {
    template <class T> KEEP task handle(T n) { while (n--) { step(); co_await std::suspend_always{}; } }
};
int main() { task t = Server().handle(10); while (!t.body.done()) t.body.resume(); t.body.destroy(); }
END
    for compiler in g++ clang++; do
        $compiler -std=c++20 -O2 -w -gdwarf-4 app.cc -o app
        profrun -q -f 'Server::handle(int)' -o out ./app
        assert_equal "$(calls 'Server::handle(int)')" 13 # made, resumed 11 times, and destroyed
        assert_equal "$(of_function 'Server::handle(int)' 'step()' self.Ir)" "$(raw_total 'step()' ./app)"
    done
}

@test "std::string and its kin are named as written, under both ABIs" {
    with_spin app.cc <<'END'
#include <map>
#include <sstream>
#include <vector>
KEEP size_t take(const std::vector<std::string> &v, std::map<int, std::wstring> *) { return v.size(); }
KEEP size_t build(const char *p) { std::string s; for (int i = 0; i < 1000; i++) s.append(p); return s.size(); }
int main(int, char **v) { std::ostringstream out; return !build(v[0]) + take({}, nullptr) + out.str().size(); }
END
    for abi in 0 1; do
        g++ -g -D_GLIBCXX_USE_CXX11_ABI=$abi app.cc -o app
        profile "regions: [build]" "reproducible: yes" "limits: {calls(std::string::append(const char *)): 999}"
        measure ./app
        assert_failure 122
        assert_says "is 1,000; the limit is 999"
        profrun -q -o out -f 'take(const std::vector<std::string> &, std::map<int, std::wstring> *)' \
            -f std::ostringstream::str -f std::string::~string -f 'std::vector<std::string>::size' ./app
    done
}

@test "an inline namespace need not be written: fmt's and nlohmann's" {
    cat >app.cc <<'END'
#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <nlohmann/json.hpp>
int main() { return nlohmann::json::parse(fmt::format("[{}]", 1)).size() != 1; }
END
    g++ -gdwarf-4 app.cc -o app
    profrun -q -f fmt::vformat -f nlohmann::basic_json::parse -o out ./app
    assert_region fmt::vformat 1 "$(raw_total 'fmt::*::vformat[*' ./app)"
    assert_equal "$(calls nlohmann::basic_json::parse)" 1
    assert_no_warning
    profrun report --callers fmt::vformat --format csv out | grep -q ',main,.*::vformat'
}

@test "an inline namespace of any name is known from debug information, and no other scope is passed over" {
    with_spin app.cc <<'END'
namespace lib {
inline namespace current { KEEP void f() { spin(10); } }
namespace detail { KEEP void g() { spin(20); } }
struct Vec3 { KEEP static void g() { spin(30); } };
}
int main() { lib::f(); lib::detail::g(); lib::Vec3::g(); }
END
    g++ -O2 -g app.cc -o app
    resolves lib::f ./app 'lib::current::f()'
    refused "no function named 'lib::g'" -f lib::g ./app
}

@test "a module's functions are named without it, and stay apart in a diff" {
    cat >geo.cc <<'END'
export module geo;
export struct Box { volatile int size; void grow(int n); void shrink(int n); };
void Box::grow(int n) { while (n--) size = size + 1; }
void Box::shrink(int n) { while (n--) size = size - 1; }
END
    printf '%s\n' 'import geo;' 'int main(int c, char **) { Box box{0}; box.grow(c * 100); box.shrink(100); }' >app.cc
    g++ -std=c++20 -fmodules-ts -O1 geo.cc app.cc -o app
    profrun -q -f main -f Box::grow -o old ./app
    profrun -q -f main -f Box::grow -o new ./app twice
    assert_equal "$(profrun diff -r main --format json old new | jq -r '.regions.main.functions[].name')" 'Box@geo::grow(int)'
}

rust_namesakes() {
    cat >app.rs <<'END'
use std::hint::black_box;
#[inline(never)]
fn count(n: u32) -> u32 { black_box(n) + 1 }
#[inline(never)]
fn parse(text: &str) -> usize { black_box(text).len() }
fn main() { black_box((count(1), parse("a"), black_box("é").chars().count())); }
END
    rustc -g "$@" app.rs
}

@test "a bare name that also opens the region in the standard library says so, with the name that picks the user's" {
    rust_namesakes
    run profrun -q -f count -o out ./app
    assert_says "'count' also matches the standard library's core::str::iter::Chars::count"
    assert_says "for yours alone, write app::count"
    profrun -q -f app::count -o out ./app
    assert_region app::count 1 "$(raw_total app::count ./app)"
    assert_no_warning
}

@test "the standard library's namesakes get no warning where they never open the region" {
    rust_namesakes -O
    profrun -q -f parse -o out ./app
    assert_no_warning
}

@test "another crate's namesake is named too" {
    echo '#[inline(never)] pub fn parse(text: &str) -> usize { std::hint::black_box(text).len() }' >other.rs
    echo '#[inline(never)] fn parse(n: u8) -> u8 { std::hint::black_box(n) }
fn main() { std::hint::black_box((parse(1), other::parse("a"))); }' >app.rs
    for flags in "${MANGLINGS[@]}"; do
        rustc -O "$flags" --crate-type lib other.rs
        rustc -O "$flags" --edition 2021 --extern other=libother.rlib app.rs
        run profrun -q -f parse -o out ./app
        assert_says "'parse' also matches a library's other::parse"
        assert_says "for yours alone, write app::parse"
    done
}

@test "libc's namesake of a static function is named, with the object that picks the user's" {
    with_spin app.c <<'END'
KEEP static void getpid(void) { spin(10); }
void other(void);
int main(void) { getpid(); other(); }
END
    echo '#include <unistd.h>
void other(void) { getpid(); }' >other.c
    gcc -O2 -g app.c other.c -o app
    run profrun -q -f getpid -o out ./app
    assert_says "for yours alone, set \`object: $PWD/app\`"
}

long_symbols() {
    with_spin app.cc <<'END'
#include <utility>
template <class T> KEEP void visit(T) { spin(1000); }
int main() { for (int i = 0; i < 10; i++) { visit(std::make_index_sequence<2>{}); visit(std::make_index_sequence<LENGTH>{}); } }
END
    g++ -O1 -g -DLENGTH="$1" app.cc -o app
}

@test "a symbol of any length is matched, and its calls are counted apart" {
    for length in 200 3000 20000; do
        long_symbols $length
        profile "regions: {all: visit, some: {functions: '_Z5visit*199E*', count: 2}}"
        measure ./app
        one=$(($(raw_total '*visit<*0ul, 1ul> >(*' ./app) / 10))
        assert_region all 20 $((20 * one))
        assert_region some 2 $((2 * one))
    done
}

@test "lines keep a readable width in a pipe, however long the names" {
    long_symbols 200
    profrun -f visit -f main -o out ./app 2>text
    { profrun report --tree out && profrun annotate out && profrun check -f visit ./app && profrun list ./app; } >>text
    g++ -O2 -g -DLENGTH=200 -fno-ipa-icf -x c++ - -o app <<<'#include <utility>
volatile int x; void hit() { x = 1; }
template <class T> __attribute__((noipa)) void visit(T) { hit(); }
int main() { visit(std::make_index_sequence<LENGTH>{}); }'
    profile "regions: {r: {functions: hit, count: 1}}"
    run -123 profrun -p p.yaml -o out ./app
    assert_says "is inlined into"
    (($(cat text - <<<"$output" | wc -L) <= 400))
}

# These are clang 19's symbols for templates that have a constraint.
constrained() {
    with_spin app.c <<'END'
KEEP void plain(void) __asm__("_Z5visitITkSt8integraliEvT_");
KEEP void scoped(void) __asm__("_ZN3lib4walkITkSt8integraliEEvT_");
KEEP void other(void) __asm__("_ZN3lib4walkEPc");
void plain(void) { spin(10); }
void scoped(void) { spin(20); }
void other(void) { spin(30); }
int main(void) { plain(); scoped(); other(); }
END
    gcc -O2 app.c -o app
}

@test "a symbol that does not demangle is matched, or else named in a warning whose remedy works" {
    constrained
    profrun -q -f visit -f lib::walk -o out ./app
    assert_equal "$(calls visit)" 1
    [ "$(calls lib::walk)" != 2 ] || return 0 # a newer libiberty reads them
    record '.warnings[]' | grep -qF '_ZN3lib4walkITkSt8integraliEEvT_ holds the name'
    profile "regions: {walk: [lib::walk, $(record '.warnings[0]' | sed 's/.*add the name //')]}"
    measure ./app
    assert_equal "$(calls walk)" 2
    assert_no_warning
}

twins() {
    cat >app.cc <<'END'
#define BODY long s = 0; for (int i = 0; i < n; i++) s += p[i] * p[i] % 7; return s;
__attribute__((noinline)) long prices(const long *p, int n) { BODY }
__attribute__((noinline)) long weights(const long *p, int n) { BODY }
long a[1000];
int main(int c, char **) { a[c] = 3; return prices(a, 10 * c) + weights(a, 1000 * c) == 1; }
END
    g++ -O2 -g "$@" app.cc -o app
    run profrun -q -f prices -o out ./app
}

@test "a function that the linker folded with another is warned of" {
    twins -ffunction-sections -fuse-ld=lld -Wl,--icf=all
    assert_says "shares its code with weights"
    profile "regions: {both: [prices, weights]}"
    measure ./app
    assert_no_warning
}

@test "a function that LTO folded with another is warned of, and is exact once that is off" {
    twins -flto
    assert_says "shares its code with weights"
    twins -flto -fno-ipa-icf
    assert_output ""
    assert_region prices 1 "$(raw_total 'prices*' ./app)"
}

@test "a function that gcc made another jump to is warned of, but not one that a wrapper calls" {
    with_spin app.c <<'END'
#define EIGHT sink = 1; sink = 2; sink = 3; sink = 4; sink = 5; sink = 6; sink = 7; sink = 8;
void first(int n) { while (n--) { EIGHT EIGHT EIGHT EIGHT EIGHT EIGHT } }
void second(int n) { while (n--) { EIGHT EIGHT EIGHT EIGHT EIGHT EIGHT } }
KEEP void wrapper(int n) { first(n); }
int main(int c, char **v) { first(c); second(c); wrapper(c); }
END
    gcc -O2 -g app.c -o app
    run profrun -q -f first -o out ./app
    assert_says "'first' shares its code with second, whose"
}

@test "a function that rustc folded with another is warned of" {
    cat >app.rs <<'END'
use std::hint::black_box;
#[inline(never)]
fn prices(p: &[u64]) -> u64 { p.iter().map(|x| x * x % 7).sum() }
#[inline(never)]
fn weights(p: &[u64]) -> u64 { p.iter().map(|x| x * x % 7).sum() }
fn main() {
    let v = vec![3; 1000];
    black_box(prices(black_box(&v[..10])));
    black_box(weights(black_box(&v)));
}
END
    rustc -O -g app.rs
    kept=$(nm app | grep -o 'prices\|weights')
    run profrun -q -f "$kept" -o out ./app
    assert_equal "$(calls "$kept")" 2
    assert_says "shares its code with"
    rustc -Copt-level=1 -g app.rs
    profrun -q -f prices -o out ./app
    assert_equal "$(calls prices)" 1
    assert_no_warning
}

greek() {
    with_spin "$1" <<END
KEEP void $2(void) { spin(1000); }
KEEP void $3(void) { spin(500); }
int main(void) { $2(); $3(); $2(); return 0; }
END
    gcc -O1 -g "$1" -o app
}

# bats test_tags=both
@test "names that are not ASCII are measured, alone and together" {
    for source in app.c app.cc; do
        greek $source one two
        profrun -q -f one -f two -o ascii ./app
        greek $source Δt Γt
        profrun -q -o out ./app
        profrun -q -f Δt -o out ./app
        assert_region Δt 2 "$(total one ascii)"
        profrun -q -f Δt -f Γt -o out ./app
        assert_region Γt 1 "$(total two ascii)"
        assert_no_warning
    done
}

# bats test_tags=callgrind
@test "a region that needs dumps is refused where a name would crash callgrind, and only there" {
    profile "regions: {r: {functions: größe, count: 1}}"
    greek app.c größe Γt
    refused "crashes on the name 'Γt'" -p p.yaml ./app
    greek app.c größe other
    measure ./app
    assert_equal "$(calls r)" 1
}

@test "--hide matches a function's name, and not its types" {
    with_spin app.cc <<'END'
#include <memory>
template <class T> KEEP std::pair<T, T> hot(T n, std::allocator<T>) { spin(n); return {n, n}; }
KEEP int work() { return hot(1000, {}).second + 1; }
int main() { return !work(); }
END
    g++ -O1 -g app.cc -o app
    profrun -q -f work -o out ./app
    profrun report --hide 'std::*' --hide '*alloc*' out | grep -q 'hot<int>'
    run profrun report --hide hot out
    refute_output --partial 'hot<int>'
}

@test "musl's functions can be named, though its libc is its loader" {
    with_spin app.c <<'END'
#include <stdlib.h>
int main(int c, char **v) { for (int i = 0; i < 5; i++) sink += strtol(v[1], 0, 10); }
END
    musl-gcc -O2 -g app.c -o app
    profrun -q -f strtol -o out ./app 12345
    assert_region strtol 5 "$(raw_total strtol ./app 12345)"
}
