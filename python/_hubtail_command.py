"""Starts the wheel's `hubtail` program. Outside the package, so as not to import NumPy."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "hubtail", "hubtail")
    os.execv(program, [program, *sys.argv[1:]])
