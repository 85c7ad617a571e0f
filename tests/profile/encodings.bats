#!/usr/bin/env bats
# profrun guesses no encoding. It says where a file is not UTF-8.
load ../helpers

setup_file() {
    build nested nested.c
    cd "$BIN" || return
    profrun -q -f outer -o out --save-baseline b.json ./nested
}

@test "a byte of a profile that is not UTF-8 gets its line and column" {
    printf 'stacks: 1\nregions: {é\x83\x65: outer}\n' >shift-jis.yaml
    refused "shift-jis.yaml:2:12: the byte 0x83 is not UTF-8 text; save the file as UTF-8" check -p shift-jis.yaml
    for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        echo "regions: {é: outer}" | iconv -f UTF-8 -t $encoding >p.yaml
        run -125 profrun check -p p.yaml
        assert_output --regexp "p.yaml:1:[12]: the byte 0x00 is not UTF-8"
    done
}

@test "so does one of a baseline, a run.json or a callgrind file" {
    iconv -t UTF-16 "$BIN/b.json" >WINDOWS.JSON
    refused "WINDOWS.JSON:1:1: the byte 0xff" diff WINDOWS.JSON "$BIN/out"
    cp -r "$BIN/out" out
    sed -i 's/"profile": "all"/"profile": "caf\xe9"/' out/run.json
    refused "out/run.json:$(grep -an '"profile"' out/run.json | cut -d: -f1):18: the byte 0xe9" report out
    iconv -t UTF-16 "$BIN/out/callgrind.out.outer" >wide.out
    refused "wide.out:1:1: the byte 0xff" report wide.out
}

@test "a byte-order mark and CRLF are harmless in a baseline" {
    sed '1s/^/\xef\xbb\xbf/; s/$/\r/' "$BIN/b.json" >b.json
    profrun diff b.json "$BIN/out" | grep -q "no change"
}

@test "zero bytes in the middle of a file get their place too" {
    { echo "events: Ir" && echo "fn=f" && yes "1 1" | head -100000 && head -c 100 /dev/zero; } >cut.out
    refused "cut.out:100003:1: the byte 0x00" report cut.out
    { head -5 "$BIN/b.json" && head -c 100 /dev/zero; } >cut.json
    refused "cut.json:6:1: the byte 0x00" diff cut.json "$BIN/out"
}

@test "a region whose name is not UTF-8 gets a file that its run can open" {
    printf '#include <profrun.h>\nint main(void) { profrun_begin("caf\xe9"); profrun_end("caf\xe9"); }\n' >latin1.c
    gcc latin1.c "${MARKERS[@]}" -o latin1
    run -0 profrun -o out --save-baseline b.json ./latin1
    assert_line --regexp '^caf\\xe9: 1 call'
    profrun diff b.json out | grep -q "no change"
}

@test "source that is not UTF-8 is shown with its stray bytes spelled out" {
    printf 'int main(void) { return 0; } /* caf\xe9 */\r\n' >latin1.c
    gcc -g latin1.c -o latin1
    profrun -q -f main -o out ./latin1
    run profrun annotate out
    assert_line --regexp 'caf\\xe9 \*/$'
}
