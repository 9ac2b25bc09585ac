import argparse
import sys
from pathlib import Path

from . import bash, fish, guides, manual, python, zsh
from .rows import ROOT, of_command, read_analyses

# Each has files(analyses), which yields a path in the repository and the text that it should hold.
WRITERS = [manual, guides, bash, zsh, fish, python]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.generate")
    parser.add_argument("build", type=Path, help="a build folder that has the Python package")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if any is stale")
    arguments = parser.parse_args()

    analyses = read_analyses(arguments.build)
    stale = {
        name: text
        for writer in WRITERS
        for name, text in writer.files(analyses if writer is python else of_command(analyses))
        if not (ROOT / name).exists() or (ROOT / name).read_text("utf-8") != text
    }
    if stale and arguments.check:
        sys.exit(f"Run 'make generate', as these files are stale: {', '.join(stale)}")
    for name, text in stale.items():
        (ROOT / name).write_text(text, "utf-8")
        print(f"Wrote {name}")


main()
