"""Completion for bash."""

from string import Template

from .rows import NOTICE, Analysis, Files
from .shell import Switch, menu_switches, menus, switches

SCRIPT = Template(r"""# Bash completion for hubtail. $notice
_hubtail() {
    local cur prev words cword split
    _init_completion -s || return

    # What an operand and each option's value may be: words, a LIST of them, or a FILE.
    local typed="$${words[*]:1:cword-1} " operand= flags=
    local -A values=()
    case $$typed in
$cases
    esac

    local offers=$$operand start=
    if [[ $$prev == -* && $${values[$$prev]+set} ]]; then
        offers=$${values[$$prev]}
    elif [[ $$cur == -* && $$typed != *' -- '* ]]; then
        offers="$$flags $$(printf '%s=\n' "$${!values[@]}" | grep -e ^--)"
    fi
    [[ $$offers != LIST* || $$cur != *,* ]] || start=$${cur%,*},
    COMPREPLY=($$(compgen -P "$$start" -W "$${offers//[[:upper:]]/}" -- "$${cur#"$$start"}"))
    [[ $${COMPREPLY-} != *= ]] || compopt -o nospace
    [[ $$offers != *FILE ]] || _filedir
}
complete -F _hubtail hubtail
""")


def case(pattern: str, operand: str, options: list[Switch]) -> str:
    flags = " ".join(f"--{switch.name}" for switch in options if not switch.value)
    lines = [f"{pattern})", f"    operand='{operand}' flags='{flags}'"]
    for switch in filter(lambda switch: switch.value, options):
        offers = " ".join(
            ["LIST"] * switch.is_list + [*switch.words] + ["FILE"] * switch.takes_file
        )
        lines.append("    " + " ".join(f"values[{name}]='{offers}'" for name in switch.names))
    return "\n".join(f"    {line}" for line in [*lines, "    ;;"])


def files(analyses: list[Analysis]) -> Files:
    cases = [
        case(f"'{t} '", " ".join(menu), menu_switches(t)) for t, menu in menus(analyses).items()
    ]
    cases += [case(f"'{a.name} '*", a.operand and "FILE", switches(a)) for a in analyses]
    yield (
        "scripts/completion/hubtail.bash",
        SCRIPT.substitute(notice=NOTICE, cases="\n".join(cases)),
    )
