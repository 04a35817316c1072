"""veinmatch, `vein identify` and `vein gallery`. Fingers 0 and 1 are enrolled, and 2 and 3 are strangers."""

import json
import re
import shlex
import shutil
import subprocess

import cv2
import pytest
from support import ROOT, launch, play, refusal, run, succeed, tree

LIVE = "veinfilesrc location={} hold=3 pause=12 ! veinselect"


def enrol(picture, name, folder="people"):
    return play(
        f'-m {LIVE} finger="{name}" ! veinroi ! siftflowaugment ! veinsink location={{}}', picture, folder
    )


@pytest.fixture(scope="module")
def enrolled(captures, tmp_path_factory):
    folder = tmp_path_factory.mktemp("enrolled") / "people"
    for finger, name in enumerate(["anna", "bo"]):
        assert "vein-conflict" not in enrol(captures / f"0000{finger}/000.png", name, folder)
    return folder


@pytest.fixture(autouse=True)
def people(enrolled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(enrolled, tmp_path / "people")


def names_in(said):
    found = re.findall(r'vein-match, finger=\(string\)"?(\w*)"?,.*accepted=\(boolean\)(\w+)', said)
    assert all((name != "") == (accepted == "true") for name, accepted in found)
    return [name for name, _ in found]


def identify(*words):
    return json.loads(succeed("vein", "identify", *words, "--json", "-").stdout)


def fingers(*words):
    return [probe["finger"] for probe in identify(*words)["probes"]]


def test_the_line_names_who_is_enrolled_and_rejects_strangers(captures):
    said = play(f"-m {LIVE} ! veinroi ! siftflowaugment ! veinmatch gallery=people ! fakesink", captures)
    assert names_in(said) == ["anna"] * 4 + ["bo"] * 4 + [""] * 8
    said = play("-m veinfilesrc location={} ! veinmatch gallery=people claim=bo ! fakesink", captures)
    assert names_in(said) == [""] * 4 + ["bo"] * 4 + [""] * 8


def test_identify_takes_any_set_and_counts_no_finger_as_nobody(captures, tmp_path):
    shutil.copytree(captures / "00001", "plain/bö")
    shutil.copytree(captures / "00002", "plain/cy")
    shutil.copytree(captures, "probes")
    cv2.imwrite("probes/z.png", cv2.imread("probes/00000/000.png") * 0)
    report = identify("plain", "probes")
    assert [one["finger"] for one in report["probes"]] == [None] * 4 + ["bö"] * 4 + ["cy"] * 4 + [None] * 5
    assert report["probes"][-1] == {"file": "z.png", "finger": None, "score": None}
    assert all((one["score"] >= report["threshold"]) == bool(one["finger"]) for one in report["probes"][:-1])
    assert identify("plain", "probes", "--claim", "cy")["threshold"] < report["threshold"]
    assert identify("plain", "probes/00001", "--claim", "cy")["claim"] == "cy"
    assert succeed("vein", "identify", "plain", "probes/00001", "--claim", "cy").stdout.count("(not cy)") == 4
    assert identify("plain", "probes", "--false-alarms", "1e-6")["threshold"] > report["threshold"]
    assert not list(tmp_path.glob("plain/.*"))


def test_a_folder_of_the_first_release_knows_its_fingers():
    released = ROOT / "tests/released/c0e2970"
    shutil.copytree(released / "people", "old")
    assert fingers("old", released / "captures") == ["anna"] * 2 + ["bo"] * 2 + [None] * 4


def test_templates_are_private_and_are_made_again_when_they_are_stale(captures, people):
    expected = identify(people, captures)
    templates = sorted(people.glob(".templates/*/*"))
    assert len(templates) == 2
    assert all(path.stat().st_mode & 0o077 == 0 and path.stat().st_size < 16_000 for path in templates)
    kept = tree(people)
    templates[0].write_bytes(templates[1].read_bytes())
    templates[1].write_bytes(templates[1].read_bytes()[:-100] + bytes(100))
    assert identify(people, captures) == expected
    succeed("vein", "train", "recogniser", captures, "--steps", 2, "-o", "other")
    assert identify(people, captures, "--model", "other") != expected
    assert tree(people) != kept
    assert identify(people, captures) == expected
    assert tree(people) == kept


def traces_of(name, identity, folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return list(folder.rglob(f"{identity}*")) + [path for path in files if name.encode() in path.read_bytes()]


def test_removing_leaves_nothing_and_the_number_is_not_used_again(captures, people):
    assert re.search(r"anna +0 +1\nbo +1 +1\n", succeed("vein", "gallery", "list", people).stdout)
    assert "Did you mean anna" in refusal("vein", "gallery", "remove", people, "ana")
    succeed("vein", "gallery", "remove", people, "anna")
    assert traces_of("anna", "00000", people) == []
    assert set(fingers(people, captures)) == {None, "bo"}
    succeed("vein", "gallery", "remove", people, "bo")
    assert "is empty" in run("vein", "identify", people, captures).stderr
    enrol(captures / "00002/000.png", "cy")
    assert [path.name for path in people.glob("raw_images/*")] == ["00002"]


@pytest.mark.parametrize("left", ["all", "annotations"])
@pytest.mark.parametrize("then", ["remove", "identify", "enrol"])
def test_a_removal_that_was_killed_lets_nobody_in_and_is_finished(captures, people, left, then):
    (people / ".removing").mkdir()
    (people / "annotations/00000").rename(people / ".removing/00000")
    if left == "annotations":
        shutil.rmtree(people / "raw_images/00000")
        (people / "records/00000").unlink()
    assert "anna" not in succeed("vein", "gallery", "list", people).stdout
    if then == "remove":
        succeed("vein", "gallery", "remove", people, "anna")
    if then == "identify":
        assert "anna" not in fingers(people, captures)
    if then == "enrol":
        enrol(captures / "00002/000.png", "cy")
    assert traces_of("anna", "00000", people) == []


def test_a_finger_is_removed_from_plain_folders_too(captures, tmp_path):
    shutil.copytree(captures, "plain")
    succeed("vein", "gallery", "remove", "plain", "00001")
    assert sorted(path.name for path in (tmp_path / "plain").iterdir()) == ["00000", "00002", "00003"]
    (tmp_path / "plain/00002/notes.txt").write_text("")
    assert "holds other files" in refusal("vein", "gallery", "remove", "plain", "00002")
    (tmp_path / "plain/00003/9.png").symlink_to(captures / "00003/000.png")
    assert "behind a link" in refusal("vein", "gallery", "remove", "plain", "00003")
    shutil.rmtree("plain/00003")
    for path in sorted(tmp_path.glob("plain/00000/*"))[1:]:
        path.unlink()
    assert fingers("plain", captures / "00000/001.png") == ["00000"]
    assert "needs a name" in run("vein", "identify", "plain", captures, "--claim", "").stderr


def test_enrolment_says_when_a_finger_and_its_name_disagree_with_the_folder(captures):
    def conflicts(picture, name):
        return re.findall(
            r"vein-conflict, reason=\(string\)([\w-]+).*other=\(string\)(\w+)",
            enrol(captures / picture, name),
        )

    assert conflicts("00000/001.png", "anna") == []
    assert conflicts("00000/002.png", "cy") == [("already-enrolled", "anna")]
    assert conflicts("00002/000.png", "bo") == [("contradicts-name", "bo")]


@pytest.mark.parametrize(
    ("damage", "options", "cause"),
    [
        (lambda people: (people / "raw_images/00001/00001_000.png").write_bytes(b"x"), "", "00001_000.png"),
        (lambda people: (people / "annotations/00001/00001_000.xml").write_text("<a"), "", "00001_000.xml"),
        (lambda people: shutil.rmtree(people / "annotations"), "", "is empty"),
        (shutil.rmtree, "", "people"),
        (None, "claim=cy", 'no finger called "cy"'),
        (None, f"model={ROOT}/models/resnet.safetensors", "is a ResNet"),
        (None, f"model={ROOT}/models/finder.safetensors", "gst-vein-finder"),
    ],
)
def test_a_gallery_that_cannot_be_searched_is_an_error_and_no_match(captures, people, damage, options, cause):
    if damage:
        damage(people)
    line = launch(f"-m veinfilesrc location={{}} ! veinmatch gallery=people {options} ! fakesink", captures)
    command = run("vein", "identify", "people", captures, *([f"--{options}"] if options else []))
    for result in [line, command]:
        assert result.returncode != 0
        assert cause in result.stderr
        assert "vein-match" not in result.stdout


def test_the_door_lock_follows_enrolments_and_removals_while_it_runs(captures, people):
    flags = succeed("pkg-config", "--cflags", "--libs", "gstreamer-1.0").stdout
    succeed("cc", "-Wall", "-Werror", ROOT / "examples/door_lock.c", "-o", "door_lock", *shlex.split(flags))
    camera = "fdsrc blocksize=76800 ! rawvideoparse format=gray8 width=320 height=240 framerate=30/1"
    with subprocess.Popen(
        ["./door_lock", people, camera], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as lock:

        def present(finger):
            lock.stdin.write(
                cv2.imread(str(captures / f"0000{finger}/001.png"), 0).tobytes() * 3 + bytes(76800 * 15)
            )
            lock.stdin.flush()
            return lock.stdout.readline().decode().strip()

        assert [present(0), present(2)] == ["open for anna", "stay shut"]
        enrol(captures / "00002/000.png", "cy")
        succeed("vein", "gallery", "remove", people, "anna")
        assert [present(0), present(2), present(1)] == ["stay shut", "open for cy", "open for bo"]
        (people / "annotations/00002/00002_001.xml").write_text("<a")
        shutil.copy(people / "raw_images/00002/00002_000.png", people / "raw_images/00002/00002_001.png")
        assert present(2) == "open for cy"
        (people / "raw_images/00001/00001_000.png").unlink()
        assert present(1) == "stay shut"
    assert lock.returncode == 0
    assert run("./door_lock", "absent", "videotestsrc").returncode == 1
