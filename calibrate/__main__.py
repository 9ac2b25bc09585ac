"""Measures error rates, power, bias and coverage on simulated data; exits with 1 on a fault."""

import argparse
import sys
from collections.abc import Sequence

from calibrate.harness import Cell, Study, run
from calibrate.studies import by_area

SIZES = ["Small", "Medium", "Large"]


def line(texts: Sequence[str]) -> str:
    return "| " + " | ".join(texts) + " |"


def shown(cell: Cell) -> str:
    return cell.text if cell.sound else f"**{cell.text}**"


def table(study: Study, columns: list[list[Cell]]) -> tuple[list[str], list[str]]:
    """The header and the rows. A study in versions takes one row, with its measures in a cell."""
    if not study.unit:
        names = [" / ".join(measure.label for measure in study.measures), *map(str, study.sizes)]
        cells = [" / ".join(map(shown, column)).replace("%", "") for column in columns]
        return [line(names), line(["---"] + ["--:"] * len(cells))], [line([study.truth, *cells])]
    sizes = ", ".join(f"{size:,}" for size in study.sizes)
    heading, rows = [f"`{study.command}`", f"{study.truth}; {sizes} {study.unit}"], []
    for measure, *found in zip(study.measures, *columns, strict=True):
        rows.append(line([*heading, measure.label, *map(shown, found)]))
        heading = ["", ""]
    names = ["Command", "Truth and sizes", "Measure", *SIZES]
    return [line(names), line(["---"] * 3 + ["--:"] * 3)], rows


def main() -> int:
    areas = by_area()
    parser = argparse.ArgumentParser(prog="python -m calibrate", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"of {', '.join(areas)}")
    parser.add_argument("--truth", default="", help="only the studies whose truth has this text")
    parser.add_argument("--sets", type=int, help="data sets a cell; default: the study's own")
    parser.add_argument("--processes", type=int, help="default: one a core")
    arguments = parser.parse_args()
    if unknown := set(arguments.areas) - set(areas):
        parser.error(f"no area '{unknown.pop()}'; the areas are {', '.join(areas)}")

    faults, last_header = 0, None
    for area in arguments.areas or areas:
        for study in areas[area]:
            if arguments.truth not in study.truth:
                continue
            sets = arguments.sets or study.sets
            columns = [run(study, n, sets, arguments.processes) for n in study.sizes]
            header, rows = table(study, columns)
            print(*([] if header == last_header else ["", *header]), *rows, sep="\n", flush=True)
            last_header = header
            faults += sum(not cell.sound for column in columns for cell in column)
    if faults:
        print(f"{faults} cells, in bold, are out of bounds", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
