"""The stream as a PyTorch data set."""

import multiprocessing.context
from typing import Any

import numpy as np
import torch
import torch.distributed
from torch.utils.data import IterableDataset, get_worker_info
from torch.utils.dlpack import from_dlpack

from ._native import DeviceArray
from .passes import Sample
from .stream import VeinStream


class VeinDataset(VeinStream, IterableDataset[Sample]):
    """A VeinStream of tensors, which loader workers and ranks split by themselves."""

    def __getstate__(self) -> dict[str, Any]:
        # A spawned worker has no process group to ask.
        spawning = multiprocessing.context.get_spawning_popen() is not None
        return super().__getstate__() | ({"_stated_ranks": self._ranks()} if spawning else {})

    def _ranks(self) -> tuple[int, int]:
        if self._stated_ranks is None and torch.distributed.is_initialized():
            return torch.distributed.get_rank(), torch.distributed.get_world_size()
        return super()._ranks()

    def _workers(self) -> tuple[int, int]:
        worker = get_worker_info()
        return (worker.id, worker.num_workers) if worker else (0, 1)

    def _in_worker(self) -> bool:
        return get_worker_info() is not None

    def _convert(self, sample: Sample) -> Sample:
        return {name: _as_tensor(one) for name, one in sample.items()}


def _as_tensor(value: object) -> object:
    if isinstance(value, np.ndarray):
        return torch.from_numpy(value)
    return from_dlpack(value) if isinstance(value, DeviceArray) else value
