"""Reads the manual's pages, and runs the code on them as a reader would."""

import contextlib
import os
import re
import signal
import subprocess
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "models" / "README.md"]
_BLOCK_ENDS = "end of a block of the manual"


def blocks_in(text: str) -> list[tuple[str, str]]:
    """Each as its language and its code."""
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands_under(page: str, title: str) -> str:
    section = (ROOT / "docs" / page).read_text().split(f"\n## {title}\n")[1].split("\n## ")[0]
    return "".join(code for language, code in blocks_in(section) if language == "sh")


def prepare(folder: Path, with_captures: bool) -> None:
    """Makes a folder stand in for the checkout, with generated fingers as its `captures`."""
    (folder / "run").write_text('#!/bin/sh\nexec "$@"\n')
    (folder / "run").chmod(0o755)
    for name in ["benchmarks", "examples", "pipelines"]:
        (folder / name).symlink_to(ROOT / name)
    (folder / "build").symlink_to(os.environ["VEIN_BUILD"])
    if with_captures:
        follow([("sh", commands_under("tutorials/data-set.md", "Make stand-ins for captures"))], folder)


def follow(blocks: list[tuple[str, str]], folder: Path, variables: Mapping[str, str] = {}) -> list[str]:
    """Runs the shell and Python blocks in order, in one shell. Returns what each block has printed."""
    script = "set -e -o pipefail\n"
    for language, code in blocks:
        script += {"sh": code, "python": f"python - <<'END'\n{code}END\n"}.get(language, "")
        script += f"echo '{_BLOCK_ENDS}'\n"
    log = folder / "printed.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            ["bash", "-c", script],
            cwd=folder,
            env={**os.environ, **variables},
            stdout=output,
            stderr=output,
            start_new_session=True,
        ) as shell,
    ):
        try:
            status = shell.wait(timeout=1200)
        finally:
            # A page may have started something in the background.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    printed = log.read_text().split(f"{_BLOCK_ENDS}\n")
    if status != 0:
        raise RuntimeError(f"this failed:\n{blocks[len(printed) - 1][1]}\n{printed[-1]}")
    return printed[:-1]
