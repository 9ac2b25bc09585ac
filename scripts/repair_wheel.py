"""Runs `auditwheel repair` with these arguments, and has it copy GLib and X11 too.

The manylinux standard expects those of the system, but servers and containers often lack them.
auditwheel has no option for this, so it is given a shorter list of what to leave out.
"""

import json
import sys
import tempfile
from pathlib import Path

from auditwheel import policy
from auditwheel.libc import Libc
from auditwheel.main import main

ALSO_COPIED = ("libglib-", "libgobject-", "libX", "libexpat")

policies = json.loads(policy._POLICY_JSON_MAP[Libc.GLIBC].read_text())
for each in policies:
    each["lib_whitelist"] = [n for n in each["lib_whitelist"] if not n.startswith(ALSO_COPIED)]
with tempfile.TemporaryDirectory() as folder:
    path = policy._POLICY_JSON_MAP[Libc.GLIBC] = Path(folder, "policy.json")
    path.write_text(json.dumps(policies))
    sys.argv.insert(1, "repair")
    sys.exit(main())
