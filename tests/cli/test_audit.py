import base64
import json
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from support import generate, run, samples


def audit(data, *arguments):
    result = run("vein", "audit", data, "--json", "-", *arguments)
    assert result.returncode in (0, 3), result.stderr
    report = json.loads(result.stdout)
    assert result.returncode == (3 if report["findings"] else 0)
    return report


def findings(report):
    return {finding["kind"]: finding for finding in report["findings"]}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_faults_of_the_published_sample_are_found(real_data):
    report = audit(real_data / "fingerveinsyn")
    found = findings(report)
    assert {
        "vein-masks-misaligned",
        "landmarks-off-finger",
        "roll-flag-repeats-shift",
        "duplicate-images",
    } < set(found)
    assert found["box-outside-frame"]["count"] == 77
    assert 5.5 < np.hypot(*report["data"]["labels"]["vein_offset"].values()) < 7.5


def test_ours_have_no_fault_and_their_operators_are_counted(main_set):
    report = audit(main_set)
    assert report["findings"] == []
    marks = {"pose", "scanner", "render", "sensor"}
    counts = np.bincount([len(set(sample.operations) - marks) for sample in samples(main_set)], minlength=9)
    assert report["data"]["labels"]["samples_by_operator_count"] == counts.tolist()
    identities = report["data"]["identities"]
    assert (identities["genuine"]["pairs"], identities["impostor"]["pairs"]) == (100 * 45, 4950 * 100)
    assert identities["genuine"]["mean"] > identities["impostor"]["mean"] + 0.4


@pytest.mark.parametrize(
    "arguments",
    [
        ["--preset", "paper", "--format", "webdataset"],
        ["--framing", "crossing", "--width", 300, "--height", 450, "--set", "veintopologysrc.turn=90"],
        ["--scanner", "finger_width=0.6,quarter_turns=0:4,neighbours=2,window_tip=0.3"],
        ["--width", 160, "--height", 80],
    ],
)
def test_nor_have_they_with_other_settings(tmp_path, arguments):
    generate(tmp_path, "--identities", 10, "--samples", 5, *arguments)
    assert audit(tmp_path)["findings"] == []


def test_planted_faults_are_found_and_counted(tmp_path):
    generate(tmp_path, "--identities", 6, "--samples", 4)
    for path in tmp_path.glob("pattern_masks/*/*.png"):
        cv2.imwrite(str(path), np.roll(cv2.imread(str(path), 0), -4, axis=0))
    (tmp_path / "raw_images/00001/00001_001.png").write_bytes(b"broken")
    (tmp_path / "shape_masks/00002/00002_000.png").unlink()
    annotation = ElementTree.parse(path := tmp_path / "annotations/00003/00003_000.xml")
    for y in annotation.iter("y"):
        y.text = str(float(y.text) + 40)
    annotation.write(path)
    for path in tmp_path.glob("*/00004/*"):
        shutil.copy(path, path.parent.with_name("00005") / path.name.replace("00004", "00005"))
    report = audit(tmp_path)
    counts = {kind: finding.get("count") for kind, finding in findings(report).items()}
    assert counts == {
        "vein-masks-misaligned": None,
        "unreadable": 1,
        "missing-labels": 1,
        "landmarks-off-finger": 1,
        "duplicate-images": 4,
        "duplicate-identities": 1,
    }
    assert report["data"]["labels"]["vein_offset"]["y"] == pytest.approx(4, abs=0.5)


def test_a_real_finger_in_the_set_is_leakage_and_synthetic_ones_are_none(real_data, main_set, tmp_path):
    real = real_data / "mmcbnu"
    report = audit(main_set, "--identities", 20, "--reference", real)
    assert report["findings"] == []
    assert report["false_matches"][0]["real"] <= report["false_matches"][0]["far"]
    fullest = max(
        (path for path in real.glob("*/*") if path.is_dir()), key=lambda path: len(list(path.iterdir()))
    )
    (tmp_path / "copied").mkdir()
    for path in sorted(fullest.iterdir())[:2]:
        cv2.imwrite(str(tmp_path / "copied" / f"{path.stem}.png"), cv2.blur(cv2.imread(str(path), 0), (3, 3)))
    assert findings(audit(tmp_path, "--layout", "folders", "--reference", real))["leakage"]["count"] == 1


def test_quality_agrees_with_other_implementations(real_data, tmp_path):
    picture = cv2.imread(str(next((real_data / "mmcbnu").rglob("*.bmp"))), 0)[190:290, 150:450]
    cv2.imwrite(str(tmp_path / "a.png"), picture)
    quality = audit(tmp_path, "--input", "rois", "--brisque", real_data / "brisque")["data"]["quality"]
    shares = np.unique(picture, return_counts=True)[1] / picture.size
    gradient = np.hypot(cv2.Sobel(picture, cv2.CV_64F, 1, 0), cv2.Sobel(picture, cv2.CV_64F, 0, 1))
    files = [str(real_data / f"brisque/brisque_{part}_live.yml") for part in ["model", "range"]]
    assert quality["entropy"]["mean"] == pytest.approx(-(shares * np.log2(shares)).sum())
    assert quality["tenengrad"]["mean"] == pytest.approx(gradient.mean(), rel=1e-4)
    # This one runs with Intel's IPP, which rounds otherwise.
    brisque = cv2.quality.QualityBRISQUE_compute(picture, *files)[0]
    assert quality["brisque"]["mean"] == pytest.approx(brisque, rel=1e-4)
    assert "opencv_contrib" in run("vein", "audit", tmp_path, "--brisque", tmp_path).stderr


def test_the_page_holds_all_it_shows_and_names_stay_text(captures, tmp_path):
    name = "<script>alert(1)<b>&amp;\"'"
    shutil.copytree(captures, tmp_path / name)
    (tmp_path / name / "00000").rename(tmp_path / name / name)
    arguments = ["--layout", "folders", "--reference", captures, "-o", tmp_path / "report"]
    assert "leakage" in findings(audit(tmp_path / name, *arguments))
    page = Page(tmp_path / "report/report.html")
    assert not page.tags & {"script", "b", "link"}
    assert f"{name}/000.png" in page.text
    assert "NIQE, fitted to the reference" in page.text
    assert "shows real fingers" in page.text
    assert len(page.sources) > 2 * 3 * 5
    for source in page.sources:
        kind, data = source.split(";base64,")
        if kind == "data:image/png":
            assert cv2.imdecode(np.frombuffer(base64.b64decode(data), np.uint8), 0).std() > 0
        else:
            assert ElementTree.fromstring(base64.b64decode(data)).tag.endswith("svg")
