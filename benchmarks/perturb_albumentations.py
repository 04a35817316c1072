"""Prints the milliseconds that Albumentations takes over what perturb_element.cpp times.

Usage: perturb_albumentations.py DATA_SET

The operators, their ranges and how often each runs are icdgperturb's. Albumentations is given its best case:
one Affine for all three motions, and the three masks stacked as the channels of one array.
"""

import itertools
import sys
import time
from pathlib import Path
from typing import Any

import albumentations
import cv2
import numpy as np

FRAMES = 2000
POSE_WEIGHTS = {"scale": 0.5, "rotate": 0.8, "translate_percent": 0.8}
OPTICS_WEIGHTS = {"exposure": 0.3, "motion": 0.5, "blur": 0.5}
MOTIONS = {"scale": (0.9, 1.1), "rotate": (-15, 15), "translate_percent": (-0.05, 0.05)}


def trigger(weights: dict[str, float], random: np.random.Generator) -> frozenset[str]:
    count = next(int(k) for k in iter(lambda: random.poisson(1.5), None) if k <= len(weights))
    shares = np.array(list(weights.values()))
    return frozenset(random.choice(list(weights), count, replace=False, p=shares / shares.sum()))


def compose(active: frozenset[str]) -> Any:
    steps = []
    if motions := {name: limits for name, limits in MOTIONS.items() if name in active}:
        steps.append(albumentations.Affine(**motions, keep_ratio=True, border_mode=cv2.BORDER_REPLICATE, p=1))
    if "exposure" in active:
        steps.append(albumentations.Illumination(mode="gaussian", p=1))
    if "motion" in active:
        steps.append(albumentations.MotionBlur(blur_limit=(3, 15), allow_shifted=False, p=1))
    if "blur" in active:
        steps.append(albumentations.GaussianBlur(blur_limit=(3, 15), sigma_limit=(0.01, 10), p=1))
    return albumentations.Compose(steps, seed=0)


def read_samples(folder: Path) -> list[dict[str, Any]]:
    def read(part: str, path: Path) -> Any:
        return cv2.imread(str(folder / part / path.parent.name / path.name), cv2.IMREAD_GRAYSCALE)

    masks = ["shape_masks", "pattern_masks", "joint_masks"]
    return [
        {"image": read("raw_images", path), "mask": np.dstack([read(part, path) for part in masks])}
        for path in sorted(folder.glob("raw_images/*/*.png"))
    ]


def main() -> None:
    cv2.setNumThreads(1)
    random = np.random.default_rng(0)
    draws = [trigger(POSE_WEIGHTS, random) | trigger(OPTICS_WEIGHTS, random) for _ in range(FRAMES)]
    composed = {active: compose(active) for active in set(draws)}
    samples = read_samples(Path(sys.argv[1]))
    for transform in composed.values():
        transform(**samples[0])
    start = time.perf_counter()
    for active, sample in zip(draws, itertools.cycle(samples)):
        composed[active](**sample)
    print(1000 * (time.perf_counter() - start) / FRAMES)


if __name__ == "__main__":
    main()
