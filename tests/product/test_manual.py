"""The manual's commands, run as a newcomer runs them: from an installed package, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
HELD_BACK = 3

pytestmark = [
    pytest.mark.skipif(os.name == "nt", reason="the manual's commands are written for a POSIX shell"),
    pytest.mark.xdist_group("installed"),
]


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def installed(folder, requirement):
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--python", folder / "venv", requirement)
    return folder / "venv/bin"


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return installed(folder, next(folder.glob("*.whl")))


def run_page(page, programs, folder):
    """Run a page's blocks in order. What a console block shows under a command must be in its output."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    environment = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "200"}
    environment.pop("PYTHONPATH", None)

    def run(*command):
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")

    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            done = run(programs / "python", "-c", block)
            assert done.returncode == 0, f"{block}\n{done.stderr}"
            continue
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            done = run("bash", "-o", "pipefail", "-c", command)
            held = "extract" in command and "misprinted" in command
            assert done.returncode == (HELD_BACK if held else 0), f"{command}\n{done.stderr}"
            for line in shown:
                assert line == "..." or line in done.stdout + done.stderr, command


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_page_works_from_a_built_wheel(page, from_wheel, tmp_path):
    run_page(page, from_wheel, tmp_path)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_readme_works_from_a_git_url(tmp_path):
    run_page(ROOT / "README.md", installed(tmp_path, f"rowsmith @ git+{ROOT.as_uri()}"), tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
