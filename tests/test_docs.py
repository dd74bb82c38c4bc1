"""The pages' links lead somewhere, and the page of commands matches the commands."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from commands import savescum
from markdown_it import MarkdownIt

ROOT = Path(__file__).absolute().parent.parent
README, COMMAND_LINE = ROOT / "README.md", ROOT / "docs/command-line.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
MARKDOWN = MarkdownIt().enable("table")


def links(page):
    spans = [span for block in MARKDOWN.parse(page.read_text()) for span in block.children or ()]
    return [url for span in spans if (url := span.attrs.get("href") or span.attrs.get("src"))]


def anchors(page):
    """As GitHub makes them from headings. A repeated one gets a number, and is not linked to."""
    blocks = MARKDOWN.parse(page.read_text())
    titles = [blocks[n + 1] for n, block in enumerate(blocks) if block.type == "heading_open"]
    texts = ["".join(span.content for span in title.children) for title in titles]
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts}


def broken_links(page):
    def resolves(url):
        target = page.parent / unquote(url.path) if url.path else page
        return target.exists() and (not url.fragment or url.fragment in anchors(target))

    return [
        link for link in links(page) if not (url := urlsplit(link)).scheme and not resolves(url)
    ]


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    (tmp_path / "other.md").write_text("## The `trail`, format 1\n\n```sh\n# comment\n```\n")
    (page := tmp_path / "page.md").write_text(
        "# Top\n\n[a](#top) [b](other.md#the-trail-format-1) [c](https://example.org/none)\n"
        "[d](#bottom) ![e](none.png) `[f](code.md)`\n\n| [g](other.md#comment) |\n| --- |\n"
    )
    assert broken_links(page) == ["#bottom", "none.png", "other.md#comment"]


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES} - set(links(README)) == set()


def test_the_page_of_commands_is_up_to_date():
    script = "scripts/generate_command_line.py"
    written = subprocess.check_output([sys.executable, ROOT / script], text=True)
    assert COMMAND_LINE.read_text() == written, f"run {script} > docs/command-line.md"


def helps(capsys, *words):
    """Each command at or below these words with its --help, found as a user would find them."""
    status, text, _ = savescum(capsys, *words, "--help")
    assert status == 0
    yield " ".join(words), text
    below_options = text.partition("\nOptions:\n")[2].partition("\nKeys:")[0]
    listed = re.findall(r"^  ([a-z][a-z-]*)  ", below_options, re.MULTILINE)
    shown = re.findall(rf"^  savescum {' '.join(words)} ([a-z]+) ", text, re.MULTILINE)
    for name in listed + shown:
        yield from helps(capsys, *words, name)


def test_the_page_of_commands_has_all_that_help_shows(capsys):
    def options(rows):
        return set(re.findall(r"--[a-z-]+", " ".join(rows))) - {"--help"}

    def options_in_help(text):
        table = text.partition("\nOptions:")[2]
        return options(re.findall(r"^  ((?:--[a-z-]+(?:, )?)+)", table, re.MULTILINE))

    shown = {name: options_in_help(text) for name, text in helps(capsys) if name}
    sections = re.split(r"^##+ (.*)\n", COMMAND_LINE.read_text(), flags=re.MULTILINE)[1:]
    documented = {
        name: options(re.findall(r"^\| `(.*?)` \| \w", text, re.MULTILINE))
        for name, text in zip(sections[::2], sections[1::2], strict=True)
    }
    assert documented == shown
    assert "--most" in shown["evolve pull"]
    assert {"--dir", "--out"} <= shown["game new"]
