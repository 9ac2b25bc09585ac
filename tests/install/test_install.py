"""Installs the build, moves the prefix, and uses it as a C programmer would."""

import json
import os
import re
import shlex
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT, SANITIZED
from installed import check_command, check_deb, run

pytestmark = pytest.mark.xdist_group("install")
CC = shlex.split(os.environ.get("CC", "cc"))
CXX = shlex.split(os.environ.get("CXX", "c++"))
EXAMPLE = ROOT / "examples" / "verdict.c"
INCLUDE = ROOT / "include" / "hubtail"
HEADERS = sorted(str(path.relative_to(INCLUDE)) for path in INCLUDE.rglob("*.h"))
HEADERS_WITH_FILES = {
    "api/call.h",
    "api/call_data.h",
    "attach_report.h",
    "demo.h",
    "figures.h",
    "frame.h",
    "cascade_fit_report.h",
    "degree_law_report.h",
    "grow_files.h",
    "grow_report.h",
    "hubtail.h",
    "output.h",
    "read.h",
    "read_attach.h",
    "read_cascades.h",
    "read_network.h",
    "report.h",
    "simulate_report.h",
    "survey_files.h",
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if SANITIZED:
        pytest.skip("a sanitizer build is not for installing")
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved prefix")


@pytest.fixture(scope="module")
def libdir(prefix):
    return next(prefix.rglob("libhubtail.a")).parent


def pkg_config(libdir, *arguments):
    path = os.pathsep.join([str(libdir / "pkgconfig"), os.environ.get("PKG_CONFIG_PATH", "")])
    return shlex.split(run("pkg-config", *arguments, PKG_CONFIG_PATH=path))


def declared_functions(prefix, headers):
    source = "".join(f"#include <hubtail/{header}>\n" for header in headers)
    code = run(*CC, "-E", "-P", "-I", prefix / "include", "-", stdin=source)
    return set(re.findall(r"\b(hubtail_\w+)\(", re.sub(r"typedef[^;]*;", "", code)))


def check_example(program, shared, **env):
    assert ("libhubtail.so" in run("readelf", "--dynamic", program)) == shared
    answer = dict(line.split(": ") for line in run(program, **env).splitlines())
    assert float(answer["classic exponent"]) == pytest.approx(2.5, abs=0.1)
    low, high = map(float, answer["interval"].split(" to "))
    assert 2 < low < 2.5 < high < 3
    assert answer["verdict"] == "plausible"


def test_command_and_manual_page(prefix, libdir, tmp_path):
    check_command(prefix / "bin" / "hubtail", tmp_path)
    (version,) = pkg_config(libdir, "--modversion", "hubtail")
    assert version in run(prefix / "bin" / "hubtail", "--version")
    assert (prefix / "share" / "man" / "man1" / "hubtail.1").is_file()
    assert (prefix / "share" / "zsh" / "site-functions" / "_hubtail").is_file()


def test_the_command_starts_without_the_large_libraries(prefix, tmp_path):
    alone = shutil.copy(prefix / "bin" / "hubtail", tmp_path)
    assert not re.search("cairo|harfbuzz|archive", run("readelf", "--dynamic", alone))
    assert run(alone, "degrees", "-", stdin="1\n") == "degree,count\n1,1\n"
    run(alone, "degrees", "-", "--plot=a.svg", "--report=a.html", stdin="1\n", cwd=tmp_path)
    plot = [alone, "degrees", "-", "--plot", tmp_path / "a.pdf"]
    process = subprocess.run(plot, input="1\n", capture_output=True, text=True)
    assert process.returncode == 1
    assert "hubtail-cairo.so: cannot open" in process.stderr


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="no dpkg-shlibdeps")
@pytest.mark.usefixtures("prefix")
def test_deb(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", cwd=tmp_path)
    (package,) = tmp_path.glob("hubtail_*.deb")
    check_deb(package, tmp_path / "root")


def test_missing_packages_are_named(tmp_path):
    process = subprocess.run(
        ["cmake", "-S", ROOT, "-B", tmp_path],
        capture_output=True,
        text=True,
        env=os.environ | {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""},
    )
    assert process.returncode != 0
    assert re.search(r"apt-get install libgsl-dev .* libfribidi-dev\n", process.stderr)


def test_find_package(prefix, tmp_path):
    run("cmake", "-S", EXAMPLE.parent, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert f"hubtail_DIR:PATH={prefix}" in (tmp_path / "CMakeCache.txt").read_text()
    run("cmake", "--build", tmp_path)
    check_example(tmp_path / "verdict", shared=True)
    check_example(tmp_path / "verdict_static", shared=False)


def test_pkg_config_shared(libdir, tmp_path):
    run(*CC, EXAMPLE, "-o", tmp_path / "a", *pkg_config(libdir, "--cflags", "--libs", "hubtail"))
    check_example(tmp_path / "a", shared=True, LD_LIBRARY_PATH=str(libdir))


def test_a_program_written_for_0_1_0(prefix, libdir, tmp_path):
    released = ROOT / "tests" / "released"
    flags = ["-Wall", "-Werror", *pkg_config(libdir, "--cflags", "--libs", "hubtail")]
    run(*CC, released / "verdict.c", "-o", tmp_path / "a", *flags)
    lines = run(tmp_path / "a", LD_LIBRARY_PATH=str(libdir)).splitlines()
    answer = dict(line.split(": ") for line in lines)
    assert float(answer["exponent"]) == pytest.approx(2.5, abs=0.1)
    assert answer["verdict"] == "plausible"
    names = set((released / "names.txt").read_text().split())
    assert names - declared_functions(prefix, HEADERS) - set(HEADERS) == set()


def test_the_call_in_the_c_guide(libdir, hubtail, tmp_path):
    (source,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs" / "c.md").read_text(), re.S)
    flags = ["-Wall", "-Werror", *pkg_config(libdir, "--cflags", "--libs", "hubtail")]
    run(*CC, hubtail.write("fit.c", source), "-o", "fit", *flags, cwd=tmp_path)
    hubtail.run("grow", "--nodes=300", "--seed=1", "-o", "edges.csv")
    command = hubtail.json("fit", "edges.csv", "--directed", "--degree=in", "--plot=command.svg")
    text = run("./fit", "edges.csv", cwd=tmp_path, LD_LIBRARY_PATH=str(libdir))
    assert json.loads(text) == command
    assert (tmp_path / "fit.svg").read_bytes() == (tmp_path / "command.svg").read_bytes()


def link_static(prefix, headers, flags, program):
    """Links the example, and with it every function that the headers declare."""
    wanted = [f"-Wl,--undefined={name}" for name in declared_functions(prefix, headers)]
    flags = ["-l:libhubtail.a" if flag == "-lhubtail" else flag for flag in flags]
    run(*CC, EXAMPLE, "-o", program, *wanted, *flags)
    check_example(program, shared=False)


def test_pkg_config_static(prefix, libdir, tmp_path):
    flags = pkg_config(libdir, "--static", "--cflags", "--libs", "hubtail")
    link_static(prefix, HEADERS, flags, tmp_path / "a")


def test_statistics_link_without_the_file_libraries(prefix, libdir, tmp_path):
    flags = pkg_config(libdir, "--cflags", "--libs", "hubtail", "gsl")
    headers = set(HEADERS) - HEADERS_WITH_FILES
    link_static(prefix, headers, [*flags, "-lm", "-pthread"], tmp_path / "a")


def test_shared_library_exports_the_public_functions_and_no_more(prefix, libdir):
    symbols = run("nm", "--dynamic", "--defined-only", libdir / "libhubtail.so")
    exported = {line.split()[-1] for line in symbols.splitlines()}
    assert "hubtail_fit" in exported
    assert exported == declared_functions(prefix, HEADERS)


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize(
    "compiler", [[*CC, "-xc", "-std=c17"], [*CXX, "-xc++", "-std=c++11"]], ids=["c", "c++"]
)
def test_header_compiles_alone(prefix, compiler, header):
    strict = ["-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    source = f"#include <hubtail/{header}>\n" * 2
    run(*compiler, *strict, "-I", prefix / "include", "-", stdin=source)
