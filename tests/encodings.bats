#!/usr/bin/env bats
# profrun guesses no encoding. It says which line is not UTF-8, and gives the command that converts the file.
load helpers

setup_file() {
    build nested nested.c
    cd "$BIN" || return
    profrun -q -f outer -o out --save-baseline b.json ./nested
}

# convert_as_told FILE LINE ARG...: profrun must refuse the file at that line. Runs the command that it gives.
convert_as_told() {
    refused "$1:$2: this is not UTF-8" "${@:3}"
    assert_line --index 1 --regexp '^  iconv -f '
    bash -c "${lines[1]}"
}

@test "a profile in Windows-1252 is converted by the command in the message" {
    printf 'stacks: 1\nregions: {caf\xe9\x80: outer}\n' >"it's -mine.yaml"
    convert_as_told "it's -mine.yaml" 2 check -p "it's -mine.yaml"
    profrun -q -p "it's -mine.yaml" -o out "$BIN/nested"
    assert_equal "$(record '.regions | keys[]')" "café€"
}

@test "so is a profile in UTF-32, or in UTF-16 with no byte-order mark" {
    for encoding in UTF-16LE UTF-16BE UTF-32 UTF-32LE UTF-32BE; do
        echo "regions: {é: outer}" | iconv -f UTF-8 -t $encoding >p.yaml
        convert_as_told p.yaml 1 check -p p.yaml
        assert_equal "$encoding $(<p.yaml)" "$encoding regions: {é: outer}"
    done
}

@test "so is a baseline in UTF-16, as PowerShell writes it" {
    sed 's/$/\r/' "$BIN/b.json" | iconv -t UTF-16 >WINDOWS.JSON
    convert_as_told WINDOWS.JSON 1 diff WINDOWS.JSON "$BIN/out"
    profrun diff WINDOWS.JSON "$BIN/out" | grep -q "no change"
}

@test "so is a run.json in Windows-1252" {
    cp -r "$BIN/out" out
    sed -i 's/"profile": "all"/"profile": "caf\xe9"/' out/run.json
    convert_as_told out/run.json "$(grep -an '"profile"' out/run.json | cut -d: -f1)" report out
    profrun export --format html out | grep -q '<title>café'
}

@test "so is a callgrind file in UTF-16" {
    iconv -t UTF-16 "$BIN/out/callgrind.out.outer" >wide.out
    convert_as_told wide.out 1 report wide.out
    assert_equal "$(profrun report --format csv wide.out)" "$(profrun report --format csv "$BIN/out")"
}

@test "a byte-order mark and CRLF are harmless in a baseline" {
    sed '1s/^/\xef\xbb\xbf/; s/$/\r/' "$BIN/b.json" >b.json
    profrun diff b.json "$BIN/out" | grep -q "no change"
}

@test "zero bytes in the middle of a file are damage, with their line and no advice to convert" {
    { echo "events: Ir" && echo "fn=f" && yes "1 1" | head -100000 && head -c 100 /dev/zero; } >cut.out
    refused "cut.out:100003: it holds zero bytes" report cut.out
    { head -5 "$BIN/b.json" && head -c 100 /dev/zero; } >cut.json
    refused "cut.json:6: it holds zero bytes" diff cut.json "$BIN/out"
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
