"""Epochs of samples as NumPy arrays, split between ranks."""

import os
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Unpack

from . import _native
from .live import LivePass
from .source import Content, Ordering, Sample, Source, checked_ranks
from .state import Progress, restored, saved, stretches

# Samples that are made at once.
_CHUNK = 32
_CHUNK_ON_GPU = 256


class VeinStream(Source):
    """Samples as dictionaries of NumPy arrays and numbers. Each pass over it is one epoch.

    It needs no PyTorch. `pk` is as for the sampler. `rank` and `world_size` default to those of
    torch.distributed, or else to RANK and WORLD_SIZE. Rank 0 of 1 gives every rank the whole epoch.
    """

    _waiting: LivePass | None = None

    def __init__(
        self,
        *,
        shuffle: bool = True,
        pk: tuple[int, int] | None = None,
        rank: int | None = None,
        world_size: int | None = None,
        **content: Unpack[Content],
    ) -> None:
        self._ordering = Ordering.of(shuffle, pk)
        self._stated_ranks = checked_ranks(rank, world_size)
        self._progress: Progress | None = None
        self._resumed: Progress | None = None
        super().__init__(**content)
        if self._inputs is not None or pk is not None:
            self._shard()

    @cached_property
    def num_classes(self) -> int:
        """The classes run from 0 to one less than this."""
        if self._inputs is not None:
            return self._sampler(self._ordering).classes
        self._waiting = self._waiting or self._open_live()
        if not (classes := self._waiting.classes()):
            raise _native.VeinError("this pipeline does not say in advance how many fingers it has")
        return classes

    def __len__(self) -> int:
        """The samples that this rank gets in an epoch."""
        if self._inputs is None:
            raise TypeError("this pipeline is read as it comes, so its length is not known")
        return len(self._shard())

    def __iter__(self) -> Iterator[Sample]:
        if self._inputs is None:
            waiting, self._waiting = self._waiting, None
            if waiting and self._in_worker():
                raise _native.VeinError(
                    "num_classes has opened this stream in the main process: use num_workers=0"
                )
            return waiting or self._open_live()
        self._progress = self._take_resumed() or self._fresh_progress()
        self._check_workers(self._progress)
        return self._pass(self._progress)

    def state_dict(self) -> dict[str, Any]:
        """The place after the last sample that was given. It is the same on every rank."""
        inputs = self._planned_inputs("be resumed")
        if self._shared.fields.in_workers and not self._in_worker():
            raise _native.VeinError(
                "only the loader knows how far its workers have come: use torchdata's "
                "StatefulDataLoader and its state_dict. Between epochs, save the epoch's number"
            )
        progress = self._resumed or self._progress
        if progress is None or (progress.epoch != self.epoch and not self._in_worker()):
            progress = self._fresh_progress()
        return saved(progress, inputs, self._ordering)

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next pass go on from `state`, in its epoch. No skipped sample is made."""
        with self._stopping_on_error():
            resumed = restored(state, self._planned_inputs("be resumed"), self._ordering, self._ranks()[1])
        # A loader hands on its state only when the next pass starts, when a later epoch may be waiting.
        if resumed.epoch >= self.epoch or self._shared.fields.begun:
            self.set_epoch(resumed.epoch)
        self._resumed = resumed

    def _fresh_progress(self) -> Progress:
        return Progress(self.epoch, self._ranks()[1], *self._workers())

    def _take_resumed(self) -> Progress | None:
        resumed, self._resumed = self._resumed, None
        return resumed if resumed and resumed.epoch == self.epoch else None

    def _check_workers(self, progress: Progress) -> None:
        if progress.position > 0 and (progress.worker, progress.workers) != self._workers():
            raise _native.VeinError(
                f"the state was saved in mid-epoch by {progress.workers} worker(s), not {self._workers()[1]}"
            )

    def _pass(self, progress: Progress) -> Iterator[Sample]:
        # An IterableDataset of the user's own may go through this one in each of its workers.
        own = stretches(len(self), self._ordering.unit, progress.workers)[progress.worker]
        left = self._shard()[own.start + progress.position : own.stop]
        chunk = _CHUNK_ON_GPU if self._on_gpu else _CHUNK
        try:
            for start in range(0, len(left), chunk):
                for sample in self._rows(
                    self._read(self._ordering, progress.epoch, left[start : start + chunk])
                ):
                    self._advance(progress, progress.position, progress.position + 1)
                    yield self._transformed(sample)
        finally:
            self._stop()

    def _advance(self, progress: Progress, start: int, end: int) -> None:
        shared = self._shared.fields
        if start == 0 and shared.begun and not shared.chosen:
            warnings.warn("this pass repeats the last one: call set_epoch before each", stacklevel=3)
        if progress.epoch == shared.epoch:
            # A look at the first sample is no pass.
            shared.begun |= progress.worker == 0 and end > 1
            shared.in_workers = self._in_worker()
        progress.position = end

    def _open_live(self) -> LivePass:
        if self._workers()[1] > 1:
            raise _native.VeinError(
                "this pipeline is read as it comes, "
                "so each worker would get the same samples: use num_workers=0"
            )
        if self._ranks()[1] > 1 and re.search(r"vein(topology|file)src", self._lines[0][0]):
            raise _native.VeinError(
                "this pipeline is read as it comes, so ranks cannot split it. "
                "If each has a line of its own, give rank=0 and world_size=1"
            )
        reader = _native.LineReader(self._lines[0], *self._reading_options())
        return LivePass(reader, lambda batches: self._transformed(self._rows(batches)[0]))

    def _shard(self) -> range:
        rank, ranks = self._ranks()
        length = self._sampler(self._ordering).length(ranks)
        return range(rank * length, (rank + 1) * length)

    def _ranks(self) -> tuple[int, int]:
        return self._stated_ranks or (
            int(os.environ.get("RANK", "0")),
            int(os.environ.get("WORLD_SIZE", "1")),
        )

    def _workers(self) -> tuple[int, int]:
        return 0, 1
