"""Writes the C source of hubtail._native from the public headers, so no declaration is repeated.

Usage: generate_bindings.py COMPILER INCLUDE_FOLDER OUTPUT
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import cffi

EXTRA = """
void free(void *);
extern "Python" bool on_progress(void *, const char *, uint64_t, uint64_t);
extern "Python" const char *on_label(void *, uint64_t);
extern "Python" bool on_spread(void *, const void *, const void *, void **);
"""


def declarations(compiler: str, include: Path) -> str:
    """The headers after the preprocessor. cffi knows the standard types itself."""
    with tempfile.TemporaryDirectory() as empty:
        for name in ("stdbool.h", "stddef.h", "stdint.h"):
            Path(empty, name).touch()
        command = [compiler, "-E", "-P", "-nostdinc", f"-I{empty}", f"-I{include}"]
        text = subprocess.check_output([*command, include / "hubtail" / "hubtail.h"], text=True)
    return "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("#"))


def main() -> None:
    compiler, include, output = sys.argv[1:]
    builder = cffi.FFI()
    builder.cdef(declarations(compiler, Path(include)) + EXTRA)
    builder.set_source("hubtail._native", "#include <stdlib.h>\n#include <hubtail/hubtail.h>")
    builder.emit_c_code(output)


if __name__ == "__main__":
    main()
