"""Installing, with the real uv and the package registry."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import soundfile
from packaging.requirements import Requirement

from tests.support import needs

ROOT = Path(__file__).parent.parent
MARKERS = ("sys_platform", "platform_system", "os_name", "platform_machine", "platform_release")
SYSTEMS = {
    "macOS 12 on Intel": ("x86_64-apple-darwin", "12.0", ("darwin", "Darwin", "posix", "x86_64", "21.6.0")),
    "macOS 13 on Arm": ("aarch64-apple-darwin", "13.0", ("darwin", "Darwin", "posix", "arm64", "22.6.0")),
    "macOS 15 on Arm": ("aarch64-apple-darwin", "15.0", ("darwin", "Darwin", "posix", "arm64", "24.6.0")),
    "Windows": ("x86_64-pc-windows-msvc", "", ("win32", "Windows", "nt", "AMD64", "10")),
    "Ubuntu 22.04": ("x86_64-manylinux_2_35", "", ("linux", "Linux", "posix", "x86_64", "5.15.0-122-generic")),
}


@pytest.fixture(scope="module", autouse=True)
def registry():
    if not os.environ.get("MILES_TEST_INSTALL"):
        pytest.skip("MILES_TEST_INSTALL is not set, and these tests download packages")
    needs("uv", "git")


def run(*command, cwd, text=None, **env):
    done = subprocess.run(command, cwd=cwd, input=text, capture_output=True, encoding="utf-8", env=os.environ | env)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    """What `uv run` picks in a fresh clone. It picks for all systems at once, and does not look for wheels."""
    folder = tmp_path_factory.mktemp("clone")
    shutil.copy(ROOT / "pyproject.toml", folder)
    bare = ("--no-hashes", "--no-header", "--no-annotate", "--no-emit-project")
    return [Requirement(line) for line in run("uv", "export", *bare, cwd=folder).splitlines()]


@pytest.mark.parametrize("python", ["3.11", "3.12"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_all_that_uv_run_picks_has_a_wheel(locked, system, python, tmp_path):
    """uv's `--python-platform` leaves `platform_release` empty, so the markers are read here."""
    target, macos, values = SYSTEMS[system]
    markers = dict(zip(MARKERS, values, strict=True), python_version=python, python_full_version=f"{python}.9")
    pins = [f"{each.name}{each.specifier}" for each in locked if not each.marker or each.marker.evaluate(markers)]
    options = ("--no-deps", "--only-binary", ":all:", "--python-platform", target, "--python-version", python)
    options += ("--python", sys.executable)
    found = run(
        "uv", "pip", "compile", "-", *options, cwd=tmp_path, text="\n".join(pins), MACOSX_DEPLOYMENT_TARGET=macos
    )
    assert all(f"\n{name}==" in found for name in ("pyside6-essentials", "verovio", "python-rtmidi", "pysfizz"))


def installs_and_sounds(source, folder):
    tools = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    run("uv", "tool", "install", "--python", sys.executable, source, cwd=folder, **tools)
    miles = shutil.which("miles", path=folder / "bin")
    run(miles, "solo", "blues", "--bars", "1-4", "--choruses", "1", "--band", "-o", "solo.mid", cwd=folder)
    run(miles, "render", "solo.mid", cwd=folder)
    samples, rate = soundfile.read(folder / "solo.wav")
    assert len(samples) > 4 * rate
    assert samples.std() > 0.01


def test_the_wheel_holds_every_file_and_makes_sound(tmp_path):
    run("uv", "build", "--out-dir", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    files = run("git", "ls-files", "miles_bridge", "leadsheets", cwd=ROOT).splitlines()
    with zipfile.ZipFile(wheel) as archive:
        assert {f"miles_bridge/{name.removeprefix('miles_bridge/')}" for name in files} <= set(archive.namelist())
    installs_and_sounds(wheel, tmp_path)


def test_the_last_commit_installs_from_a_git_url_and_makes_sound(tmp_path):
    installs_and_sounds(f"git+{ROOT.as_uri()}", tmp_path)
