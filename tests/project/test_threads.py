"""OpenMP's helper threads spin between two small pictures, and would take a core from the work."""

import os

import pytest
from support import play, succeed

SHOWN = {"OMP_NUM_THREADS": "2", "OMP_DISPLAY_AFFINITY": "true", "OMP_AFFINITY_FORMAT": "helper=%n;"}
CAMERA = "veinfilesrc location={captures} identities=2 hold=3 pause=10 ! veinoverlay ! veinselect ! veinroi"


def starts_helpers(command):
    result = succeed(*command.split(), env=os.environ | SHOWN)
    return "helper=1;" in result.stdout + result.stderr


@pytest.mark.parametrize(
    "command",
    [
        f"gst-launch-1.0 {CAMERA} ! veinmatch gallery={{people}} ! siftflowaugment ! fakesink",
        "vein generate {out} --identities 3 --scanner random",
        "vein identify {people} {captures}",
        "vein evaluate {captures} --matcher default,lbp,gabor",
        "vein train variations {captures} --identities 1 --from paper -o {out}",
    ],
    ids=["camera", "generate", "identify", "evaluate", "variations"],
)
def test_work_on_single_pictures_starts_no_helpers(command, captures, tmp_path):
    play("veinfilesrc location={} ! veinroi ! veinsink location={}", captures, tmp_path / "people")
    assert not starts_helpers(
        command.format(captures=captures, people=tmp_path / "people", out=tmp_path / "out")
    )


def test_helpers_would_be_noticed(tmp_path):
    assert starts_helpers(f"vein train finder --steps 1 --batch 2 --threads 2 -o {tmp_path}/finder")
