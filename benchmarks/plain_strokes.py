"""The floor for synthetic data: ROIs of random dark curves, with no anatomy and no renderer.

python benchmarks/plain_strokes.py FOLDER --identities 2000 --samples 8
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 240, 80
MARGIN = 32

Plane = NDArray[np.float32]


def draw_shade(random: np.random.Generator) -> Plane:
    """The share of the light that passes 7 to 12 curves, with a margin for shifts."""
    width, height = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN
    shade = np.ones((height, width), np.float32)
    for _ in range(random.integers(7, 13)):
        headings = random.normal(0, 0.4) + np.cumsum(random.normal(0, 0.15, random.integers(10, 31)))
        path = 10 * np.cumsum(np.stack([np.cos(headings), np.sin(headings)], axis=1), axis=0)
        path += MARGIN + random.uniform((0, 0), (WIDTH, HEIGHT)) - path.mean(axis=0)
        stroke = np.zeros_like(shade)
        cv2.polylines(stroke, [path.astype(np.int32)], False, (1,), int(random.integers(2, 7)))
        blurred = cv2.GaussianBlur(stroke, (0, 0), random.uniform(1.5, 4))
        shade *= 1 - random.uniform(0.1, 0.4) * blurred / blurred.max()
    return shade


def photograph(shade: Plane, random: np.random.Generator) -> NDArray[np.uint8]:
    centre = (MARGIN + WIDTH / 2, MARGIN + HEIGHT / 2)
    pose = np.asarray(cv2.getRotationMatrix2D(centre, random.normal(0, 2), 1), np.float64)
    pose[:, 2] += random.normal(0, (7, 3)) - MARGIN
    light = cv2.resize(random.uniform(70, 170, (2, 4)), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    picture = light * cv2.warpAffine(shade, pose, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
    return np.asarray(np.clip(picture + random.normal(0, 2, picture.shape), 0, 255), np.uint8)


def write_strokes(folder: Path, identities: int, samples: int) -> None:
    for identity in range(identities):
        random = np.random.default_rng(identity)
        shade = draw_shade(random)
        finger = folder / f"{identity:05}"
        finger.mkdir(parents=True)
        for sample in range(samples):
            cv2.imwrite(str(finger / f"{sample:03}.png"), photograph(shade, random))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--identities", type=int, default=2000)
    parser.add_argument("--samples", type=int, default=8)
    arguments = parser.parse_args()
    write_strokes(arguments.folder, arguments.identities, arguments.samples)
