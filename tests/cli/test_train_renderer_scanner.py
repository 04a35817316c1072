"""A renderer that is fitted to a scanner frames its fingers as that scanner does."""

import cv2
import numpy as np
import pytest
from safetensors.numpy import load_file
from support import generate, play, refusal, samples, succeed, tree

AT_REST = ["--set", "icdgperturb.pose-max=0", "--set", "icdgperturb.optics-max=0"]


def framing_of(folder):
    """The fingers' mean share of the frame, and the middle of that as shares of its sides."""
    masks = np.mean([sample.image("shape_masks") > 0 for sample in samples(folder)], axis=0)
    y, x = np.indices(masks.shape)
    return (
        masks.mean(),
        np.average(x, weights=masks) / masks.shape[1],
        np.average(y, weights=masks) / masks.shape[0],
    )


@pytest.mark.parametrize(
    ("size", "camera"),
    [((480, 320), ["zoom=1.2", "centre-y=0.42"]), ((300, 450), ["turn=90", "centre-x=0.57"])],
    ids=["lying", "upright"],
)
def test_size_framing_and_backdrop_are_learnt_without_the_fingers(tmp_path, size, camera):
    settings = [word for one in camera for word in ["--set", f"veintopologysrc.{one}"]]
    frame = ["--framing", "crossing", "--width", size[0], "--height", size[1]]
    generate(tmp_path / "scanner", "--identities", 20, "--samples", 1, *frame, *settings, *AT_REST)
    for path in tmp_path.glob("scanner/raw_images/*/*.png"):
        picture = cv2.imread(str(path), 0)
        picture[:12, :12] = 200
        cv2.imwrite(str(path), picture)
    model = tmp_path / "m"
    succeed("vein", "train", "renderer", tmp_path / "scanner", "--from", "default", "--steps", 1, "-o", model)
    generate(tmp_path / "out", "--identities", 20, "--samples", 1, "--model", model, "--seed", 1, *AT_REST)
    picture = samples(tmp_path / "out")[0].image("raw_images")
    assert picture.shape[::-1] == size
    assert picture[:10, :10].mean() == pytest.approx(200, rel=0.2)
    assert framing_of(tmp_path / "out") == pytest.approx(framing_of(tmp_path / "scanner"), abs=0.04)

    # Where the fingers lay, the backdrop is as dark as beside them.
    backdrop = load_file(model)["backdrop"]
    assert backdrop[80:].max() < 20


def test_the_line_that_training_prints_gives_the_frames_of_vein_generate(captures, tmp_path):
    model = tmp_path / "m"
    printed = succeed("vein", "train", "renderer", captures / "00000", "--steps", 1, "-o", model).stdout
    line = printed.splitlines()[-1].replace("FILE", "{}").replace("src ", "src identities=2 ")
    play(line + " ! veinsink location={}", model, tmp_path / "launched")
    generate(tmp_path / "generated", "--identities", 2, "--model", model)
    assert tree(tmp_path / "launched" / "raw_images") == tree(tmp_path / "generated" / "raw_images")


def test_a_model_of_the_look_alone_has_no_backdrop(tmp_path):
    assert "no backdrop" in refusal("vein", "generate", tmp_path, "--set", "raganrender.backdrop=true")


def test_an_upright_finger_has_the_look_of_a_lying_one(tmp_path):
    common = ["--identities", 1, "--samples", 1, *AT_REST]
    generate(tmp_path / "lying", *common)
    generate(tmp_path / "up", *common, "--width", 300, "--height", 600, "--set", "veintopologysrc.turn=90")
    lying, upright = (
        cv2.blur(samples(tmp_path / name)[0].image("raw_images"), (5, 5)) for name in ["lying", "up"]
    )
    assert np.abs(np.rot90(lying).astype(int) - upright).max() <= 8


def test_the_veins_of_a_neighbouring_finger_are_not_stored(tmp_path):
    frame = ["--framing", "crossing", "--width", 480, "--height", 480]
    generate(tmp_path / "scanner", "--identities", 6, "--samples", 1, *frame, *AT_REST)
    neighbour = np.full((70, 480), 70, np.uint8)
    veins = np.zeros_like(neighbour)
    for start, end in [((0, 20), (480, 45)), ((100, 55), (300, 10))]:
        cv2.line(veins, start, end, 1, 9)
    neighbour[veins > 0] = 45
    for path in tmp_path.glob("scanner/raw_images/*/*.png"):
        picture = cv2.imread(str(path), 0)
        picture[:70] = cv2.blur(neighbour, (3, 3))
        cv2.imwrite(str(path), picture)
    succeed("vein", "train", "renderer", tmp_path / "scanner", "--steps", 1, "-o", tmp_path / "m")
    stored = load_file(tmp_path / "m")["backdrop"][:60]
    assert 45 <= stored.mean() <= 70
    beside = (cv2.dilate(veins, np.ones((15, 15))) > veins)[:60]
    assert stored[veins[:60] > 0].mean() == pytest.approx(stored[beside].mean(), abs=(70 - 45) / 6)
