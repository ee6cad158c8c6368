#!/usr/bin/env bats
# Bash completion, against the commands that it describes.

load ../support/common

COMPLETION=$ROOT/scripts/package/completion.bash

# offered WORD...: what is offered for the last word, on one line.
offered() {
    # shellcheck disable=SC2016 # The inner shell expands it, and is quicker than bats' own.
    bash -c 'compopt() { :; }; . "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _uavs "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"' "$COMPLETION" "$@"
}

@test "Tab completes subcommands, options, choices and files in a real shell" {
    mkdir 'my runs' scripts
    touch 'my runs/one.h5' scripts.txt
    {
        printf '. %q; uavs-stats() { command uavs-stats "$@" 2>/dev/null; echo "$*" >typed; }\n' "$COMPLETION"
        printf 'uavs-stats pl\theat\tmy\t\t--conf\t9%% --scr\tscr\t\n'
        printf 'mv typed first\nuavs-stats lat\t--format=js\ta=my\t\t-o scripts.\t\n'
    } | HISTFILE=/dev/null INPUTRC=/dev/null bash --norc -i
    [ "$(<first)" = "plot heatmap my runs/one.h5 --confidence 9% --script scripts/" ]
    [ "$(<typed)" = "latency --format=json a=my runs/one.h5 -o scripts.txt" ]
}

@test "every command is completed, with the subcommands that it names when given none" {
    for command in "$BUILD"/bin/*; do
        grep -q "^complete .* ${command##*/}\b" "$COMPLETION"
    done
    for command in uavs-scenario uavs-stats uavs-telemetry; do
        named=$($command 2>&1 | sed -n 's/.*give a subcommand: //p' | xargs -n1 | sort)
        [ "$(offered $command '' | xargs -n1 | sort)" = "$named" ]
    done
    [ "$(offered uavs-batch m)" = merge ]
}

@test "options and choices are those of the subcommand" {
    [ "$(offered uavs-stats check --re)" = --require ]
    [ "$(offered uavs-stats compare --re)" = "" ]
    [ "$(offered uavs-stats compare --format '')" = "table tap junit md csv tsv json latex" ]
    [ "$(offered uavs-telemetry convert --format '')" = "csv tlog tum kml" ]
    [ "$(offered uavs-telemetry link --format t)" = "table tsv" ]
    [ "$(offered uavs-stats trace --fields mode,a)" = "mode,attitude mode,all" ]
    [ "$(offered uavs-batch --design s)" = "sobol saltelli" ]
    [ "$(offered uavs-run --embed '')" = all ]
    [ "$(offered uavs-scenario new '')" = "swarm patrol radio airframe whatif" ]
    [ "$(offered uavs-scenario describe x5)" = x500 ]
    touch file
    [ "$(offered uavs-batch -n '')" = "" ]
    [ "$(offered uavs-run --trace '')" = file ]
}
