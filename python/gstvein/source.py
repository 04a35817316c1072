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
    """What a data set holds. docs/training.md describes each argument."""

    identities: int
    samples: int
    first_identity: int
    seed: int
    model: str | os.PathLike[str]
    preset: Literal["default", "paper"]
    framing: Literal["whole", "crossing"] | None
    scanner: Scanner
    frame_size: tuple[int, int] | None
    roi: bool
    roi_size: tuple[int, int]
    real: str | os.PathLike[str] | None
    real_share: float | None
    perturb_real: bool
    device: object
    pipeline: str | None
    settings: Mapping[str, object] | None
    masks: bool
    landmarks: bool
    geometry: bool
    vessels: bool
    values: bool
    transform: Callable[[Sample], Any] | None
    threads: int | None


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
