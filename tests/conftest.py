import os
from pathlib import Path

import pytest
from support import ROOT, generate

os.environ.setdefault("VEIN_TEST_DATA", str(ROOT.parent / "shared" / "data"))


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ["VEIN_TEST_DATA"])
    if not folder.is_dir():
        pytest.skip("VEIN_TEST_DATA names no folder of real captures")
    return folder


@pytest.fixture(scope="session")
def captures(tmp_path_factory):
    """Four generated fingers of four shots, as a scanner's plain folders."""
    folder = tmp_path_factory.mktemp("captures")
    framing = ["--framing", "crossing", "--width", 320, "--height", 240]
    generate(
        folder / "made", "--identities", 4, "--samples", 4, *framing, "--set", "icdgperturb.optics-max=0"
    )
    for path in folder.glob("made/raw_images/*/*.png"):
        (folder / "plain" / path.parent.name).mkdir(parents=True, exist_ok=True)
        path.rename(folder / "plain" / path.parent.name / path.name[-7:])
    return folder / "plain"


@pytest.fixture(scope="session")
def main_set(tmp_path_factory):
    """The result of the main job."""
    folder = tmp_path_factory.mktemp("main") / "out"
    generate(folder, "--identities", 100, "--samples", 10)
    return folder
