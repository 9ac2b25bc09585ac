"""Completion for fish."""

from .rows import NOTICE, Analysis, Files
from .shell import Switch, menu_switches, menus, switches

START = f"""\
# Fish completion for hubtail. {NOTICE}

# Whether the words after the program are these, or start with these.
function __hubtail_at
    set -l words (commandline -opc)
    test "$words[2..]" = "$argv"
end

function __hubtail_in
    set -l words (commandline -opc)
    string match -q -- "$argv *" "$words[2..] "
end

# The words, each after the part of a list that is already typed.
function __hubtail_list
    set -l typed (commandline -ct | string replace -r -- '^--[^=]*=' '' | string match -r '.*,')
    printf '%s\\n' "$typed"$argv
end

complete -c hubtail -f
"""


def quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def describe(switch: Switch) -> str:
    words = " ".join(switch.words)
    parts = [
        switch.letter and f"-s {switch.letter}",
        f"-l {switch.name}",
        switch.value and ("-rF" if switch.takes_file else "-x"),
        words and "-a " + quote(f"(__hubtail_list {words})" if switch.is_list else words),
        f"-d {quote(switch.help)}",
    ]
    return " ".join(filter(None, parts))


def block(condition: str, entries: list[str]) -> str:
    return "\n" + "".join(f"complete -c hubtail -n {quote(condition)} {e}\n" for e in entries)


def files(analyses: list[Analysis]) -> Files:
    text = START
    for typed, menu in menus(analyses).items():
        entries = [f"-a {word} -d {quote(meaning)}" for word, meaning in menu.items()]
        entries += map(describe, menu_switches(typed))
        text += block(f"__hubtail_at {typed}".strip(), entries)
    for analysis in analyses:
        entries = ["-F"] if analysis.operand else []
        text += block(
            f"__hubtail_in {analysis.name}", [*entries, *map(describe, switches(analysis))]
        )
    yield "scripts/completion/hubtail.fish", text
