# fish completion for profrun. profrun itself works out the candidates.

function __profrun_complete
    set -l before (commandline -opc)
    set -l typed (commandline -ct)
    set -l line (commandline -op)
    set -l next (math (count $before) + 1)
    test -n "$typed"; and set next (math $next + 1)
    for candidate in (profrun --complete (math (count $before) - 1) $before[2..] "$typed" $line[$next..] 2>/dev/null)
        if test "$candidate" = :files
            __fish_complete_path "$typed"
        else
            echo $candidate
        end
    end
end

complete -c profrun -f -a '(__profrun_complete)'
