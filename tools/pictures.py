"""Makes the manual's pictures from generated images. Most are what its tutorials leave behind."""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import gstvein
import manual
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
GROWN = "veintopologysrc identities=1 samples=1 first-identity=3"
GROWN += " scanner=level=110,vein_contrast=1.5,vein_blur=0.8,bone_fading=0.1"
ONLY = "icdgperturb pose-max=0 optics-max=0 ranges="
POSES = {
    "roll": "roll.angle=25",
    "scale": "scale.factor=0.85",
    "rotation": "rotate.angle=12",
    "shift": "shift.x=-40,shift.y=35",
}
OPTICS = {
    "exposure": "exposure.stops=0.7",
    "skin scatter": "scatter.beta=0.1,scatter.alpha=0.02",
    "motion blur": "motion_blur.length=15,motion_blur.angle=70",
    "optical blur": "optical_blur.size=15,optical_blur.sigma=5",
}
FOUND_ON = [
    "default",
    "random,neighbours=2,tilt=20,finger_width=0.42",
    "random,background=170,rig_parts=8",
    "random,finger_width=0.5",
]


def read(path: Path) -> Picture:
    return np.asarray(cv2.imread(str(path)))


def frames_of(line: str, work: Path) -> list[Picture]:
    with tempfile.TemporaryDirectory() as folder:
        words = f"gst-launch-1.0 -q {line} ! pngenc ! multifilesink".split()
        subprocess.run([*words, f"location={folder}/%03d.png"], cwd=work, check=True)
        return [read(path) for path in sorted(Path(folder).iterdir())]


def sheet(cells: Sequence[tuple[str, Picture]], columns: int, size: tuple[int, int]) -> Picture:
    """Each picture in a cell of `size` on white, under its title."""
    gap, top = 6, 24 if any(title for title, _ in cells) else 6
    width, height = size[0] + gap, size[1] + top
    page = np.full((-(-len(cells) // columns) * height + gap, columns * width + gap, 3), 255, np.uint8)
    for number, (title, picture) in enumerate(cells):
        scale = min(size[0] / picture.shape[1], size[1] / picture.shape[0])
        small = np.atleast_3d(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        x, y = number % columns * width + gap, number // columns * height + top
        page[y : y + small.shape[0], x : x + small.shape[1]] = small
        cv2.putText(page, title, (x, y - 6), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (0, 0, 0), 1, cv2.LINE_AA)
    return page


def tutorial(name: str, work: Path) -> Path:
    """The folder in which it has been followed, but for the lines that need a camera."""
    folder = work / name
    if not (folder / "followed").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        manual.prepare(folder, with_captures=name != "data-set")
        blocks = manual.blocks_in((manual.ROOT / "docs" / "tutorials" / f"{name}.md").read_text())
        manual.follow([block for block in blocks if "v4l2src" not in block[1]], folder)
        (folder / "followed").touch()
    return folder


def samples(work: Path) -> Picture:
    line = "veintopologysrc identities=3 samples=1 first-identity=10 ! icdgperturb ! raganrender"
    ends = {"image": "identity", "labels": "veinoverlay caption=false", "region of interest": "veinroi"}
    rows = [(title, frame) for title, end in ends.items() for frame in frames_of(f"{line} ! {end}", work)]
    return sheet(rows, 3, (300, 150))[:-50]


def stages(work: Path) -> Picture:
    line, cells = GROWN, []
    for title, element in [
        ("1. grown: veintopologysrc", "identity"),
        ("2. posed: icdgperturb", ONLY + "rotate.angle=9,roll.angle=10"),
        ("3. rendered: raganrender", "raganrender"),
        ("4. optics: icdgperturb", ONLY + "exposure.stops=0.4,motion_blur.length=7"),
        ("the ROI: veinroi", "veinroi"),
    ]:
        line += f" ! {element}"
        cells.append((title, frames_of(line, work)[0]))
    return sheet(cells, 3, (300, 150))


def labels(work: Path) -> Picture:
    out, name = tutorial("data-set", work) / "out", "00005/00005_007.png"
    cells = [
        (part, read(out / part / name))
        for part in ["raw_images", "shape_masks", "pattern_masks", "joint_masks"]
    ]
    line = "veinfilesrc location=. first-identity=5 identities=1 ! veinoverlay veins=false caption=false"
    cells += [("annotations, drawn by veinoverlay", frames_of(line, out)[7])]
    return sheet([*cells, ("roi_images", read(out / "roi_images" / name))], 3, (300, 150))


def operators(work: Path) -> Picture:
    render = "raganrender lighting=identity"
    cells = [("before", frames_of(f"{GROWN} ! {render}", work)[0])]
    for line, group in [("{} ! " + render, POSES), (render + " ! {}", OPTICS)]:
        for title, ranges in group.items():
            cells.append((title, frames_of(f"{GROWN} ! {line.format(ONLY + ranges)}", work)[0]))
    return sheet(cells, 3, (300, 150))


def on_scanners(scanner: str, count: int, seed: int = 0, operators: int = 4) -> list[Picture]:
    stream = gstvein.VeinStream(
        identities=count,
        samples=1,
        seed=seed,
        roi=False,
        scanner=scanner,
        frame_size=(560, 360),
        shuffle=False,
        settings={"icdgperturb.optics-max": operators},
    )
    return [sample["image"][0] for sample in stream]


def scanners(_work: Path) -> Picture:
    return sheet([("", frame) for frame in on_scanners("random", 12)], 4, (224, 144))


def overlay(work: Path) -> Picture:
    for number, scanner in enumerate(FOUND_ON):
        cv2.imwrite(str(work / f"unlabelled{number}.png"), on_scanners(scanner, 1, number, 0)[0])
    drawn = frames_of("multifilesrc location=unlabelled%d.png ! pngdec ! veinoverlay", work)
    return sheet([("", frame) for frame in drawn], 2, (448, 288))


def virtual(work: Path) -> Picture:
    original, *made = frames_of(f"{GROWN} ! raganrender ! veinroi ! siftflowaugment", work)
    for roi in [original, *made]:
        cv2.drawMarker(roi, (150, 50), (0, 220, 255), markerSize=300)
    cells = [("the ROI", original), *((f"virtual sample {i + 1}", roi) for i, roi in enumerate(made))]
    return sheet(cells, 4, (225, 75))


def fitted(work: Path) -> Picture:
    folder = tutorial("scanner", work)
    default = frames_of("veintopologysrc identities=4 samples=1 ! icdgperturb ! raganrender", work)
    rows = {
        "stand-in": [read(path) for path in sorted(folder.glob("captures/*/*_000.png"))[:4]],
        "default": default,
        "fitted": [read(path) for path in sorted(folder.glob("fitted/raw_images/*/*_000.png"))[:4]],
    }
    return sheet([(title, frame) for title, row in rows.items() for frame in row], 4, (220, 165))


def mix(work: Path) -> Picture:
    paths = sorted(tutorial("augmentation", work).glob("mixed/*.png"))[:16]
    # With these shares, the third of every four frames is the camera's.
    return sheet(
        [("camera" if i % 4 == 2 else "synthetic", read(path)) for i, path in enumerate(paths)], 4, (225, 75)
    )


def audit(work: Path) -> Picture:
    """This one needs Chromium."""
    page = tutorial("data-set", work) / "audit" / "report.html"
    # The page names its set by the whole path.
    (work / "audit.html").write_text(page.read_text().replace(f"{page.parents[1]}/", ""))
    options = ["--headless", "--no-sandbox", "--hide-scrollbars", "--window-size=1500,1500"]
    command = ["chromium", *options, f"--screenshot={work}/audit.png", (work / "audit.html").as_uri()]
    subprocess.run(command, check=True, capture_output=True)
    return sheet([("", read(work / "audit.png"))], 1, (900, 900))


def det(work: Path) -> Path:
    return tutorial("network", work) / "report" / "det-searched.svg"


PICTURES: dict[str, Callable[[Path], Picture | Path]] = {
    one.__name__: one
    for one in (samples, stages, labels, operators, scanners, overlay, virtual, fitted, mix, audit, det)
}


def save(made: Picture | Path, stem: Path) -> None:
    if isinstance(made, Path):
        shutil.copyfile(made, stem.with_suffix(made.suffix))
        return
    grey = (made == made[..., :1]).all()
    cv2.imwrite(f"{stem}.png", made[..., 0] if grey else made, [cv2.IMWRITE_PNG_COMPRESSION, 9])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", choices=PICTURES, help="all by default")
    parser.add_argument(
        "--work", type=Path, help="a folder that keeps the tutorials' results for another run"
    )
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).resolve()
        for name in arguments.names or PICTURES:
            print(name, flush=True)
            save(PICTURES[name](work), arguments.folder / name)


if __name__ == "__main__":
    main()
