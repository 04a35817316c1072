"""Finding the finger in your own images."""

import os
import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .arrays import plane

Tip = Literal["auto", "right", "left", "up", "down", "narrower"]
Normalise = Literal["flatten", "stretch", "none"]


@dataclass(frozen=True)
class Finger:
    """A finger that was found. Points are (x, y) in the image's pixels."""

    roi: NDArray[np.uint8]
    """The ROI, as veinroi cuts it."""
    corners: NDArray[np.float32]
    """The ROI's corners, clockwise from its top left."""
    outline: NDArray[np.float32]
    """Points round the stretch of the finger that is in view."""
    joints: NDArray[np.float32]
    """Two points, the left one first. One that is not seen is NaN."""
    tip_right: float
    """The chance that the tip lies to the right of the ROI."""
    in_place: float
    """The share of a whole finger's length that is in view. Most scanners give 0.5 to 0.9."""
    confidence: float
    """The chance that it is a finger. Under 0.5 the finder is unsure, and gives no ROI."""

    @property
    def outside(self) -> NDArray[np.bool_]:
        """The ROI's pixels that lie outside the finger or the frame."""
        return np.equal(self.roi, _native.OUTSIDE_LEVEL)


def _search(image: ArrayLike, size: tuple[int, int], **settings: object) -> dict[str, Any]:
    found = _native.find_finger(plane(np.asarray(image)), *size, settings)
    ready = found.pop("ready_roi") > (0.9 if "roi" in found else 0.5)
    if ready:
        found.pop("roi", None)
    if "roi" not in found and (ready or "confidence" in found):
        why = "looks like an ROI already" if ready else "may show a finger, but the finder is unsure"
        warnings.warn(f"this image {why}, so it gives no ROI", RuntimeWarning, stacklevel=3)
    return found


def find_finger(
    image: ArrayLike,
    *,
    size: tuple[int, int] = (300, 100),
    tip: Tip = "auto",
    normalise: Normalise = "flatten",
    finder: str | os.PathLike[str] = "default",
) -> Finger | None:
    """The finger in a grey frame, or None. The arguments are veinroi's, and `size` is (width, height)."""
    found = _search(image, size, tip=tip, normalise=normalise, finder=os.fspath(finder))
    return Finger(**found) if "roi" in found else None


def find_roi(
    image: ArrayLike,
    *,
    size: tuple[int, int] = (300, 100),
    tip: Tip = "auto",
    normalise: Normalise = "flatten",
    finder: str | os.PathLike[str] = "default",
) -> NDArray[np.uint8] | None:
    """The ROI that veinroi cuts from a grey frame, or None if there is no finger."""
    return _search(image, size, tip=tip, normalise=normalise, finder=os.fspath(finder)).get("roi")
