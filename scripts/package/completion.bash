# Bash completion for the uavs commands. All that it offers is read from their --help as you type,
# so it knows no option by name.
# shellcheck shell=bash

# The names that begin the rows of a list on standard input, as in "  cdf, tail    what they are".
_uavs_rows() {
    sed -nE '/^Options:/q; s/^  ([a-z][a-z0-9_-]*(, [a-z0-9_-]+)*)(  .*)?$/\1/p' | tr -d ,
}

# _uavs_verbs COMMAND: its subcommands, which its usage shows or lists.
_uavs_verbs() {
    local help
    help=$("$1" --help 2>/dev/null)
    {
        sed -nE 's/^(Usage:|      ) uavs-[a-z]+ ([a-z]+).*/\2/p' <<<"$help"
        _uavs_rows <<<"$help"
    } | sort -u
}

# The names in the listing of `describe` on standard input, whose last rows hold lists of names.
_uavs_described() {
    sed -nE '/^Built in:/,$ { s/^  [a-z]* +//; s/,//g; /:/!p; d; }; s/^  ([a-z][^ ]*).*/\1/p' | sort -u
}

# Each option of the help on standard input, as one line: "-o, --output FILE write to...".
_uavs_options() {
    awk '/^Options:/ { on = 1; next }
         on && /^$/ { exit }
         on { printf "%s", (/^(  -., |      )--/ && n++ ? "\n" : " "); $1 = $1; printf "%s", $0 }
         END { print "" }'
}

# _uavs_choices VERB: the words of "a, b (a remark), c or d" in the text on standard input. Where
# its clauses are for different subcommands, only that of VERB counts.
_uavs_choices() {
    local text clause list='[a-z]+(, [a-z]+)+,? or [a-z]+'
    text=$(tr -s ' \n' ' ' | sed -E 's/ \([^)]*\)//g; s/, a [a-z]+//g')
    clause=$(tr ';' '\n' <<<"$text" | grep -E "\<$1\>[a-z ]*:")
    [[ ! ${clause:-$text} =~ $list ]] || sed -E 's/,? or |, / /g' <<<"${BASH_REMATCH[0]}"
}

# _uavs_offer WORDS [HEAD]: adds those that go on from $current, after HEAD.
_uavs_offer() {
    local word
    for word in $1; do
        [[ $2$word != "$current"* ]] || COMPREPLY+=("$2$word")
    done
}

# _uavs_offer_paths -f|-d
_uavs_offer_paths() {
    compopt -o filenames
    mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen "$1" -- "$current")
}

# _uavs_value ARGUMENT TEXT: completes the value of an option, by its name and text in the help.
_uavs_value() {
    case $1 in
    FORMAT | DESIGN) _uavs_offer "$(_uavs_choices "$verb" <<<"$2")" '' ;;&
    LIST) _uavs_offer "$(_uavs_choices "$verb" <<<"$2")" "${current%"${current##*,}"}" ;;
    *FILE | *LOG | OUT | PAGE | RESULTS | DESIGN) _uavs_offer_paths -f ;;
    DIR) _uavs_offer_paths -d ;;
    [[:lower:]]*) _uavs_offer "$1" '' ;;
    esac
}

# Completes the word after the subcommand, by its name in the usage.
_uavs_first_operand() {
    case $(sed -nE "s/^(Usage:|      ) uavs-[a-z]+ $verb +([^ ]+).*/\2/p" <<<"$help") in
    KIND) _uavs_offer "$(_uavs_rows <<<"$help")" '' ;;
    '[EXAMPLE]') _uavs_offer "$(sed -n "/ $verb /,\$p" <<<"$help" | _uavs_choices "$verb")" '' ;;
    '[NAME]') _uavs_offer "$("$command" "$verb" 2>/dev/null | _uavs_described)" '' ;;
    *) _uavs_offer_paths -f ;;
    esac
}

_uavs() {
    local command=${1/#\~\//$HOME/} current=$2 previous=$3 IFS=$' \t\n' verbs verb='' word help options
    # Bash breaks --format=csv into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

    verbs=$(_uavs_verbs "$command")
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ -n $verb || " ${verbs//$'\n'/ } " != *" $word "* ]] || verb=$word
    done
    help=$("$command" ${verb:+"$verb"} --help 2>/dev/null)
    options=$(_uavs_options <<<"$help")

    local takes_value="^ +(-., )?--[a-z-]+ ([^ ]+)" option=
    [[ $previous != -?* ]] || option=$(grep -m1 -E -e "^ +(-., )?$previous |^  $previous, " <<<"$help")
    COMPREPLY=()
    if [[ $option =~ $takes_value ]]; then
        _uavs_value "${BASH_REMATCH[2]}" "$(grep -E -e "^ *(-., )?${previous}[ ,]" <<<"$options")"
    elif [[ $current == -* ]]; then
        _uavs_offer "$(sed -nE 's/^ *(-., )?(--[a-z-]+).*/\2/p' <<<"$options")" ''
    elif [[ -n $verb && $previous == "$verb" ]]; then
        _uavs_first_operand
    elif [[ -n $verb || -z $verbs ]]; then
        _uavs_offer_paths -f
    else
        _uavs_offer "$verbs" ''
        [[ ! $help =~ ^Usage:\ uavs-[a-z]+\ FILE ]] || _uavs_offer_paths -f
    fi
}

complete -F _uavs uavs-batch uavs-keygen uavs-run uavs-scenario uavs-stats uavs-telemetry
