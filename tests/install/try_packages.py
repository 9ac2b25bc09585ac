"""Installs each kind of package outside the checkout, and fits with it: `make test-install`.

It compiles the library three times and downloads NumPy, so its name keeps it out of `make test`.
"""

import json
import lzma
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT
from installed import EXPONENT, SAMPLE, check_command, check_deb, run

DIST = ROOT / "build" / "dist"
FIT = """
import hubtail, importlib.metadata, json, sys
assert hubtail.__file__.startswith(sys.prefix)
assert hubtail.__version__ == importlib.metadata.version("hubtail")
result = hubtail.fit(json.load(sys.stdin), xmin=1)
result.report("report.html")
print(result.power_law.exponent)
print(open("/proc/self/maps").read())
"""
USE_EXTRAS = """
import hubtail, hubtail.dask
result = hubtail.dask.degrees(hubtail.dask.grow(nodes=10**4, seed=1))
assert result.histogram == hubtail.degrees(hubtail.grow(nodes=10**4, seed=1)).histogram
result.plot().figure.savefig("ccdf.png")
"""
FRESH = "--no-cache-dir"  # pip would reuse a wheel that it built with other settings
OPTIONAL = ["CAIRO", "LIBARCHIVE"]
# The C and C++ runtimes and zlib, which the wheel takes from the system.
SYSTEM = re.compile(r"ld-linux|lib(c|m|mvec|dl|rt|pthread|resolv|gcc_s|stdc\+\+|z)\.so")


def built(pattern):
    (path,) = DIST.glob(pattern)
    return path


def libraries(text):
    return {Path(path).resolve() for path in re.findall(r"/\S+\.so[.\d]*(?=\s)", text)}


def install_and_fit(source, folder):
    """Returns the package's folder, and the libraries that Python had loaded after the fit."""
    run(sys.executable, "-m", "venv", folder / "venv")
    programs = folder / "venv" / "bin"
    run(programs / "pip", "install", FRESH, source, cwd=folder)
    listed = json.loads(run(programs / "pip", "list", "--format=json"))
    names = {package["name"] for package in listed} - {"pip", "setuptools", "pycparser"}
    assert names == {"hubtail", "cffi", "numpy"}

    check_command(programs / "hubtail", folder)
    output = run(programs / "python", "-I", "-c", FIT, stdin=json.dumps(SAMPLE), cwd=folder)
    assert float(output.split()[0]) == pytest.approx(EXPONENT, rel=1e-9)
    assert "image/svg+xml" in (folder / "report.html").read_text()
    (package,) = folder.glob("venv/lib/*/site-packages/hubtail")
    assert (package / "py.typed").is_file()
    return package, libraries(output)


def test_git_url(tmp_path):
    install_and_fit(f"git+{ROOT.as_uri()}", tmp_path)


def test_sdist(tmp_path):
    install_and_fit(built("*.tar.gz"), tmp_path)


def test_repaired_wheel(tmp_path):
    wheel = built("*-abi3-manylinux*.whl")
    assert sum("libhubtail-python" in name for name in zipfile.ZipFile(wheel).namelist()) == 1
    package, loaded = install_and_fit(wheel, tmp_path)
    copies = {*package.with_suffix(".libs").iterdir(), *(package / "system").iterdir()}
    parts = [package / "hubtail", *package.glob("*.so")]
    linked = libraries("".join(run("ldd", part) for part in parts))
    assert copies <= linked
    others = [path.name for path in linked - copies if not SYSTEM.match(path.name)]
    assert others == ["libhubtail-python.so"]
    # A report needs no cairo, and no copy may pass for the system's own in a Python process.
    names = " ".join(path.name for path in loaded & copies)
    assert "libhubtail-glib" in names and not re.search("libcairo|libglib|libexpat", names)


def test_without_cairo_and_libarchive(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    without = [f"--config-settings=cmake.define.HUBTAIL_{name}=OFF" for name in OPTIONAL]
    run(programs / "pip", "install", FRESH, *without, built("*.tar.gz"), cwd=tmp_path)
    (package,) = tmp_path.glob("venv/lib/*/site-packages/hubtail")
    linked = "".join(run("ldd", part) for part in package.glob("*.so"))
    assert not re.search("libcairo|libfontconfig|libarchive", linked)

    degrees = [programs / "hubtail", "degrees"]
    run(*degrees, "-", "--plot=a.svg", "--report=a.html", stdin="1\n2\n", cwd=tmp_path)
    (tmp_path / "a.xz").write_bytes(lzma.compress(b"1\n2\n"))
    for arguments, name in (["a.xz"], "libarchive"), (["missing.csv", "--plot=a.pdf"], "cairo"):
        failed = subprocess.run(
            [*degrees, *arguments], capture_output=True, text=True, cwd=tmp_path
        )
        assert failed.returncode == 1 and f"built without {name}" in failed.stderr


def test_extras(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    run(programs / "pip", "install", f"{built('*.whl')}[dask,plot]")
    run(programs / "python", "-I", "-c", USE_EXTRAS, cwd=tmp_path)
    assert (tmp_path / "ccdf.png").read_bytes().startswith(b"\x89PNG")


def test_deb(tmp_path):
    check_deb(built("*.deb"), tmp_path)
