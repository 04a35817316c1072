"""`vein generate --scheduler`: ranges of identities as Dask tasks. `vein` hands over the job as JSON."""

import asyncio
import importlib
import json
import logging
import math
import signal
import sys
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path

import dask.config
from dask.utils import parse_timedelta
from distributed import Client, KilledWorker, Security, as_completed, get_worker
from distributed.comm.core import connect as open_comm

from . import _native

# A task of this many images takes about ten seconds, beside which its start costs little.
_IMAGES_IN_A_TASK = 1000
_TASKS_FOR_A_THREAD = 4
_RETRIES = 2


@dataclass(frozen=True)
class Job:
    settings: list[tuple[str, str, str]]
    folder: Path
    version: str

    def write(self, identities: range, threads: int) -> int:
        """Returns the number of images that were not there yet."""
        first = ("veintopologysrc", "first-identity", str(identities.start))
        return _native.generate(
            [*self.settings, first, ("veintopologysrc", "identities", str(len(identities)))], threads
        )

    def work(self, identities: range) -> int:
        """The same on a worker. The manifest refuses one whose model or settings differ."""
        try:
            return self._checked_write(identities)
        except _native.VeinError as error:
            raise _native.VeinError(
                f"the worker at {get_worker().address} is refused or has failed: {error}"
            ) from None

    def _checked_write(self, identities: range) -> int:
        if _native.version != self.version:
            raise _native.VeinError(f"it has gst-vein {_native.version}, not {self.version}")
        if not (self.folder / "manifest.json").exists():
            raise _native.VeinError(
                f"it cannot see {self.folder}, which must lie on a file system that all share"
            )
        return self.write(identities, 1)


def ranges(identities: range, samples: int, shard_size: int, threads: int) -> list[range]:
    """Where there are enough, the ranges end with shards, so that no two tasks have to merge one."""
    even = math.ceil(len(identities) / (threads * _TASKS_FOR_A_THREAD))
    size = max(min(_IMAGES_IN_A_TASK // samples, even), 1)
    whole_shards = shard_size // math.gcd(shard_size, samples)
    if whole_shards <= even:
        size = max(size // whole_shards, 1) * whole_shards
    starts = range(identities.start // size * size, identities.stop, size)
    return [range(max(start, identities.start), min(start + size, identities.stop)) for start in starts]


async def greet(address: str, patience: float) -> None:
    """A Client would wait for ever on something that listens and says nothing."""
    arguments = Security().get_connection_args("client")
    (await asyncio.wait_for(open_comm(address, patience, **arguments), patience)).abort()


def connect(address: str) -> Client:
    """Dask's own setting says how long to wait, for the scheduler and then for its first worker."""
    patience = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    try:
        asyncio.run(greet(address, patience))
        client = Client(address, timeout=patience)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise _native.VeinError(f"no Dask scheduler answers at {address}. {error}".rstrip(". ")) from None
    try:
        client.wait_for_workers(1, timeout=patience)
    except TimeoutError:
        client.close()
        raise _native.VeinError(f"the scheduler at {address} has had no worker for {patience:g} s") from None
    return client


def check_workers(client: Client, job: Job, done: range) -> None:
    """Has every worker go over identities that are finished. One that joins later is checked by its tasks."""
    # A worker that is sent a task which it cannot import shuts down.
    for worker, result in client.run(importlib.import_module, __name__, on_error="return").items():
        if isinstance(result, Exception):
            raise _native.VeinError(f"the worker at {worker} cannot import gstvein: {result}")
    # Each task goes to its own worker if that is still there.
    client.gather(
        [
            client.submit(job.work, done, workers=[worker], allow_other_workers=True, pure=False)
            for worker in client.nthreads()
        ]
    )


def generate(client: Client, job: Job, identities: range, samples: int, shard_size: int) -> int:
    # This writes the manifest, and finds a fault in the settings or the folder before any worker does.
    written = job.write(identities[:1], 0)
    check_workers(client, job, identities[:1])
    parts = ranges(identities, samples, shard_size, max(sum(client.nthreads().values()), 1))
    tasks = client.map(job.work, parts, retries=_RETRIES, pure=False)
    shown = time.monotonic()
    for finished, task in enumerate(as_completed(tasks), 1):
        written += task.result()
        # Dask would make a result again that is still wanted when its worker dies.
        task.release()
        if time.monotonic() - shown > 10:
            shown = time.monotonic()
            print(f"{finished}/{len(tasks)} ranges, {written} images written", file=sys.stderr)
    # The last writer draws the contact sheet, and clears up after any worker that was killed.
    job.write(identities[:1], 0)
    return written


def main(text: str) -> None:
    given = json.loads(text)
    job = Job([tuple(one) for one in given["settings"]], Path(given["folder"]).absolute(), _native.version)
    identities = range(given["first-identity"], given["first-identity"] + given["identities"])
    logging.getLogger("distributed").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    start = time.monotonic()
    try:
        with connect(given["scheduler"]) as client:
            written = generate(client, job, identities, given["samples"], given["shard-size"])
    except KeyboardInterrupt:
        print("vein: stopped. Run the same command again to go on", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    except (RuntimeError, KilledWorker, OSError, CancelledError) as error:
        sys.exit(f"vein: {error}")
    there = len(identities) * given["samples"] - written
    print(_native.describe_result(given["folder"], written, there, time.monotonic() - start))


if __name__ == "__main__":
    # Workers find the tasks' code by the module's real name.
    from gstvein import cluster

    cluster.main(sys.argv[1])
