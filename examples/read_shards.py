"""Reads what `vein generate DIR --format webdataset` wrote, in shuffled batches.

python examples/read_shards.py DIR
"""

import sys
from pathlib import Path

import webdataset
from torch.utils.data import DataLoader


def main(folder: Path) -> None:
    shards = [str(path) for path in sorted(folder.glob("shards/*.tar"))]
    # A shard holds a few identities in order, so both the shards and the samples are shuffled.
    data = (
        webdataset.WebDataset(shards, shardshuffle=len(shards))
        .shuffle(10_000, initial=10_000)
        .decode("l8")
        .to_tuple("roi.png", "cls")
    )
    labels = []
    for rois, batch_labels in DataLoader(data, batch_size=64):
        labels += batch_labels.tolist()
        print(f"a batch of the shape {tuple(rois.shape)}")
    print(f"{len(labels)} samples of {len(set(labels))} fingers")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
