"""Drains a VeinDataset through a DataLoader, and prints what it took as JSON."""

import json
import sys
import time

import psutil
from gstvein import VeinDataset
from torch.utils.data import DataLoader


def speed(identities: int) -> dict[str, float]:
    """From the start of the workers to their end."""
    data = VeinDataset(identities=identities)
    start = time.perf_counter()
    count = sum(len(batch["label"]) for batch in DataLoader(data, batch_size=64, num_workers=2))
    return {"rate": count / (time.perf_counter() - start)}


def memory(identities: int) -> dict[str, float]:
    """Small frames come faster than the consumer takes them, so every queue stays full."""
    data = VeinDataset(
        identities=identities, frame_size=(96, 48), roi_size=(60, 20), model="none", masks=True
    )
    me = psutil.Process()
    used = []
    for _ in DataLoader(data, batch_size=100, num_workers=2):
        time.sleep(0.06)
        used.append(sum(one.memory_info().rss for one in [me, *me.children()]) / 2**20)
    return {"early": used[len(used) // 4], "late": used[-10], "first": used[10]}


if __name__ == "__main__":
    print(json.dumps({"speed": speed, "memory": memory}[sys.argv[1]](int(sys.argv[2]))))
