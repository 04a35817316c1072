"""Streams that involve other processes: the examples, a feeding pipeline, and what is left behind."""

import contextlib
import itertools
import json
import os
import re
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from gstvein import VeinError, VeinStream
from support import ROOT, generate, play, run, samples, succeed, tree, wait_until

LINE = (
    "veintopologysrc identities=30 samples=10 shuffle=true ! "
    "video/x-raw,width=190,height=96 ! raganrender model=none"
)


def python(code):
    return succeed(sys.executable, "-c", code).stdout


def test_numpy_users_need_no_pytorch():
    code = (
        "import sys; sys.modules['torch'] = None; import gstvein; "
        "print(type(next(iter(gstvein.VeinStream()))['image']))"
    )
    assert "numpy.ndarray" in python(code)


def test_a_reader_thread_has_wholly_ended_before_a_fork():
    python("""
import os, threading
left = []
# Registered first, so it runs last.
os.register_at_fork(before=lambda: left.append(os.path.exists(f"/proc/self/task/{reader}")))
import gstvein
data = gstvein.VeinSamples(identities=2, samples=2)
for _ in range(30):
    data[0]
    (reader,) = (one.native_id for one in threading.enumerate() if one.name == "gstvein")
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)
assert left == [False] * 30, left
""")


def test_the_sink_plays_before_a_frame_can_reach_it():
    """Otherwise a short stream can end first, and wait for the very thread that starts the sink."""
    code = "import gstvein; list(gstvein.VeinStream(identities=1, samples=1))"
    log = succeed(sys.executable, "-c", code, env=os.environ | {"GST_DEBUG": "GST_STATES:4"}).stderr
    sink, at_each_start = None, []
    for element, change in re.findall(r"<(\S+)>\S* notifying about state-changed (\w+ to \w+)", log):
        if "appsink" in element:
            sink = change
        elif "veintopologysrc" in element and change == "READY to PAUSED":
            at_each_start.append(sink)
    assert set(at_each_start) == {"PAUSED to PLAYING"}


def test_leaving_a_loop_or_raising_in_it_leaves_no_thread_or_process():
    python("""
import multiprocessing, psutil, time, torch, gstvein
data = gstvein.VeinDataset(threads=3)
me = psutil.Process()
for workers in [0, 2]:
    for failing in [False, True]:
        before = {thread.id for thread in me.threads()}
        try:
            for batch in torch.utils.data.DataLoader(data, batch_size=None, num_workers=workers):
                assert me.num_threads() > len(before) or me.children()
                if failing:
                    raise LookupError
                break
        except LookupError:
            pass
        deadline = time.monotonic() + 30
        while me.children() or {thread.id for thread in me.threads()} - before:
            assert time.monotonic() < deadline, (workers, failing)
            # On a busy machine PyTorch terminates a slow worker without waiting for it. This collects it.
            multiprocessing.active_children()
            time.sleep(0.05)
""")


@pytest.mark.parametrize(("given", "workers"), [("", 2), ("pipeline='appsrc is-live=true'", 0)])
def test_ctrl_c_ends_a_trainer_that_works_or_waits(given, workers):
    code = f"""
import signal, torch, gstvein
signal.signal(signal.SIGINT, signal.default_int_handler)
batches = iter(torch.utils.data.DataLoader(gstvein.VeinDataset({given}), num_workers={workers}))
print(flush=True)
while True: next(batches)
"""
    trainer = psutil.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    trainer.stdout.readline()
    time.sleep(0.3)
    everyone = [trainer, *trainer.children(recursive=True)]
    assert len(everyone) == 1 + workers
    for process in everyone:
        process.send_signal(signal.SIGINT)
    assert b"KeyboardInterrupt" in trainer.communicate(timeout=60)[1]
    assert not psutil.wait_procs(everyone, timeout=30)[1]


@contextlib.contextmanager
def feeding(line, folder):
    """Runs `line` into a socket, whose path has to be short."""
    sink = "! unixfdsink socket-path=feed sync=false wait-for-connection=true"
    with (
        subprocess.Popen(["gst-launch-1.0", "-q", *f"{line} {sink}".split()], cwd=folder) as feeder,
        contextlib.chdir(folder),
    ):
        try:
            wait_until((folder / "feed").exists)
            yield
            assert feeder.wait(60) == 0
        finally:
            feeder.kill()


@pytest.mark.parametrize("line", [LINE, LINE + " ! veinroi ! veinmix", LINE.split(" !")[0]])
def test_another_process_feeds_a_slow_trainer_every_sample_with_its_labels(line, tmp_path):
    wanted = {"masks": True, "landmarks": True}
    with feeding(line, tmp_path):
        stream = VeinStream(pipeline="unixfdsrc socket-path=feed", **wanted)
        assert stream.num_classes == 30
        time.sleep(1)
        received = list(stream)
    direct = VeinStream(pipeline=line, **wanted)
    for one, other in zip(received, direct, strict=True):
        assert one["labelled"]
        assert all(np.array_equal(one[name], other[name]) for name in other)


def test_a_socket_with_no_feeder_is_named(tmp_path):
    with contextlib.chdir(tmp_path), pytest.raises(VeinError, match="nothing feeds the socket absent"):
        list(VeinStream(pipeline="unixfdsrc socket-path=absent"))


def test_the_training_example_learns_under_torchrun_with_two_ranks(captures, tmp_path):
    ranks = [
        "--nproc-per-node",
        2,
        "--rdzv-backend",
        "c10d",
        "--rdzv-endpoint",
        "127.0.0.1:0",
        "--local-addr",
        "127.0.0.1",
    ]
    sizes = ["--identities", 4, "--samples", 48, "--epochs", 4, "--batch", 12]
    output = succeed(
        "env",
        "GLOO_SOCKET_IFNAME=lo",
        "torchrun",
        *ranks,
        ROOT / "examples" / "train.py",
        captures,
        "-o",
        tmp_path / "r.pt",
        *sizes,
    ).stdout
    losses = [float(loss) for loss in re.findall(r"pretraining \d: loss (\S+), 192 samples, 0 real", output)]
    assert len(losses) == 4
    assert losses[-1] < 0.5 * np.log(4), "half the loss of a guess"
    assert "256 samples, 64 real" in output
    assert (tmp_path / "r.pt").exists()


def test_the_shard_example_reads_every_sample(tmp_path):
    generate(tmp_path, "--identities", 7, "--format", "webdataset", "--set", "veinsink.shard-size=20")
    output = succeed(sys.executable, ROOT / "examples" / "read_shards.py", tmp_path).stdout
    assert "(64, 100, 300)" in output
    assert "70 samples of 7 fingers" in output


def test_a_mixed_set_keeps_origins_shares_and_fingers_apart(captures, tmp_path):
    succeed(ROOT / "pipelines" / "mix.sh", tmp_path / "mixed", captures)
    stored = samples(tmp_path / "mixed")
    assert [one.says("origin") for one in stored] == ["synthetic"] * 30 + ["real"] * 10
    for folder, ones in itertools.groupby(stored, lambda one: int(one.place.parent.name)):
        assert {int(one.says("identity")) for one in ones} == {folder % 10}
    assert (tmp_path / "mixed").stat().st_mode & 0o077 == 0
    findings = json.loads(run("vein", "audit", tmp_path / "mixed", "--json", "-").stdout)["findings"]
    # The stand-ins for real fingers are the first synthetic ones.
    assert {one["kind"] for one in findings} <= {"duplicate-identities"}
    before = tree(tmp_path / "mixed")
    succeed(ROOT / "pipelines" / "mix.sh", tmp_path / "mixed", captures)
    assert tree(tmp_path / "mixed") == before

    play(
        "veinfilesrc location={} ! veinsink format=webdataset location={}",
        tmp_path / "mixed",
        tmp_path / "shards",
    )
    stream = VeinStream(pipeline="veinfilesrc", settings={"veinfilesrc.location": tmp_path / "shards"})
    assert sorted((one["label"], one["synthetic"]) for one in stream) == [
        (int(one.place.parent.name), one.says("origin") == "synthetic") for one in stored
    ]
