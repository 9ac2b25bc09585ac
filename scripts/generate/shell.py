"""What the shells complete, whatever their syntax."""

from collections.abc import Iterator
from dataclasses import dataclass

from .rows import Analysis


@dataclass(frozen=True)
class Switch:
    """One spelling on the command line: an option, or its opposite."""

    name: str
    help: str
    letter: str = ""
    value: str = ""  # what stands for its text; "" if it takes none
    words: tuple[str, ...] = ()
    is_list: bool = False  # of words, with commas between
    takes_file: bool = False


BUILT_IN = [Switch("help", "Show the help", "h"), Switch("version", "Show the version")]


def switches(analysis: Analysis) -> Iterator[Switch]:
    for option in analysis.options:
        words = analysis.figures if option.name == "figures" else option.words
        # In a value such as LIST|none, small letters stand for themselves.
        words += tuple(word for word in option.value.split("|") if word.islower())
        yield Switch(
            option.name,
            option.help,
            option.letter,
            option.value or "|".join(words),
            words,
            is_list=option.value.startswith("LIST"),
            takes_file=option.type in ("input", "output"),
        )
        if option.opposite:
            yield Switch(option.opposite, option.opposite_help)
    yield from BUILT_IN


def menus(analyses: list[Analysis]) -> dict[str, dict[str, str]]:
    """For the words typed so far, such as "" or "cascade", the next words and what they mean."""
    result: dict[str, dict[str, str]] = {"": {}}
    for analysis in analyses:
        group, _, word = analysis.name.rpartition(" ")
        result.setdefault(group, {})[word] = analysis.summary
        if group:
            result[""][group] = ", ".join(result[group])
    return result
