"""The manual is held to the product."""

import io
import re
import tomllib
from pathlib import Path

import pytest
from rich.console import Console

from bot.play.lines import commands_of
from bot.play.stock import stocked_simulator
from bot.play.terminal import Terminal
from scripts.reference import PAGES

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
#: Pages for hosts and developers, whose examples are not played.
UNPLAYED = {"README", "CHANGELOG", "architecture", "performance", "hosting", "postgresql"}
EXAMPLES = {
    f"{page.stem}-{number}": script
    for page in MANUAL
    for number, script in enumerate(re.findall(r"```play\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
}


@pytest.mark.parametrize("name", PAGES)
def test_a_generated_page_is_current(name):
    assert (ROOT / "docs" / name).read_text("utf-8") == PAGES[name](), "Run: python -m scripts.reference"


@pytest.mark.parametrize("name", EXAMPLES)
async def test_an_example_runs_as_shown(name, tmp_path):
    async with stocked_simulator(1) as sim:
        terminal, reply = Terminal(sim, tmp_path, Console()), ""
        for line in EXAMPLES[name].splitlines():
            if line.startswith("# → "):
                assert re.search(re.escape(line.removeprefix("# → ")) + r"(?!\w)", reply), reply
                continue
            terminal.console = Console(file=io.StringIO(), width=500)
            assert await terminal.run(line), line
            reply = terminal.console.file.getvalue()
            assert not re.search("🚫|^│ ❓|went wrong", reply, re.MULTILINE), reply


def test_every_page_for_players_has_one_example():
    assert set(EXAMPLES) == {f"{page.stem}-0" for page in MANUAL if page.stem not in UNPLAYED}


async def test_the_commands_and_options_that_the_manual_names_exist(sim):
    commands = commands_of(sim.bot.tree)
    for page in MANUAL:
        for line in re.findall(r"`/([a-z]+(?: [^`]*)?)`", page.read_text("utf-8")):
            meant = [name for name in commands if f"{line} ".startswith(f"{name} ")]
            family = [name for name in commands if name.startswith(f"{line} ")]
            assert meant or family, f"{page.name}: /{line}"
            options = {option.name for name in meant for option in commands[name].parameters}
            assert set(re.findall(r"(\w+):", line.lower())) <= options, f"{page.name}: /{line}"


def test_the_architecture_names_every_package_and_only_files_that_exist():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    sources = [path for folder in ("bot", "cogs", "tests") for path in (ROOT / folder).rglob("*")]
    for name in set(re.findall(r"[\w/]+\.py\b", page)) - {"discord.py"}:
        assert any(path.match(name) for path in sources), name
    layout = set(re.findall(r"(\w+)/", page.split("```")[1]))
    packages = {
        path.parent.name for folder in ("bot", "cogs") for path in (ROOT / folder).rglob("__init__.py")
    }
    assert packages - layout == set()


def test_the_changelog_opens_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[0] == version


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text("utf-8")):
        path, _, heading = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], (
                link
            )
