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
def main_set(tmp_path_factory):
    """The result of the main job."""
    folder = tmp_path_factory.mktemp("main") / "out"
    generate(folder, "--identities", 100, "--samples", 10)
    return folder
