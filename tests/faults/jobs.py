"""Each job works in the folder `out`, which may already hold what an earlier run has finished."""

import csv
import itertools
import json
import re
import shutil
import tarfile
from xml.etree import ElementTree

import cv2
import numpy as np
from safetensors.numpy import load_file
from support import play, run, succeed, tree


def visible(folder):
    """Without the hidden files that are still being written."""
    return {name: digest for name, digest in tree(folder).items() if "/." not in f"/{name}"}


def members_of(shard):
    with tarfile.open(shard) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def check_opens(path):
    if path.suffix == ".tar":
        assert len(members_of(path)) % 7 == 0, path
    elif path.suffix == ".png":
        assert cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED) is not None, path
    elif path.suffix in (".xml", ".svg"):
        ElementTree.parse(path)
    elif path.suffix in (".safetensors", ".checkpoint"):
        load_file(path)
    elif path.suffix == ".csv":
        assert len({len(row) for row in csv.reader(path.read_text().splitlines())}) == 1, path
    elif path.suffix == ".json" or path.read_text().startswith("{"):
        json.loads(path.read_text())
    else:
        assert path.read_text().endswith("annotations\n"), path


class Job:
    """One that can be repeated: whatever happened, the same command ends with the same files."""

    variables = ()
    # The faults that nearly always end it.
    ended_by = ("kill", "full", "vanish")

    def prepare(self, out):
        out.mkdir()

    def resume(self, out):
        succeed(*self.command(out))

    def check_left(self, left, said, earlier, unbroken):
        """`left` is the folder after the fault, `said` the output, and the others are folders."""

    def check_success(self, left, out, unbroken):
        """Of a run that the fault came too late to end, or so early that it has made everything afresh."""
        assert visible(out if out.exists() else left) == visible(unbroken)

    def check_resumed(self, out, left, unbroken):
        assert tree(out) == tree(unbroken)


class Generation(Job):
    def __init__(self, form):
        self.options = ["--samples", 3, "--width", 96, "--height", 48, "--format", form, "--threads", 2]
        self.options += ["--set", "veinsink.shard-size=4", "--set", "veinsink.roi-width=30"]

    def prepare(self, out):
        succeed("vein", "generate", out, *self.options, "--identities", 2)

    def command(self, out):
        return ["vein", "generate", out, *self.options, "--identities", 12]

    def check_left(self, left, said, earlier, unbroken):
        files, whole = visible(left), tree(unbroken)
        assert files.keys() >= visible(earlier).keys()
        for name in files.keys() - {"contact_sheet.png"}:
            if name.endswith(".tar"):
                kept = members_of(earlier / name) if (earlier / name).exists() else {}
                assert kept.items() <= members_of(left / name).items() <= members_of(unbroken / name).items()
            else:
                assert files[name] == whole[name]
        for record in left.glob("records/*"):
            assert {name for name in whole if f"/{record.name}/" in name} <= files.keys()


class Enrolment(Job):
    def __init__(self, captures):
        self.line = f"veinfilesrc location={captures} identities=1 hold=3 pause=11 ! veinselect finger=anna"
        self.line += " ! veinroi ! siftflowaugment samples=3 ! veinsink location={}"

    def prepare(self, out):
        play(self.line, out)

    def command(self, out):
        return ["gst-launch-1.0", "--messages", "--no-fault", *self.line.format(out).split()]

    def check_left(self, left, said, earlier, unbroken):
        assert self.samples_in(visible(left)).items() >= self.samples_in(visible(earlier)).items()
        for name in re.findall(r"vein-stored, name=\(string\)(\w+)", said):
            assert (left / "raw_images/00000" / f"{name}.png").exists()
            assert (left / "annotations/00000" / f"{name}.xml").exists()

    def check_resumed(self, out, left, unbroken):
        """It cannot be repeated, so all 4 placements are added, and nothing else changes."""
        now = self.samples_in(tree(out))
        assert now.items() >= self.samples_in(left).items()
        assert len(now) == len(self.samples_in(left)) + 4 * 4 * 2
        assert not [path for path in [out, *out.glob("*"), *out.glob("*/*/")] if self.is_open(path)]

    @staticmethod
    def is_open(path):
        return path.is_dir() and path.name != ".staging" and path.stat().st_mode & 0o077

    @staticmethod
    def samples_in(files):
        return {name: digest for name, digest in files.items() if name.endswith((".png", ".xml"))}


def enrol_two(captures, out):
    for identity, name in enumerate(["anna", "bo"]):
        line = f"veinfilesrc location={captures} first-identity={identity} identities=1 hold=3 pause=11"
        play(line + f" ! veinselect finger={name} ! veinroi ! veinsink location={{}}", out)


def put_back(out):
    """A gallery that has vanished cannot be made again."""
    if out.with_suffix(".gone").exists():
        shutil.rmtree(out, ignore_errors=True)
        out.with_suffix(".gone").rename(out)


def names_given(gallery, probes):
    found = json.loads(succeed("vein", "identify", gallery, probes, "--json", "-").stdout)
    return {probe["finger"] for probe in found["probes"]}


class Removal(Job):
    variables = (("VEIN_FAULT_DELETIONS", "1"),)
    ended_by = ("kill",)

    def __init__(self, captures):
        self.captures = captures

    def prepare(self, out):
        enrol_two(self.captures, out)

    def command(self, out):
        return ["vein", "gallery", "remove", out, "anna"]

    def check_left(self, left, said, earlier, unbroken):
        """She is either all there, or gone for a search, which also deletes what is left of her."""
        searched = shutil.copytree(left, left.with_suffix(".searched"))
        if "anna" in names_given(searched, self.captures / "00000"):
            assert "Removed" not in said
            assert visible(searched) == visible(earlier)
        else:
            shutil.rmtree(searched / ".staging")  # The next writer clears it.
            assert tree(searched) == {
                name: digest for name, digest in tree(unbroken).items() if ".staging" not in name
            }

    def resume(self, out):
        put_back(out)
        result = run(*self.command(out))
        assert result.returncode == 0 or 'no finger called "anna"' in result.stderr, result.stderr


class Search(Job):
    """The first one of a gallery, which writes its templates."""

    ended_by = ("kill",)

    def __init__(self, captures):
        self.captures = captures

    def prepare(self, out):
        enrol_two(self.captures, out)
        shutil.rmtree(out / ".templates")

    def command(self, out):
        return ["vein", "identify", out, self.captures / "00001", "--threads", 1]

    def resume(self, out):
        put_back(out)
        super().resume(out)

    def check_left(self, left, said, earlier, unbroken):
        assert visible(left) == visible(earlier)
        assert "anna" not in said
        assert names_given(shutil.copytree(left, left.with_suffix(".searched")), self.captures / "00001") == {
            "bo"
        }


class Saving(Job):
    """It holds all that it needs, so it makes its folder again."""

    ended_by = ("kill", "full")

    def check_success(self, left, out, unbroken):
        assert visible(left) | visible(out) == visible(unbroken)


class Training(Saving):
    def __init__(self, model, *words):
        self.model, self.words = model, words

    def command(self, out):
        return ["vein", "train", *self.words, "--threads", 1, "-o", out / self.model]


class Scoring(Saving):
    def __init__(self, captures):
        self.captures = captures

    def prepare(self, out):
        out.mkdir()
        self.scores = out.with_name("scores.csv")
        files = sorted(path.relative_to(self.captures) for path in self.captures.glob("*/*.png"))
        rows = [f"{a},{b},{int(a.parent == b.parent)}\n" for a, b in itertools.combinations(files, 2)]
        self.scores.write_text("".join(["enrolled,probe,score\n", *rows]))

    def command(self, out):
        return ["vein", "evaluate", self.captures, "--scores", self.scores, "-o", out]


def job_named(name, captures):
    steps = ["--steps", 3, "--save-every", 1]
    return {
        "folder": Generation("folder"),
        "webdataset": Generation("webdataset"),
        "enrolment": Enrolment(captures),
        "removal": Removal(captures),
        "search": Search(captures),
        "scores": Scoring(captures),
        "finder": Training("m.safetensors", "finder", "--batch", 2, *steps),
        "renderer": Training("m.safetensors", "renderer", captures / "00000", "--batch", 1, *steps),
        "recogniser": Training("m.safetensors", "recogniser", captures, "--batch", 4, *steps),
        "variations": Training("v.json", "variations", captures, "--identities", 1, "--from", "paper"),
    }[name]


JOBS = ["folder", "webdataset", "enrolment", "removal", "search", "scores"]
JOBS += ["finder", "renderer", "recogniser", "variations"]
