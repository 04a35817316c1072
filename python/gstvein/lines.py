"""From a data set's arguments to launch lines. Values are set as properties, and never parsed in one."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Literal

import numpy as np

from . import _native

Settings = list[tuple[str, str, str]]
Line = tuple[str, Settings]
Scanner = str | os.PathLike[str] | Mapping[str, str | float | tuple[float, float]]

_ROI = " ! veinroi ! capsfilter name=roi"
# The finger is found in the capture as it is, and its ROI is then moved about as far as a detector errs.
_REAL_ROI = " ! veinroi name=cut ! capsfilter name=roi ! veinupload ! icdgperturb name=realperturb preset=roi"
_REAL_ELEMENTS = ("veinfilesrc", "realperturb")


def _text(value: object) -> str:
    """A mapping is one of ranges, such as {"level": (80, 120)}."""
    if isinstance(value, Mapping):
        ranges = [
            f"{name}={':'.join(map(str, np.ravel(one)))}" for name, one in value.items() if name != "base"
        ]
        return ",".join([value["base"], *ranges] if "base" in value else ranges)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _absolute(path: str | os.PathLike[str]) -> str:
    """A worker may start after the program has changed its folder."""
    return str(Path(path).absolute())


def check_pair(name: str, pair: tuple[int, int] | None, low: int, high: int) -> None:
    numbers = pair if isinstance(pair, tuple | list) else ()
    if pair is not None and [isinstance(one, Integral) and low <= one <= high for one in numbers] != [
        True,
        True,
    ]:
        raise ValueError(f"{name}={pair!r} is not a pair of whole numbers from {low} to {high}")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What a stream holds. `Content` describes each field."""

    identities: int = 100
    samples: int = 10
    first_identity: int = 0
    seed: int = 0
    model: str | os.PathLike[str] = "default"
    preset: Literal["default", "paper"] = "default"
    framing: Literal["whole", "crossing"] | None = None
    scanner: Scanner = "default"
    frame_size: tuple[int, int] | None = None
    roi: bool = True
    roi_size: tuple[int, int] = (300, 100)
    real: str | os.PathLike[str] | None = None
    real_share: float | None = None
    perturb_real: bool = True
    device: str = "cpu"
    pipeline: str | None = None
    settings: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_pair("frame_size", self.frame_size, 16, 8192)
        check_pair("roi_size", self.roi_size, 1, 8192)
        if self.real_share is not None and not 0 <= self.real_share <= 1:
            raise ValueError(f"real_share={self.real_share} is not a share from 0 to 1")
        if (self.real is None and self.real_share) or (self.real is not None and self.real_share is None):
            raise ValueError("real and real_share go together: give a folder of captures, and its share")
        if self.preset not in ("default", "paper"):
            raise ValueError(f"preset={self.preset!r} is neither 'default' nor 'paper'")
        if self.pipeline is not None:
            unused = [
                name
                for name, value in vars(Recipe()).items()
                if name not in ("pipeline", "settings") and getattr(self, name) != value
            ]
            if unused:
                raise ValueError(
                    f"{', '.join(unused)} would have no effect beside pipeline: write it into the line"
                )
            if not self.pipeline.strip():
                raise ValueError("pipeline is empty")

    def lines(self) -> list[tuple[Line, float]]:
        """Each line with its share. One with no share is left out, and so are its classes."""
        if self.pipeline is not None:
            return [((self.pipeline, self._given()), 1)]
        share = self.real_share or 0
        synthetic = self._synthetic()
        lines = [(synthetic, 1 - share)]
        if self.real is not None:
            frame = next(
                value for element, name, value in synthetic[1] if (element, name) == ("frame", "caps")
            )
            lines.append((self._real(self.real, frame), share))
        return [(line, share) for line, share in lines if share > 0]

    def _given(self) -> Settings:
        given = []
        for key, value in self.settings.items():
            element, dot, name = key.partition(".")
            if not dot:
                raise ValueError(f"the setting {key!r} is not of the form 'element.property'")
            given.append((element, name.replace("_", "-"), _text(value)))
        return given

    def _roi_caps(self) -> Settings:
        return (
            [("roi", "caps", "video/x-raw,width={:d},height={:d}".format(*self.roi_size))] if self.roi else []
        )

    def _synthetic(self) -> Line:
        model = self.model if self.model in ("default", "none") else _absolute(self.model)
        made = _native.recipe(
            self.preset == "paper",
            str(model),
            self.framing or "",
            self.frame_size or (0, 0),
            _text(self.scanner),
        )
        settings = [one for one in made if self.roi or one[0] != "veinroi"]
        for name in ("identities", "samples", "first_identity", "seed", "device"):
            settings.append(("veintopologysrc", name.replace("_", "-"), _text(getattr(self, name))))
        settings += [one for one in self._given() if self.real is None or one[0] not in _REAL_ELEMENTS]
        return _native.GENERATING_LINE + (_ROI if self.roi else ""), settings + self._roi_caps()

    def _real(self, folder: str | os.PathLike[str], frame_caps: str) -> Line:
        settings = [
            ("veinfilesrc", "location", _absolute(folder)),
            ("veinupload", "device", self.device),
            *self._roi_caps(),
        ]
        settings += [one for one in self._given() if one[0] in (*_REAL_ELEMENTS, "veinroi")]
        if self.perturb_real:
            settings.insert(0, ("realperturb", "seed", _text(self.seed)))
        if not self.roi:
            line = "veinfilesrc" + (" ! icdgperturb name=realperturb stage=both" if self.perturb_real else "")
            size = ("frame", "caps", frame_caps + ",pixel-aspect-ratio=1/1")
            return line + " ! videoscale ! capsfilter name=frame ! veinupload", [*settings, size]
        if not self.perturb_real:
            return f"veinfilesrc{_ROI} ! veinupload", settings
        again = [("again", *self._roi_caps()[0][1:]), ("cut", "normalise", "none")]
        return f"veinfilesrc{_REAL_ROI} ! veinroi ! capsfilter name=again", settings + again
