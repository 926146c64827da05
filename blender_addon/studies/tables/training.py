"""Train one network, and let it judge rows that it has not seen."""

from collections.abc import Sequence

import numpy as np
import torch

from . import networks
from .sizes import Size

WINDOW_BATCH, TRACK_BATCH, PICTURE_BATCH = 128, 32, 8
TRACK_STATES = 10
RATE = 0.001  # the paper's learning rate throughout
SHORT_TRACK_RATE = (
    0.01  # the small LSTMs get a few hundred steps, and learn nothing in them at the paper's rate
)


def _recipe(name: str, size: Size) -> tuple[torch.nn.Module, torch.optim.Optimizer, int, int]:
    """The network, its optimizer, the rows in a batch and the epochs."""
    network: torch.nn.Module
    if name == "ResNet-18":
        network, rate, batch, epochs = (
            networks.WindowResNet(size.width),
            RATE,
            WINDOW_BATCH,
            size.window_epochs,
        )
    elif "RGB" in name:
        network = (
            networks.PictureLSTM(size.width, "attention" in name)
            if "LSTM" in name
            else networks.R2Plus1D(size.width)
        )
        rate, batch, epochs = RATE, PICTURE_BATCH, size.picture_epochs
    else:
        network = networks.Recurrent(3, TRACK_STATES, "attention" in name)
        rate, batch, epochs = SHORT_TRACK_RATE, TRACK_BATCH, size.track_epochs
    if size.sgd and "LSTM" in name:
        return network, torch.optim.SGD(network.parameters(), RATE, momentum=0.9), 1, epochs
    return network, torch.optim.Adam(network.parameters(), rate), batch, epochs


def _padded(rows: Sequence[np.ndarray], chosen: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
    """Shorter rows hold their last frame."""
    lengths = [len(rows[index]) for index in chosen]
    steps = np.arange(max(lengths))
    batch = np.array([rows[index].take(steps, axis=0, mode="clip") for index in chosen], dtype=np.float32)
    return torch.from_numpy(batch), torch.tensor(lengths)


def fit_and_predict(
    name: str, size: Size, seen: Sequence[np.ndarray], meant: np.ndarray, unseen: Sequence[np.ndarray]
) -> np.ndarray:
    """For each unseen row, the probability that it is intentional."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    network, optimizer, batch, epochs = _recipe(name, size)
    targets = torch.from_numpy(meant.astype(np.int64))
    for _ in range(epochs):
        for chosen in np.array_split(rng.permutation(len(seen)), max(len(seen) // batch, 1)):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(network(*_padded(seen, chosen)), targets[chosen]).backward()
            optimizer.step()
    network.eval()
    with torch.no_grad():
        batches = np.array_split(np.arange(len(unseen)), max(len(unseen) // batch, 1))
        return (
            torch.cat([network(*_padded(unseen, chosen)) for chosen in batches]).softmax(dim=1)[:, 1].numpy()
        )
