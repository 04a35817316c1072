"""Times each feature through gst-launch, `vein` and Python, from start-up to exit, on two sizes of input."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

INTERFACES = ["gst-launch", "vein", "Python"]
FINGERS = {"small": 2, "large": 100}
SAMPLES = 5

FILES = "veinfilesrc location=captures"
EACH_FILE = "for image in map(lambda p: cv2.imread(p, 0), sorted(glob.glob('captures/*/*'))): "
COUNTS = f"--identities {{n}} --samples {SAMPLES}"
TRAIN = "--steps {n} -o out"


def grown(options: str = "") -> str:
    source = f"veintopologysrc identities={{n}} samples={SAMPLES} {options}"
    return f"{source} ! icdgperturb ! raganrender ! icdgperturb"


def stream(options: str = "") -> str:
    return f"for _ in gstvein.VeinStream(identities={{n}}, samples={SAMPLES}, {options}): pass"


# What each interface is given, if it has the feature. {n} is the number of fingers, or of steps.
FEATURES = {
    "write a set": (grown() + " ! veinsink location=out", f"generate out {COUNTS}", ""),
    "write a set of random scanners": (
        grown("scanner=random") + " ! veinsink location=out",
        f"generate out {COUNTS} --scanner random",
        "",
    ),
    "stream frames": (grown() + " ! fakesink", "", stream("roi=False")),
    "stream ROIs": (grown() + " ! veinroi ! fakesink", "", stream()),
    "find ROIs": (FILES + " ! veinroi ! fakesink", "", EACH_FILE + "gstvein.find_roi(image)"),
    "draw the overlay": (FILES + " ! veinoverlay ! fakesink", "", ""),
    "perturb captures": (FILES + " ! icdgperturb ! fakesink", "", EACH_FILE + "gstvein.perturb(image)"),
    "make virtual samples": (
        FILES + " ! veinroi ! siftflowaugment ! fakesink",
        "",
        EACH_FILE + "(roi := gstvein.find_roi(image)) is None or gstvein.virtual_samples(roi)",
    ),
    "enrol from a camera": (
        FILES + " hold=3 pause=10 ! veinselect ! veinroi ! veinsink location=out",
        "",
        "",
    ),
    "identify": (FILES + " ! veinroi ! veinmatch gallery=people ! fakesink", "identify people captures", ""),
    "evaluate the dense matcher": (
        "",
        "evaluate captures --matcher default --variations none",
        "gstvein.evaluate('captures', variations='none')",
    ),
    "audit": ("", "audit captures", ""),
    "learn variations": (
        FILES + " ! veinroi ! siftflowaugment learn=out ! fakesink",
        "train variations captures -o out",
        "",
    ),
    "train a renderer": ("", f"train renderer captures --from default {TRAIN}", ""),
    "train a finder": ("", f"train finder {TRAIN}", ""),
    "train a matcher": ("", f"train recogniser captures {TRAIN}", ""),
}


def command_of(interface: str, text: str) -> list[str]:
    if interface == "Python":
        return [sys.executable, "-c", f"import glob, gstvein{', cv2' * ('cv2' in text)}\n{text}"]
    return (["vein"] if interface == "vein" else ["gst-launch-1.0", "-q"]) + text.split()


def seconds_of(command: list[str], folder: Path) -> float:
    for old in folder.glob("out*"):
        shutil.rmtree(old) if old.is_dir() else old.unlink()
    os.sync()
    start = time.perf_counter()
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 3):  # An audit that has findings gives 3.
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return time.perf_counter() - start


def prepare(folder: Path, fingers: int) -> None:
    """Captures of 640x480 with no labels, and a gallery of their fingers."""
    folder.mkdir()
    scanner = "--framing crossing --width 640 --height 480 --seed 9"
    seconds_of(command_of("vein", f"generate made {COUNTS.format(n=fingers)} {scanner}"), folder)
    (folder / "made" / "raw_images").rename(folder / "captures")
    seconds_of(command_of("gst-launch", FILES + " ! veinroi ! veinsink location=people"), folder)
    seconds_of(command_of("vein", "identify people captures/00000"), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a part of the names of the features to time")
    only = parser.parse_args().only
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print(f"| seconds, {' / '.join(FINGERS)} | {' | '.join(INTERFACES)} |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for size, fingers in FINGERS.items():
            prepare(Path(scratch, size), fingers)
        for feature, texts in FEATURES.items():
            if only not in feature:
                continue
            cells = [
                "/".join(
                    f"{seconds_of(command_of(interface, text.format(n=n)), Path(scratch, size)):.2f}"
                    for size, n in FINGERS.items()
                    if text
                )
                for interface, text in zip(INTERFACES, texts, strict=True)
            ]
            print(f"| {feature} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
