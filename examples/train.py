"""Pretrains a small recogniser on synthetic fingers, then fine-tunes it with a share of real ones.

torchrun --standalone --nproc-per-node 2 examples/train.py CAPTURES -o recogniser.pt
"""

import argparse
from pathlib import Path

import torch
from gstvein import VeinDataset
from torch import distributed, nn
from torch.nn import functional
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader

FEATURES = 128


def backbone() -> nn.Module:
    """From a 300x100 ROI to its features."""
    layers: list[nn.Module] = [nn.AvgPool2d(2)]
    for before, after in [(1, 16), (16, 32), (32, 64), (64, 64)]:
        layers += [nn.Conv2d(before, after, 3, 2, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU()]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(64 * 4 * 10, FEATURES))


class Classifier(nn.Module):
    """Scores each class by the cosine between its direction and the features."""

    def __init__(self, features: nn.Module, classes: int) -> None:
        super().__init__()
        self.features = features
        self.directions = nn.Parameter(0.01 * torch.randn(classes, FEATURES))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        features = self.features(images.float() / 64 - 2)
        return 16 * functional.normalize(features) @ functional.normalize(self.directions).T


def train(name: str, features: nn.Module, data: VeinDataset, epochs: range, rate: float, size: int) -> None:
    model = DistributedDataParallel(Classifier(features, data.num_classes))
    optimiser = torch.optim.AdamW(model.parameters(), rate)
    loader = DataLoader(data, batch_size=size, num_workers=2, persistent_workers=True)
    for epoch in epochs:
        data.set_epoch(epoch)
        totals = torch.zeros(3)
        for batch in loader:
            loss = functional.cross_entropy(model(batch["image"]), batch["label"])
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            count = len(batch["label"])
            totals += torch.tensor([count * loss.item(), count, count - batch["synthetic"].sum()])
        distributed.all_reduce(totals)
        if distributed.get_rank() == 0:
            print(
                f"{name} {epoch}: loss {totals[0] / totals[1]:.3f}, "
                f"{totals[1]:.0f} samples, {totals[2]:.0f} real"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--identities", type=int, default=10_000)
    parser.add_argument("--samples", type=int, default=50)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--batch", type=int, default=64)
    given = parser.parse_args()

    distributed.init_process_group("gloo")
    torch.manual_seed(0)
    synthetic = VeinDataset(identities=given.identities, samples=given.samples, seed=0)
    mixed = VeinDataset(
        identities=given.identities, samples=given.samples, seed=0, real=given.captures, real_share=0.25
    )
    features = backbone()
    train("pretraining", features, synthetic, range(given.epochs), 1e-3, given.batch)
    train("fine-tuning", features, mixed, range(given.epochs, given.epochs + 1), 2e-4, given.batch)
    if distributed.get_rank() == 0:
        torch.save(features.state_dict(), given.output)
    distributed.destroy_process_group()


if __name__ == "__main__":
    main()
