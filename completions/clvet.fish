# clvet itself says what may come next.
function __clvet_complete
    set -l before (commandline -opc)
    if set -l mark (contains -i -- -- $before)
        __fish_complete_subcommand --commandline $before[(math $mark + 1)..]
        return
    end
    for next in ($before[1] --complete $before[2..] 2>/dev/null)
        if test $next = FILE
            __fish_complete_path (commandline -ct)
        else
            printf '%s\n' $next
        end
    end
end
complete --command clvet --no-files --arguments '(__clvet_complete)'
