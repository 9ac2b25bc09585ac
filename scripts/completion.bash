# Bash completion for hubtail. Commands, options and their choices are read from --help.
_hubtail() {
    local cur prev words cword split
    _init_completion -s || return

    # Go down through the commands that are typed, until the help lists no more.
    local program=${words[0]/#\~/$HOME} typed=() help commands
    while :; do
        help=$("$program" "${typed[@]}" --help 2>/dev/null) || return
        commands=$(sed -n "/^Commands:/,/^\$/s/^  ${typed[*]} *\([a-z-]\+\) .*/\1/p" <<<"$help")
        [[ $commands && ${#typed[@]} -lt $((cword - 1)) ]] || break
        typed+=("${words[${#typed[@]} + 1]}")
    done

    local options value
    options=$(sed -n 's/^  \(-[a-z], \)\?\(--[^ ]*\).*/\2/p' <<<"$help")
    value=$(awk -F= -v option="$prev" '$1 == option { print $2 }' <<<"$options")
    if [[ $value && $value != FILE* ]]; then
        # Capitals stand for what the user makes up, and small letters for themselves.
        COMPREPLY=($(compgen -W "$(tr '|' '\n' <<<"$value" | grep -v '[[:upper:]]')" -- "$cur"))
    elif [[ $commands ]]; then
        COMPREPLY=($(compgen -W "$(sort -u <<<"$commands") --help --version" -- "$cur"))
    elif [[ $cur == -* ]]; then
        COMPREPLY=($(compgen -W "$(sed 's/=.*/=/' <<<"$options")" -- "$cur"))
        [[ ${COMPREPLY-} != *= ]] || compopt -o nospace
    else
        _filedir
    fi
}
complete -F _hubtail hubtail
