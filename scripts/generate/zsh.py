"""Completion for zsh."""

import re
from shlex import quote

from .rows import NOTICE, Analysis, Files
from .shell import Switch, menu_switches, menus, switches


def escape(text: str) -> str:
    return re.sub(r"[][:\\]", r"\\\g<0>", text)


def action(switch: Switch) -> str:
    words = " ".join(switch.words)
    if switch.takes_file:
        return f"{{compadd {words}; _files}}" if words else "_files"
    if switch.is_list:
        return f"_sequence compadd - {words}"
    return f"({words})" if words else " "


def specs(options: list[Switch]) -> list[str]:
    return [
        name
        + (switch.value and "=" * name.startswith("--"))
        + f"[{escape(switch.help)}]"
        + (switch.value and f":{escape(switch.value)}:{action(switch)}")
        for switch in options
        for name in switch.names
    ]


def case(typed: str, pattern: str, arguments: list[str]) -> str:
    depth = len(typed.split())
    skip = f"    shift {depth} words && ((CURRENT -= {depth}))\n" if depth else ""
    call = " \\\n        ".join(["_arguments -S", *map(quote, arguments)])
    return f"'{typed} '{pattern})\n{skip}    {call}\n    ;;\n"


def files(analyses: list[Analysis]) -> Files:
    text = f'#compdef hubtail\n# {NOTICE}\n\ncase "${{words[2,CURRENT-1]}} " in\n'
    for typed, menu in menus(analyses).items():
        choices = " ".join(f'{word}\\:"{meaning}"' for word, meaning in menu.items())
        text += case(typed, "", [f":command:(({choices}))", *specs(menu_switches(typed))])
    for analysis in analyses:
        many = "*" * analysis.operand.endswith("...")
        operands = [f"{many}:{analysis.operand}:_files"] if analysis.operand else []
        text += case(analysis.name, "*", operands + specs(switches(analysis)))
    yield "scripts/completion/_hubtail", text + "esac\n"
