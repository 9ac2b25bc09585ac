"""The manual page. Its fixed parts are in manual.1.in."""

import re
from collections import defaultdict
from pathlib import Path
from string import Template

from .rows import NOTICE, Analysis, Files, Option, common_options, listed, render
from .shell import BUILT_IN, Switch, spellings


def escape(text: str) -> str:
    return text.replace("\\", "\\e").replace("-", "\\-")


def bold(text: str) -> str:
    return f"\\fB{escape(text)}\\fR"


def paragraph(text: str) -> str:
    """One sentence a line, none of which can pass for a request."""
    text = render(text, lambda name: bold(f"--{name}"), bold)
    return re.sub(r"(?m)^['.]", r"\\&\g<0>", re.sub(r"(?<=[.?]) ", "\n", text))


def entry(switch: Switch, text: str) -> str:
    value = re.sub(r"[A-Z]+", r"\\fI\g<0>\\fR", switch.value)
    head = f"{', '.join(map(bold, switch.names))} {value}".strip()
    return f".TP\n{head}\n{paragraph(text)}"


def entries(option: Option) -> list[str]:
    own, *opposite = spellings(option)
    default = f" (default: {option.default})" if option.default else ""
    text = option.help + default + option.text.removeprefix(option.help)
    return [entry(own, text), *(entry(switch, f"{switch.help}.") for switch in opposite)]


def synopsis(analysis: Analysis) -> str:
    operand = analysis.operand and f"\\fI{analysis.operand}\\fR "
    return f"{bold(f'hubtail {analysis.name}')} {operand}[\\fIOPTION\\fR...]"


def files(analyses: list[Analysis]) -> Files:
    common = common_options(analyses)
    takers = defaultdict(list)
    for analysis in analyses:
        for option in analysis.options:
            takers[option].append(analysis.name)

    commands = []
    for analysis in analyses:
        options = [option for option in analysis.options if option not in common]
        borrowed = [f"{{{option.name}}}" for option in options if len(takers[option]) > 1]
        stop = "" if analysis.summary.endswith("?") else "."
        about = [
            f"{analysis.summary}{stop} {analysis.more}".strip(),
            f"Its figures are {listed([f'`{name}`' for name in analysis.figures], 'and')}.",
            *[f"It takes the shared options {listed(borrowed, 'and')}."] * bool(borrowed),
        ]
        commands += [f".SS {analysis.name}", "\n.PP\n".join(map(paragraph, about))]
        commands += [e for option in options if len(takers[option]) == 1 for e in entries(option)]

    sections = defaultdict(list)
    sections["Every command"] = [e for option in common for e in entries(option)]
    sections["Every command"] += [entry(switch, f"{switch.help}.") for switch in BUILT_IN]
    for option, names in takers.items():
        if len(names) > 1 and option not in common:
            sections[f"For {listed(names, 'and')}"] += entries(option)

    page = Template(Path(__file__).with_name("manual.1.in").read_text()).substitute(
        synopsis="\n.br\n".join(map(synopsis, analyses)),
        commands="\n".join(commands),
        shared="\n".join("\n".join([f".SS {name}", *body]) for name, body in sections.items()),
    )
    yield "docs/hubtail.1", f'.\\" {NOTICE}\n{page}'
