"""An indexed data set, and its sampler."""

import itertools
import operator
import uuid
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

from torch.utils.data import Dataset, Sampler

from .source import Content, Ordering, Sample, checked_index, checked_ranks
from .state import Progress, restored, saved
from .tensors import TensorSource

# An epoch may hold only a part of a real set, so even this order takes another part in each.
_PLAIN = Ordering(shuffle_repeats=True)
_CHUNK = 1024


class Index(int):
    """An index that also carries its place in the sampler's order, which batches of identities need."""

    owner: str
    order: tuple[Ordering, int]
    place: int


class VeinSamples(TensorSource, Dataset[Sample]):
    """A map-style PyTorch data set that makes each sample when it is asked for."""

    def __init__(self, **content: Unpack[Content]) -> None:
        super().__init__(**content)
        self._length = self._sampler(_PLAIN).length(1)
        self._name = uuid.uuid4().hex

    @property
    def num_classes(self) -> int:
        """The classes run from 0 to one less than this."""
        return self._sampler(_PLAIN).classes

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Sample:
        return next(iter(self.__getitems__([index])))

    def __getitems__(self, indices: Sequence[int]) -> Sequence[Sample]:
        with self._stopping_on_error():
            plain = (_PLAIN, self.epoch)
            wanted = [
                (one.order, one.place)
                if type(one) is Index and one.owner == self._name
                else (plain, checked_index(one, self._length))
                for one in indices
            ]
            batches = []
            for (ordering, epoch), run in itertools.groupby(wanted, operator.itemgetter(0)):
                batches += self._read(ordering, epoch, [place for _, place in run])
            return self._samples(batches)

    def sampler(
        self, *, pk: tuple[int, int] | None = None, rank: int | None = None, world_size: int | None = None
    ) -> "VeinSampler":
        """Shuffles, and gives new samples after each set_epoch. It is split only if it is given a rank.

        With `pk=(P, K)`, every run of P x K samples has K samples of each of P fingers.
        """
        return VeinSampler(self, Ordering.of(True, pk), checked_ranks(rank, world_size) or (0, 1))


class VeinSampler(Sampler[int]):
    def __init__(self, data: VeinSamples, ordering: Ordering, ranks: tuple[int, int]) -> None:
        self._data = data
        self._ordering = ordering
        self._rank, self._ranks = ranks
        self._length = data._sampler(ordering).length(self._ranks)
        self._progress: Progress | None = None
        self._resumed: Progress | None = None

    @property
    def epoch(self) -> int:
        return self._data.epoch

    def set_epoch(self, epoch: int) -> None:
        """The same as its data set's."""
        self._data.set_epoch(epoch)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[int]:
        never_set = not self._data._shared.fields.chosen
        if never_set and self._progress and self._progress.position == self._length:
            warnings.warn(
                "this pass repeats the last one: call the sampler's set_epoch before each", stacklevel=2
            )
        self._progress = None
        return self._indices()

    def state_dict(self) -> dict[str, Any]:
        progress = self._resumed or self._progress or Progress(self.epoch, self._ranks)
        return saved(progress, self._data._planned_inputs("be resumed"), self._ordering)

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next pass go on from `state`, unless a later epoch is chosen."""
        with self._data._stopping_on_error():
            resumed = restored(state, self._data._planned_inputs("be resumed"), self._ordering, self._ranks)
        if resumed.epoch >= self.epoch:
            self.set_epoch(resumed.epoch)
        self._resumed = resumed

    def _indices(self) -> Iterator[int]:
        resumed, self._resumed = self._resumed, None
        progress = resumed if resumed and resumed.epoch == self.epoch else Progress(self.epoch, self._ranks)
        self._progress = progress
        sampler, order = self._data._sampler(self._ordering), (self._ordering, progress.epoch)
        first, end = self._rank * self._length, (self._rank + 1) * self._length
        for start in range(first + progress.position, end, _CHUNK):
            for place, plain in enumerate(
                sampler.plain_places(progress.epoch, start, min(start + _CHUNK, end)), start
            ):
                index = Index(plain)
                index.owner, index.order, index.place = self._data._name, order, place
                progress.position += 1
                yield index
