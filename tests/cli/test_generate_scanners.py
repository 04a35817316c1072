import json

import numpy as np
import pytest
from support import generate, refusal, samples, tree

SMALL = ["--identities", 4, "--samples", 2, "--width", 240, "--height", 180]


def test_random_scanners_differ_and_give_the_same_bytes_for_any_threads_and_ranges(tmp_path):
    generate(tmp_path / "a", *SMALL, "--scanner", "random", "--threads", 3)
    for first in [2, 0]:
        generate(
            tmp_path / "b",
            *SMALL[2:],
            "--identities",
            2,
            "--first-identity",
            first,
            "--scanner",
            "random",
            "--threads",
            1,
        )
    assert tree(tmp_path / "a/raw_images") == tree(tmp_path / "b/raw_images")
    assert len({one.operations["scanner"]["finger_width"] for one in samples(tmp_path / "a")}) == 8


def test_a_file_gives_what_its_ranges_give_and_another_scanner_does_not_complete_the_set(tmp_path):
    file = tmp_path / "my, scanner.json"
    file.write_text(
        json.dumps({"format": "gst-vein-scanner", "format_version": 1, "level": [80, 90], "background": 200})
    )
    generate(tmp_path / "set", *SMALL, "--scanner", file)
    assert (
        "8 were already there"
        in generate(tmp_path / "set", *SMALL, "--scanner", "background=200, Level=80:90").stdout
    )
    assert "scanner" in refusal("vein", "generate", tmp_path / "set", *SMALL)
    for one in samples(tmp_path / "set"):
        assert np.median(one.image("raw_images")[one.image("shape_masks") == 0]) > 120


def test_what_a_window_hides_is_marked_and_in_no_other_mask(tmp_path):
    generate(tmp_path, *SMALL, "--scanner", "window_tip=0.3", "--set", "icdgperturb.optics-max=0")
    for one in samples(tmp_path):
        hidden = one.image("hidden_masks") > 0
        assert hidden.mean() > 0.02
        assert np.median(one.image("raw_images")[hidden]) == 0
        assert not any(
            one.image(part)[hidden].any() for part in ["shape_masks", "pattern_masks", "joint_masks"]
        )


def test_a_rig_is_empty_or_has_a_finger_on_its_way_in(tmp_path):
    areas = []
    for inserted in [0, 0.6, 1]:
        generate(tmp_path / str(inserted), *SMALL, "--scanner", f"random,inserted={inserted}")
        areas.append(np.mean([one.image("shape_masks") > 0 for one in samples(tmp_path / str(inserted))]))
    assert 0 == areas[0] < areas[1] < areas[2]


@pytest.mark.parametrize(
    ("scanner", "cause"),
    [
        ("randm", "random"),
        ("levle=3", "level"),
        ("level=300", "from 10 to 235"),
        ("level=90:80", "LOW:HIGH"),
        ("level=nan", "LOW:HIGH"),
        ("window_root=0.5,window_tip=0.5", "could show no finger"),
        ("finger_width=0.01", "too small"),
    ],
)
def test_a_bad_scanner_is_named_and_nothing_is_written(tmp_path, scanner, cause):
    assert cause in refusal("vein", "generate", tmp_path / "out", "--scanner", scanner)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ('"base": "Random"', '"base" must be "default" or "random"'),
        ('"level": 80,', "line 3 is not valid JSON"),
    ],
)
def test_a_slip_in_a_scanner_file_is_named(field, cause, tmp_path):
    (tmp_path / "s.json").write_text(f'{{"format": "gst-vein-scanner", "format_version": 1,\n{field}\n}}\n')
    assert cause in refusal("vein", "generate", tmp_path / "out", "--scanner", tmp_path / "s.json")
