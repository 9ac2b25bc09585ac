"""The options as they are typed on a command line, whatever the shell."""

from dataclasses import dataclass, replace

from .rows import Analysis, Option


@dataclass(frozen=True)
class Switch:
    """An option, or its opposite."""

    name: str
    help: str
    letter: str = ""
    value: str = ""  # what stands for its text; "" if it takes none
    words: tuple[str, ...] = ()
    takes_file: bool = False

    @property
    def names(self) -> list[str]:
        return [f"-{self.letter}"] * bool(self.letter) + [f"--{self.name}"]

    @property
    def is_list(self) -> bool:
        return self.value.startswith("LIST")


BUILT_IN = [Switch("help", "Show the help", "h"), Switch("version", "Show the version")]


def spellings(option: Option) -> list[Switch]:
    # In a value such as LIST|none, small letters stand for themselves.
    words = option.words + tuple(word for word in option.value.split("|") if word.islower())
    value = option.value or "|".join(words)
    takes_file = option.type in ("input", "output")
    own = Switch(option.name, option.help, option.letter, value, words, takes_file)
    return [own, Switch(option.opposite, option.opposite_help)] if option.opposite else [own]


def switches(analysis: Analysis) -> list[Switch]:
    own = [switch for option in analysis.options for switch in spellings(option)]
    return [
        replace(s, words=analysis.figures) if s.name == "figures" else s for s in own
    ] + BUILT_IN


def menus(analyses: list[Analysis]) -> dict[str, dict[str, str]]:
    """For the words typed so far, such as "" or "cascade", the next words and what they mean."""
    result: dict[str, dict[str, str]] = {"": {}}
    for analysis in analyses:
        group, _, word = analysis.name.rpartition(" ")
        result.setdefault(group, {})[word] = analysis.summary
        if group:
            result[""][group] = ", ".join(result[group])
    return result


def menu_switches(typed: str) -> list[Switch]:
    """A group of commands has help, but no version."""
    return BUILT_IN[:1] if typed else BUILT_IN
