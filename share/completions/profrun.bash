# bash completion for profrun. profrun itself works out the candidates.
# shellcheck shell=bash

_profrun() {
    local -a words candidates
    local before=${COMP_LINE:0:COMP_POINT} index candidate typed
    # COMP_WORDS is split at colons too, which would cut C++ names apart.
    read -ra words <<<"$before"
    [[ $before != *' ' ]] || words+=("")
    index=$((${#words[@]} - 2)) typed=${words[-1]}
    read -ra candidates <<<"${COMP_LINE:COMP_POINT}"
    words+=("${candidates[@]}")
    mapfile -t candidates < <("$1" --complete "$index" "${words[@]:1}" 2>/dev/null)

    COMPREPLY=()
    for candidate in "${candidates[@]}"; do
        if [[ $candidate == :files ]]; then
            compopt -o filenames 2>/dev/null
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$typed")
        else
            # bash replaces only what follows the last colon.
            printf -v candidate %q "${candidate#"${typed%"${typed##*:}"}"}"
            COMPREPLY+=("$candidate")
        fi
    done
}

complete -F _profrun profrun
