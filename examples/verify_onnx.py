"""Verifies a finger with ONNX Runtime and OpenCV alone, as a board would. See docs/recognise.md.

python verify_onnx.py finder.onnx matcher.onnx enrolled.png probe.png
"""

import sys

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
finder, matcher = (onnxruntime.InferenceSession(path) for path in sys.argv[1:3])


def cut(
    frame: Grey, centre: complex, axis: complex, sides: tuple[float, float], size: tuple[int, int]
) -> Grey:
    """Points are complex numbers, `axis` is one finger width long, and `sides` are in such widths."""
    right, down = axis * sides[0] / size[0], 1j * axis * sides[1] / size[1]
    first = centre - right * (size[0] - 1) / 2 - down * (size[1] - 1) / 2
    matrix = np.array([[right.real, down.real, first.real], [right.imag, down.imag, first.imag]])
    return np.asarray(
        cv2.warpAffine(frame, matrix, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP), np.uint8
    )


def find_roi(path: str) -> Grey:
    frame = np.asarray(cv2.imread(path, cv2.IMREAD_GRAYSCALE), np.uint8)
    frame = np.rot90(frame, -1).copy() if frame.shape[0] > frame.shape[1] else frame
    # The first look is at the whole frame. It shows the finger's core, which is half as wide as the finger.
    core = cv2.resize(finder.run(["maps"], {"view": frame})[0][1], frame.shape[::-1]) > 0.4
    rows, columns = np.nonzero(core)
    if len(rows) < 2:
        sys.exit(f"no finger in {path}")
    spreads, ways = np.linalg.eigh(np.cov(columns, rows))
    centre = complex(columns.mean(), rows.mean())
    axis = complex(*ways[:, 1]) * 2 * len(rows) / np.sqrt(12 * spreads[1])
    # Each close look puts the axis right, and the last one also finds the joints.
    ahead, aside = (np.arange(64) - 31.5) / 12, (np.arange(32)[:, None] - 15.5) / 16
    for look in range(3):
        view = cut(frame, centre, axis, (16 / 3, 2), (512, 256))
        (finger, core), joints, verdicts = finder.run(None, {"view": view})
        seen = (core.max(0) > 0.5) & (abs(ahead) < (1.15 if look == 2 else 3))
        if seen.sum() < 12 or (look == 2 and verdicts[1] < 0.5):
            sys.exit(f"no finger in {path}")
        slope, offset = np.polyfit(ahead[seen], (finger * aside).sum(0)[seen] / finger.sum(0)[seen], 1)
        room = max(np.ptp(ahead[seen]) - 2.3, 0) / 2
        middle = ahead[seen].mean() + np.clip((joints @ ahead).mean() - ahead[seen].mean(), -room, room)
        last = (centre, axis)
        centre += axis * complex(middle, offset + slope * middle)
        axis *= complex(1, slope) / abs(complex(1, slope)) * finger.sum(0)[seen].mean() / 16
    # The level 128 tells the matcher what lies outside the finger.
    in_map = (centre - last[0]) / last[1] * 12 + complex(31.5, 11.5)
    inside = cut(
        np.asarray(cv2.resize(finger * 255, (64, 24)), np.uint8),
        in_map,
        axis / last[1] * 12,
        (2.35, 0.95),
        (300, 100),
    )
    return np.where(inside > 200, cut(frame, centre, axis, (2.3, 0.9), (300, 100)), np.uint8(128))


[[score]] = matcher.run(None, {"a": find_roi(sys.argv[3]), "b": find_roi(sys.argv[4])})
threshold = float(matcher.get_modelmeta().custom_metadata_map["threshold"])
print(f"{score:.3f}", "the same finger" if score >= threshold else "another finger")
sys.exit(0 if score >= threshold else 1)
