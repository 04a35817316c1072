"""Writes the references of the elements, `vein` and Python from the code.   Usage: reference.py FOLDER"""

import ast
import dataclasses
import inspect
import itertools
import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

import gstvein
from gstvein.lines import Recipe
from gstvein.source import Content

ROOT = Path(__file__).resolve().parent.parent


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def opening_comment(source: Path) -> str:
    """As Markdown. A launch line at its start becomes a command."""
    lines = itertools.takewhile(lambda line: line.startswith("//"), source.read_text().splitlines())
    first, *rest = "\n".join(line[3:] for line in lines).split("\n\n")
    if first.startswith("gst-launch-1.0"):
        first = "```sh\n./run " + first.replace("\n", " \\\n") + "\n```"
    return "\n\n".join([first, *rest])


def elements() -> Iterator[str]:
    yield (
        "Properties that are marked (live) may change while it plays. All elements also have `threads`: "
        "those that name the same number share one pool, 0 takes all cores, and 1 works in the calling "
        "thread. The filters inherit `qos`, with which they drop late frames."
    )
    tables = output_of(Path(os.environ["VEIN_BUILD"], "tools", "element_reference"))
    sources = {path: path.read_text() for path in ROOT.glob("gst/*/*.cpp")}
    for section in tables.split("\n## ")[1:]:
        name, summary, *table = section.strip().split("\n\n")
        registering = [path for path, text in sources.items() if f"bool register_{name}(" in text]
        yield from [f"## {name}", summary, *map(opening_comment, registering), *table]


def commands(shown: set[str], *words: str) -> Iterator[str]:
    """A list of options that is in `shown` has been given with an earlier command."""
    text = output_of("vein", *words, "--help")
    parts = []
    for part in re.split(r"\n{2,}", re.sub(r" +\n", "\n", text).strip()):
        repeated = part in shown and part.count("\n") > 10
        parts.append(f"{part.splitlines()[0]} as above" if repeated else part)
        shown.add(part)
    yield f"## {' '.join(['vein', *words])}"
    yield "```text\n" + "\n\n".join(parts) + "\n```"
    source = ROOT / "cli" / f"{'_'.join(words)}.cpp"
    if source.exists() and (comment := opening_comment(source)):
        yield comment
    for name in re.findall(r"^  (\S+)", text.partition("SUBCOMMANDS:")[2], re.MULTILINE):
        yield from commands(shown, *words, name)


def described_fields(kind: type) -> Iterator[tuple[str, str]]:
    [definition] = ast.parse(textwrap.dedent(inspect.getsource(kind))).body
    assert isinstance(definition, ast.ClassDef)
    for field, following in itertools.pairwise(definition.body):
        if isinstance(field, ast.AnnAssign) and isinstance(following, ast.Expr):
            yield ast.unparse(field.target), ast.literal_eval(following.value)


def call_of(name: str, function: Callable[..., object]) -> str:
    """Its parameters and their defaults, without their types."""
    parameters = inspect.signature(function).parameters.values()
    plain = [one.replace(annotation=one.empty) for one in parameters if one.name != "self"]
    return f"`{name}{inspect.Signature(plain)}`"


def members(kind: type) -> Iterator[str]:
    for name, meaning in described_fields(kind):
        yield f"- `{name}`: {meaning}"
    for name, member in inspect.getmembers(kind):
        defined = getattr(member, "fget", None) or getattr(member, "func", member)
        if not name.startswith("_") and getattr(defined, "__module__", "").startswith("gstvein"):
            shown = call_of(name, member) if inspect.isfunction(member) else f"`{name}`"
            yield f"- {shown}: {' '.join((inspect.getdoc(member) or '').split())}"


def python() -> Iterator[str]:
    defaults = dataclasses.asdict(Recipe()) | {"transform": None, "threads": None}
    defaults |= {
        name: False for name, kind in Content.__annotations__.items() if kind is bool and name not in defaults
    }
    yield from ["## Arguments of the data sets", inspect.getdoc(Content) or ""]
    rows = [f"| `{name}` | `{defaults[name]!r}` | {text} |" for name, text in described_fields(Content)]
    yield "\n".join(["| argument | default | meaning |", "|---|---|---|", *rows])
    for name in gstvein.__all__:
        thing = getattr(gstvein, name)
        if not callable(thing) or thing is gstvein.VeinError:
            continue
        yield f"## {name}"
        if not dataclasses.is_dataclass(thing):
            yield call_of(name, thing)
        yield inspect.getdoc(thing) or ""
        if isinstance(thing, type):
            yield "\n".join(members(thing))


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for name, title, parts in [
        ("elements", "Element reference", elements()),
        ("vein", "Command reference", commands(set())),
        ("python", "Python reference", python()),
    ]:
        opening = [f"# {title}", "<!-- `./run reference` generates this page from the code. -->"]
        (folder / f"{name}.md").write_text("\n\n".join([*opening, *parts]) + "\n")


if __name__ == "__main__":
    main()
