"""Makes batches on a thread of its own, which lives only while they are being asked for."""

import atexit
import os
import queue
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple

from . import _native

# Each field of some samples, as an array.
Columns = dict[str, Any]


class Request(NamedTuple):
    sampler: _native.EpochSampler
    epoch: int
    places: Sequence[int]


_Job = tuple[Request, Future[list[Columns]]]


class SpareCores:
    """Tells whether the trainer leaves room to make a batch ahead.

    One that keeps all cores busy loses more by the interruptions than the batch costs. Its load can be
    seen only while no batch is being made, so now and then none is.
    """

    _BUSY = 0.75
    _BATCHES_BETWEEN_LOOKS = 32

    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._since: tuple[float, float] | None = None
        self._left = 0

    def trainer_begins(self) -> None:
        self._since = (time.process_time(), time.perf_counter())

    def trainer_ends(self) -> None:
        if self._since:
            used, passed = time.process_time() - self._since[0], time.perf_counter() - self._since[1]
            self._left = self._BATCHES_BETWEEN_LOOKS if used < self._BUSY * self._cores * passed else 0
        self._since = None

    def take(self) -> bool:
        self._left -= 1
        return self._left >= 0


class Reader:
    """Where each request goes on from the last, it may make the next batch while the trainer works."""

    def __init__(self, start: Callable[[], _native.SampleReader], patience: float | None, cores: int) -> None:
        self._spare = SpareCores(cores)
        self._start = start
        self._patience = patience
        # Guards the thread and its queue. The garbage collector may call `stop` on a thread that holds it.
        self._lock = threading.RLock()
        self._thread: threading.Thread | None = None
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._ahead: _Job | None = None
        self._next_place: int | None = None
        _readers.add(self)

    def read(self, request: Request) -> list[Columns]:
        self._spare.trainer_ends()
        ahead, self._ahead = self._ahead, None
        places = list(request.places)
        request = request._replace(places=places)
        _, result = ahead if ahead and ahead[0] == request else self._submit(request)
        end = places[-1] + 1
        if places[0] == self._next_place == end - len(places) and self._spare.take():
            following = list(range(end, min(end + len(places), request.sampler.length(1))))
            self._ahead = self._submit(request._replace(places=following)) if following else None
        self._next_place = end
        batches = result.result()
        if self._ahead is None:
            self._spare.trainer_begins()
        return batches

    def stop(self) -> None:
        """Ends the thread and its pipelines. They start again when they are needed."""
        with self._lock:
            thread, self._thread = self._thread, None
            self._jobs.put(None)
            self._jobs = queue.SimpleQueue()
        if thread and thread is not threading.current_thread():
            thread.join()

    def _submit(self, request: Request) -> _Job:
        job: _Job = (request, Future())
        with self._lock:
            if self._thread is None:
                self._thread = threading.Thread(
                    target=self._serve, args=[self._jobs], name="gstvein", daemon=True
                )
                self._thread.start()
            self._jobs.put(job)
        return job

    def _serve(self, jobs: queue.SimpleQueue[_Job | None]) -> None:
        _forget_ended_threads()
        _threads.add(threading.get_native_id())
        pipelines: _native.SampleReader | None = None

        def close() -> None:
            nonlocal pipelines
            if pipelines:
                pipelines.close()
            pipelines = None

        while job := self._wait(jobs, close):
            request, result = job
            try:
                pipelines = pipelines or self._start()
                result.set_result(pipelines.read(*request))
            except Exception as error:
                close()
                result.set_exception(error)
            del job, result
        close()

    def _wait(self, jobs: queue.SimpleQueue[_Job | None], close: Callable[[], None]) -> _Job | None:
        try:
            return jobs.get(timeout=self._patience)
        except queue.Empty:
            with self._lock:
                if not jobs.empty():
                    return jobs.get()
                close()
                self._thread = None
                return None


_readers: weakref.WeakSet[Reader] = weakref.WeakSet()
# The system's ids of the readers' threads.
_threads: set[int] = set()


def _forget_ended_threads() -> None:
    _threads.difference_update([one for one in list(_threads) if not Path(f"/proc/self/task/{one}").exists()])


def _stop_all() -> None:
    for one in list(_readers):
        one.stop()
    # A reader that another thread has started again meanwhile would not end.
    stopped = _threads - {thread.native_id for thread in threading.enumerate()}
    # `join` returns before a thread's native destructors have run, and MKL's holds its allocator's lock.
    deadline = time.monotonic() + 5  # An id may have passed to another thread.
    while stopped & _threads and time.monotonic() < deadline:
        time.sleep(0.001)
        _forget_ended_threads()


# A thread of a running pipeline may hold a lock that the child would then never get.
os.register_at_fork(before=_stop_all)
atexit.register(_stop_all)
