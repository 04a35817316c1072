"""Our matcher for your ROIs, and our protocol for your matcher."""

import json
import logging
import math
import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .arrays import plane

Rois = NDArray[np.uint8]
Pairs = NDArray[np.int64]
_PAIRS_AT_ONCE = 4096


class Matcher:
    """The shipped dense matcher, or a model from `vein train recogniser`. Threads may share one."""

    def __init__(self, model: str | os.PathLike[str] = "default") -> None:
        self._model = os.fspath(model)
        self._scorer = _native.Scorer(self._model)

    def __reduce__(self) -> tuple[type["Matcher"], tuple[str]]:
        return type(self), (self._model,)

    def score(self, a: ArrayLike, b: ArrayLike) -> float:
        """How alike two ROIs of any size are, up to 1. They need not be normalised, but a frame is an error.

        Swapping them changes the score by about 0.01. An ROI scores 0 if it shows no veins, or if a quarter
        of it is white, which can no longer be seen once it is normalised.
        """
        if a is None or b is None:
            raise ValueError("an ROI is None, as find_roi gives for an image with no finger")
        return self._scorer.score(plane(np.asarray(a)), plane(np.asarray(b)))

    def threshold(self, gallery: int = 1, false_alarms: float = 0.001) -> float:
        """The lowest score to accept when the best of `gallery` enrolled images is taken."""
        if gallery < 1 or not 0 < false_alarms <= 0.1:
            raise ValueError("gallery is 1 or more, and false_alarms is above 0 and at most 0.1")
        threshold = self._scorer.threshold(false_alarms, gallery)
        if threshold is None:
            raise _native.VeinError(f"{self._model} is a ResNet, which has no threshold: evaluate() fits one")
        return threshold


def _unit_vectors(embed: Callable[[Rois], Any], rois: Rois, length: int | None) -> NDArray[np.float64]:
    given = embed(rois)
    vectors = np.asarray(given.detach().cpu().double() if hasattr(given, "detach") else given, np.float64)
    if vectors.ndim != 2 or vectors.shape != (len(rois), length or max(vectors.shape[1], 1)):
        wanted = f"({len(rois)}, {length or 'D'})"
        raise ValueError(f"embed gave the shape {vectors.shape} for {len(rois)} ROIs, and not {wanted}")
    if not np.isfinite(vectors).all():
        raise ValueError("embed gave a vector with a NaN or an infinity")
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not lengths.all():
        raise ValueError("embed gave a vector of zeros, which has no cosine")
    return np.asarray(vectors / lengths)


def _cosines(embed: Callable[[Rois], Any], batch: int, rois: Rois, pairs: Pairs) -> list[float]:
    used, places = np.unique(pairs, return_inverse=True)
    parts: list[NDArray[np.float64]] = []
    for first in range(0, len(used), batch):
        parts.append(
            _unit_vectors(embed, rois[used[first : first + batch]], parts[0].shape[1] if parts else None)
        )
    vectors = np.concatenate(parts)
    chunks = np.array_split(places.reshape(-1, 2), len(pairs) // _PAIRS_AT_ONCE + 1)
    return [float(cosine) for chunk in chunks for cosine in np.einsum("ij,ij->i", *vectors[chunk.T])]


def _scores(score: Callable[[Rois, Rois], Any], rois: Rois, pairs: Pairs) -> list[float]:
    scores = [float(score(rois[a].copy(), rois[b].copy())) for a, b in pairs]
    if not all(map(math.isfinite, scores)):
        raise ValueError("score gave a NaN or an infinity")
    return scores


def evaluate(
    data: str | os.PathLike[str],
    *,
    embed: Callable[[Rois], Any] | None = None,
    score: Callable[[Rois, Rois], Any] | None = None,
    matcher: str | os.PathLike[str] | Sequence[str] = (),
    roi_size: tuple[int, int] = (300, 100),
    batch: int = 256,
    output: str | os.PathLike[str] | None = None,
    **options: object,
) -> dict[str, Any]:
    """What `vein evaluate` writes to report.json. `options` are that command's, such as first_identity=10.

    `embed` turns (N, H, W) ROIs into (N, D) vectors, which score their cosine. `score` compares two ROIs.
    With neither, and no `matcher`, the shipped matcher is evaluated. `output` is a folder for the plots.
    `roi_size` and `batch` set what your function is given.
    """
    if embed is not None and score is not None:
        raise ValueError("give embed or score, and not both")
    if batch < 1:
        raise ValueError(f"batch={batch} is not 1 or more")

    def given(rois: Rois, pairs: Pairs) -> list[float]:
        return _cosines(embed, batch, rois, pairs) if embed is not None else _scores(score, rois, pairs)  # type: ignore[arg-type]

    own = embed is not None or score is not None
    names = os.fspath(matcher).split(",") if isinstance(matcher, str | os.PathLike) else list(matcher)
    settings = {
        name.replace("_", "-"): os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in {"location": data, **options}.items()
    }
    report, information, cautions = _native.evaluate(
        settings,
        names or ([] if own else ["default"]),
        given if own else None,
        roi_size,
        os.fspath(output or ""),
    )
    for text in information:
        logging.getLogger("gstvein").info("%s", text)
    for text in cautions:
        warnings.warn(text, RuntimeWarning, stacklevel=2)
    return dict(json.loads(report))
