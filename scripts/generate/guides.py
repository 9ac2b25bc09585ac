"""The tables in docs/*.md. Each lies between a marker and `<!-- end -->`:

    <!-- options of fit, degrees: as column -->    the options with these names
    <!-- options of every command: header -->      the same, for each command that has the option
    <!-- options of fit -->                        those that no other table has
    <!-- options of every command -->              the common ones
    <!-- commands -->                              each command, with a link to its guide

An option links to wherever its page defines, with a line such as `[--ties]: #ties`.
"""

import re
import sys

from .rows import ROOT, Analysis, Files, Option, common_options, render
from .shell import spellings

EVERY = "every command"
MARKER = r"<!-- options of ([a-z, ]+)(?:: ([a-z -]+))? -->"
END = "<!-- end -->"


def code(text: str) -> str:
    return f"`{text}`"


def table(head: list[str], rows: list[list[str]]) -> str:
    """It leaves out a column that is empty."""
    kept = [i for i in range(len(head)) if any(row[i] for row in rows)]
    lines = [
        "| " + " | ".join(r[i].replace("|", "\\|") for i in kept) + " |" for r in [head, *rows]
    ]
    return "\n".join([lines[0], "|---" * len(kept) + "|", *lines[1:]])


def option_rows(option: Option, page: str) -> list[list[str]]:
    own, *opposite = spellings(option)
    name = ", ".join(code(f"{name} {own.value}".strip()) for name in own.names)
    if f"\n[--{option.name}]: " in page:
        name = f"[{name}][--{option.name}]"
    default = code(option.initial) if option.initial and own.value else option.default
    text = render(option.text, lambda name: code(f"--{name}"), code).removesuffix(".")
    return [[name, default, text], *([code(f"--{s.name}"), "", s.help] for s in opposite)]


def files(analyses: list[Analysis]) -> Files:
    pages = {path.name: path.read_text("utf-8") for path in sorted(ROOT.glob("docs/*.md"))}
    markers = [(name, *found) for name, page in pages.items() for found in re.findall(MARKER, page)]
    guides = {scope: name for name, scope, names in markers if not names}
    for scope in {EVERY, *(analysis.name for analysis in analyses)} - set(guides):
        sys.exit(f"A page of docs/ needs these lines:\n<!-- options of {scope} -->\n{END}")
    common = common_options(analyses)

    def covers(scope: str, analysis: Analysis) -> bool:
        return scope == EVERY or analysis.name in scope.split(", ")

    def chosen(scope: str, names: str) -> list[Option]:
        analysis = next(analysis for analysis in analyses if covers(scope, analysis))
        if names:
            by_name = {option.name: option for option in analysis.options}
            return [by_name[name] for name in names.split()]
        if scope == EVERY:
            return common
        elsewhere = [o for _, s, n in markers if n and covers(s, analysis) for o in chosen(s, n)]
        return [option for option in analysis.options if option not in common + elsewhere]

    def fill(match: re.Match[str]) -> str:
        marker, scope, names = match.groups()
        if scope:
            rows = [row for o in chosen(scope, names) for row in option_rows(o, match.string)]
            body = table(["Option", "Default", "Meaning"], rows)
        else:
            links = [f"[`{f'{a.name} {a.operand}'.strip()}`]({guides[a.name]})" for a in analyses]
            rows = [[link, a.summary] for link, a in zip(links, analyses, strict=True)]
            body = table(["Command", "What it answers"], rows)
        return f"{marker}\n\n{body}\n\n{END}"

    for name, page in pages.items():
        yield (
            f"docs/{name}",
            re.sub(rf"({MARKER}|<!-- commands -->)\n(?:\|.*\n|\n)*{END}", fill, page),
        )
