"""What the three kinds of data set share: their arguments, their epoch, and making samples."""

import operator
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

from . import _native
from .lines import Recipe, Scanner, check_pair
from .reader import Columns, Reader, Request
from .shared import Shared

Sample = dict[str, Any]
_LAST_EPOCH = 2**31 - 1
# Pipelines in the trainer's own process stop after this many seconds without a request.
_PATIENCE = 2


class Content(TypedDict, total=False):
    """The arguments of VeinSamples, VeinDataset and VeinStream.

    A sample is a dictionary. `image` is uint8, (1, H, W). `label` is its class: synthetic fingers come first,
    and real ones follow. `identity` and `index` are its numbers in its own source, and `synthetic` is false
    for a capture. With `masks` or `landmarks`, `labelled` is false for a sample whose arrays mean nothing.
    """

    identities: int
    """The number of synthetic fingers."""
    samples: int
    """The samples of each in an epoch."""
    first_identity: int
    """The number of the first finger."""
    seed: int
    """Another seed gives other fingers."""
    model: str | os.PathLike[str]
    """A renderer from `vein train renderer`, or "none" for the closed form."""
    preset: Literal["default", "paper"]
    """"paper" follows FVeinSyn wherever our defaults differ."""
    framing: Literal["whole", "crossing"] | None
    """The whole finger, or its middle crossing the frame. None takes the model's."""
    scanner: Scanner
    """Either "default", "random", a JSON file, or a dictionary of ranges such as {"level": (80, 120)}."""
    frame_size: tuple[int, int] | None
    """(width, height) of the synthetic frames. None takes the model's."""
    roi: bool
    """False gives whole frames. Real ones are then scaled to the synthetic size, with borders."""
    roi_size: tuple[int, int]
    """(width, height) of the ROIs."""
    real: str | os.PathLike[str] | None
    """A folder of captures to mix in."""
    real_share: float | None
    """Their share of the samples, from 0 to 1. A side with no share has no classes."""
    perturb_real: bool
    """Real samples pass through icdgperturb, so that none comes twice."""
    device: object
    """"cuda" or "cuda:N" gives images and masks in GPU memory."""
    pipeline: str | None
    """A launch line with no sink, in place of all the arguments above."""
    settings: Mapping[str, object] | None
    """Any property, as in {"icdgperturb.max-rotation": 5}. The real side's icdgperturb is "realperturb"."""
    masks: bool
    """Adds `masks`: finger, veins and joints as 0 and 255, (3, H, W)."""
    landmarks: bool
    """Adds `landmarks` (root, joints, tip) and `roi` (the ROI's corners), each (4, 2), in pixels."""
    geometry: bool
    """Adds `geometry`, for `correspondence`. It is not a format to store."""
    vessels: bool
    """Adds `vessels`, for `vessel_graph`."""
    values: bool
    """Adds `values`: all that was drawn, by name. A value that was not drawn is NaN."""
    transform: Callable[[Sample], Any] | None
    """A function that takes a sample and returns one."""
    threads: int | None
    """None takes 1 in a worker, or else this rank's share of the cores. It changes no byte."""


class Ordering(NamedTuple):
    shuffle: bool = False
    identities: int = 0
    samples: int = 0
    shuffle_repeats: bool = False

    @property
    def unit(self) -> int:
        return max(self.identities * self.samples, 1)

    @classmethod
    def of(cls, shuffle: bool, pk: tuple[int, int] | None) -> "Ordering":
        check_pair("pk", pk, 1, 2**20)
        if pk is not None and not shuffle:
            raise ValueError("batches of identities are always shuffled: give pk or shuffle=False")
        return cls(shuffle, *(pk or (0, 0)))


def checked_ranks(rank: int | None, world_size: int | None) -> tuple[int, int] | None:
    if rank is None and world_size is None:
        return None
    if rank is None or world_size is None or not 0 <= rank < world_size:
        raise ValueError(f"rank={rank} and world_size={world_size} do not go together")
    return rank, world_size


def checked_index(index: int, length: int) -> int:
    if not -length <= operator.index(index) < length:
        raise IndexError(f"index {index} is out of range for {length} samples")
    return operator.index(index) % length


def _cores() -> int:
    """This rank's share."""
    return max(len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", "1")), 1)


def rows_of(columns: Columns) -> list[Sample]:
    """Numbers become Python's own, and arrays are views."""
    count = len(columns["label"])

    def entries(column: Any) -> Any:
        if isinstance(column, dict):
            return [
                dict(zip(column, row, strict=True))
                for row in zip(*map(entries, column.values()), strict=True)
            ]
        return column.tolist() if getattr(column, "ndim", 0) == 1 else [column[i] for i in range(count)]

    rows: list[Sample] = entries(columns)
    return rows


class Source:
    def __init__(self, **content: Unpack[Content]) -> None:
        if unknown := content.keys() - Content.__annotations__.keys():
            raise TypeError(f"{type(self).__name__}() got an unexpected keyword argument {min(unknown)!r}")
        given: dict[str, Any] = dict(content)
        self._fields = [
            bool(given.pop(name, False)) for name in ("masks", "landmarks", "geometry", "vessels")
        ]
        self._values = _native.DRAWN_VALUES if given.pop("values", False) else []
        self._threads = operator.index(given.pop("threads", None) or 0)
        self.transform: Callable[[Sample], Any] | None = given.pop("transform", None)
        if self.transform is not None and not callable(self.transform):
            raise TypeError("transform must be a function of one sample, such as a v2.Compose")
        given.update(device=str(given.get("device", "cpu")), settings=given.get("settings") or {})
        recipe = Recipe(**given)
        self._lines, self._shares = zip(*recipe.lines(), strict=True)
        self._on_gpu = recipe.device != "cpu"
        self._shared = Shared()
        if recipe.pipeline is None and self._inputs is None:
            raise ValueError(
                "a data set plays its sources itself: settings cannot make them live, endless or short"
            )

    @property
    def epoch(self) -> int:
        """The epoch that the next pass gives."""
        return int(self._shared.fields.epoch)

    def set_epoch(self, epoch: int) -> None:
        """Chooses the samples of the next pass, in workers too. Every rank must choose the same."""
        if not 0 <= operator.index(epoch) <= _LAST_EPOCH:
            raise ValueError(f"epoch {epoch} is not from 0 to {_LAST_EPOCH}")
        shared = self._shared.fields
        if epoch != shared.epoch:
            shared.begun = shared.in_workers = False
        shared.epoch, shared.chosen = epoch, True

    def __getstate__(self) -> dict[str, Any]:
        native = ("_inputs", "_samplers", "_reader", "_waiting")
        return {name: value for name, value in vars(self).items() if name not in native}

    def __del__(self) -> None:
        self._stop()

    @cached_property
    def _inputs(self) -> _native.LoaderInputs | None:
        """None for a line that can only be read as it comes."""
        endings = "stop,repeat" if len(self._lines) > 1 else "stop"
        return _native.plan(self._lines, ",".join(str(float(share)) for share in self._shares), endings)

    def _planned_inputs(self, wanted: str) -> _native.LoaderInputs:
        if self._inputs is None:
            raise _native.VeinError(
                f"this pipeline is read as it comes, so it cannot {wanted}. For that, start it with "
                "veintopologysrc or veinfilesrc, not live and for one epoch, and do not fork it"
            )
        return self._inputs

    @cached_property
    def _samplers(self) -> dict[Ordering, _native.EpochSampler]:
        return {}

    def _sampler(self, ordering: Ordering) -> _native.EpochSampler:
        if ordering not in self._samplers:
            inputs = self._planned_inputs("be indexed or give batches of identities")
            self._samplers[ordering] = inputs.sampler(_native.Ordering(*ordering))
        return self._samplers[ordering]

    def _reading_options(self) -> tuple[int, _native.Fields]:
        if self._on_gpu and self._in_worker():
            raise _native.VeinError(
                "a GPU's samples are made by threads of the trainer's process: use num_workers=0"
            )
        masks, landmarks, geometry, vessels = self._fields
        return self._threads or (1 if self._in_worker() else _cores()), _native.Fields(
            masks, landmarks, geometry, vessels, self._values
        )

    def _read(self, ordering: Ordering, epoch: int, places: Sequence[int]) -> list[Columns]:
        # A forked worker needs a reader of its own.
        if "_reader" not in vars(self) or self._reader[0] != os.getpid():
            start = partial(
                _native.SampleReader, self._planned_inputs("be indexed"), *self._reading_options()
            )
            self._reader: tuple[int, Reader] = (
                os.getpid(),
                Reader(start, None if self._in_worker() else _PATIENCE, _cores()),
            )
        return self._reader[1].read(Request(self._sampler(ordering), epoch, places))

    def _stop(self) -> None:
        if "_reader" in vars(self):
            self._reader[1].stop()

    @contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._stop()
            raise

    def _rows(self, batches: list[Columns]) -> list[Sample]:
        return [row for columns in batches for row in rows_of(columns)]

    def _transformed(self, sample: Sample) -> Any:
        return self.transform(sample) if self.transform else sample

    def _in_worker(self) -> bool:
        return False
