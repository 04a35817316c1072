"""Synthetic and real finger-vein samples for training."""

import importlib
from typing import TYPE_CHECKING

from ._native import VeinError
from ._native import version as __version__
from .arrays import perturb, virtual_samples
from .finder import Finger, find_finger, find_roi
from .ground_truth import correspondence, vessel_graph
from .matching import Matcher, evaluate
from .stream import VeinStream

if TYPE_CHECKING:
    from .dataset import VeinDataset
    from .samples import VeinSamples
else:

    def __getattr__(name: str) -> object:
        # Only these need PyTorch.
        module = {"VeinDataset": ".dataset", "VeinSamples": ".samples"}.get(name)
        if module is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(module, __name__), name)


__all__ = [
    "Finger",
    "Matcher",
    "VeinDataset",
    "VeinError",
    "VeinSamples",
    "VeinStream",
    "__version__",
    "correspondence",
    "evaluate",
    "find_finger",
    "find_roi",
    "perturb",
    "vessel_graph",
    "virtual_samples",
]
