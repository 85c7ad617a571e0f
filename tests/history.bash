# A repository with a generated history, for the tests of `profrun history` and its benchmark.
# shellcheck shell=bash

# history_project LOG: makes this folder one, with the tag v0. Each build and each run adds a line to LOG.
history_project() {
    git init -q -b main
    git config user.email tests@example.invalid
    git config user.name tests
    cp "$PROGRAMS/spin.h" .
    cat >app.c <<END
#include <stdio.h>
#include "spin.h"
KEEP void parse(void)
{
    spin(100000);
    /* end of parse */
}
KEEP void render(void)
{
    spin(50000); /* first */
    spin(50001); /* second */
    /* end of render */
}
KEEP void load(FILE *data)
{
    while (getc(data) != EOF)
        spin(1000);
}
int main(void)
{
    parse();
    render();
    load(fopen("data.txt", "r"));
    fputs("run\n", fopen("$1", "a"));
    return 0;
}
END
    echo "int main(void) { return 0; }" >other.c
    printf 'all: app other\napp: app.c\n\techo build >>%s\n\tgcc -O2 -g app.c -o app\n' "$1" >Makefile
    echo "some data" >data.txt
    echo "A program." >README
    printf '%s\n' app other 'out*' 'job.*' p.yaml profrun.out >.gitignore
    printf '%s\n' "regions: [parse, render, load]" "command: [./app]" "build: make" >p.yaml
    git add -A && git commit -qm first && git tag v0
}

# edit SUBJECT SED_SCRIPT [FILE]
edit() { sed -i "$2" "${3:-app.c}" && git commit -qam "$1"; }

# history_of_30: two steps in parse, a drift in render, a rename of parse, and a commit that does not build. The
# profile then has parse's new name.
history_of_30() {
    local i
    for i in $(seq 30); do
        case $i in
        7) edit "check the input" '/end of parse/i\    spin(5000); /* checks */' ;;
        9 | 10 | 11 | 13 | 14 | 15) edit "add feature $i" "/end of render/i\\    spin(400); /* feature $i */" ;;
        17) edit "rename parse" 's/\bparse(/parse_file(/' ;;
        20) edit "break the build" '1i#error broken' ;;
        21) edit "mend the build" $'1d\n$a /* mended */' ;;
        25) edit "check it again" '/end of parse/i\    spin(3000); /* checks again */' ;;
        3 | 12 | 28) edit "explain $i" "\$a More of $i." README ;;
        *) edit "comment $i" "\$a /* $i */" ;;
        esac
    done
    sed -i 's/\[parse,/[parse_file,/' p.yaml
}
