"""Each way to install gives a command, a library and a CMake package that work elsewhere."""

import json
import os
import subprocess
import sys

import pytest

from support.cli import rows_in
from support.docs import blocks
from support.native import ROOT

pytestmark = pytest.mark.skipif(
    "MSETBENCH_PACKAGES" not in os.environ, reason="needs ./scripts/test packages"
)

OUTSIDE = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "MSETBENCH_NATIVE_DIR")}


def run(*command, env=OUTSIDE, **options):
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False, **options)
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    return done.stdout


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("packages")


def pip(work, *arguments):
    """With g++, which no other stage uses here, and a cache, so that it compiles only once."""
    settings = {"CC": "gcc", "CXX": "g++", "TMPDIR": str(work), "CCACHE_BASEDIR": str(work)}
    settings |= {"CCACHE_DIR": OUTSIDE.get("CCACHE_DIR", str(work / "ccache"))}
    settings |= {"CCACHE_NOHASHDIR": "1"}
    settings |= {f"CMAKE_{language}_COMPILER_LAUNCHER": "ccache" for language in ("C", "CXX")}
    defines = ["MSB_WERROR=ON", "MSB_REQUIRE_CRATES=ON", f"MSB_CARGO_TARGET_DIR={ROOT}/build/cargo"]
    options = [
        "--no-deps",
        "--no-cache-dir",
        "--config-settings=build.tool-args=-k0",
        *(f"--config-settings=cmake.define.{each}" for each in defines),
    ]
    run(sys.executable, "-m", "pip", *arguments, *options, env=OUTSIDE | settings)


@pytest.fixture(scope="module")
def source_package(work):
    run(sys.executable, "-m", "build", "--sdist", "--outdir", work / "dist", ROOT)
    return next((work / "dist").glob("*.tar.gz"))


@pytest.mark.parametrize("route", ["wheel", "source", "git"])
def test_an_installed_copy_works_outside_the_checkout(work, source_package, tmp_path, route):
    origin = source_package
    if route == "wheel":
        pip(work, "wheel", "--wheel-dir", work / "dist", source_package)
        origin = next((work / "dist").glob("*.whl"))
    elif route == "git":
        if not (ROOT / ".git").exists():
            pytest.skip("this is no git checkout")
        origin = f"git+{ROOT.as_uri()}"
    site = tmp_path / "site"
    pip(work, "install", "--target", site, origin)
    there = {"env": OUTSIDE | {"PYTHONPATH": str(site)}, "cwd": tmp_path}
    command = site / "bin" / "msetbench"

    advice = json.loads(run(command, "recommend", "--json", **there))
    assert advice["source"]["kind"] == "reference"
    assert advice["source"]["path"].startswith(str(site))
    run(command, "run", "--rounds", "1", "--budget", "0.02", "--make-up", "0", **there)
    (folder,) = (tmp_path / "runs").iterdir()
    assert sum(bool(row["ns"]) for row in rows_in(folder)) > 40
    assert "<img" in (folder / "report.html").read_text()
    if route != "wheel":
        return

    assert "0 failed" in run(command, "verify", **there)
    printed = blocks("library.md", "text")[0]
    (tmp_path / "session.txt").write_text("\n".join(blocks("library.md", "pycon")))
    run(sys.executable, "-m", "doctest", "session.txt", **there)
    (tmp_path / "CMakeLists.txt").write_text(blocks("installing.md", "cmake")[0])
    (tmp_path / "example.c").write_text(blocks("library.md", "c")[0])
    (tmp_path / "sum64.c").write_text(blocks("plugins.md", "c")[0])
    package = run(command, "--cmake-dir", **there).strip()
    run("cmake", "-B", "made", f"-Dmsetbench_DIR={package}", cwd=tmp_path)
    run("cmake", "--build", "made", cwd=tmp_path)
    assert run(tmp_path / "made" / "example") == printed
    assert "1 passed" in run(
        command, "verify", "--plugin", "made/libsum64.so", "--scheme", "sum64", **there
    )
