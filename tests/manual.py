"""The manual's pages, and the blocks of code on them."""

import re

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "models" / "README.md"]
WRITTEN = [page for page in PAGES if page.parent.name != "reference"]


def blocks_in(text):
    """Each as its language and its code."""
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def section(page, title):
    return (ROOT / "docs" / page).read_text().split(f"\n## {title}\n")[1].split("\n## ")[0]


def commands_under(page, title):
    return "".join(code for language, code in blocks_in(section(page, title)) if language == "sh")
