"""The paper's network baselines. Each takes a padded batch and the lengths, and gives two logits a row."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

Convolution = Callable[[int, int, int], nn.Module]  # channels in, channels out, stride


class Residual(nn.Module):
    def __init__(self, main: nn.Module, shortcut: nn.Module) -> None:
        super().__init__()
        self.main, self.shortcut = main, shortcut

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.main(x) + self.shortcut(x))


def _stages(
    width: int, convolution: Convolution, plain: type[nn.Module], norm: type[nn.Module]
) -> list[nn.Module]:
    """The eight blocks of an 18-layer ResNet."""
    blocks: list[nn.Module] = []
    before = width
    for after in (width * factor for factor in (1, 1, 2, 2, 4, 4, 8, 8)):
        stride = after // before
        main = nn.Sequential(
            convolution(before, after, stride),
            norm(after),
            nn.ReLU(),
            convolution(after, after, 1),
            norm(after),
        )
        shortcut = (
            nn.Sequential(plain(before, after, 1, stride, bias=False), norm(after))
            if stride > 1
            else nn.Identity()
        )
        blocks.append(Residual(main, shortcut))
        before = after
    return blocks


def _resnet(width: int, first: nn.Module, pool: nn.Module) -> nn.Module:
    """ResNet-18 up to its average pooling, which gives 8 * width features."""
    stages = _stages(
        width, lambda a, b, stride: nn.Conv2d(a, b, 3, stride, 1, bias=False), nn.Conv2d, nn.BatchNorm2d
    )
    return nn.Sequential(
        first, nn.BatchNorm2d(width), nn.ReLU(), pool, *stages, nn.AdaptiveAvgPool2d(1), nn.Flatten()
    )


class WindowResNet(nn.Module):
    """A window of a trajectory, taken as a picture of 30 by 3."""

    def __init__(self, width: int) -> None:
        super().__init__()
        first = nn.Conv2d(1, width, (7, 3), 2, 2, bias=False)
        self.layers = nn.Sequential(
            _resnet(width, first, nn.MaxPool2d(3, (2, 1), 1)), nn.Linear(8 * width, 2)
        )

    def forward(self, windows: Tensor, lengths: Tensor) -> Tensor:
        return self.layers(windows[:, None])


class Recurrent(nn.Module):
    """An LSTM's last state or, with attention, its states as a bidirectional LSTM weighs them."""

    def __init__(self, inputs: int, hidden: int, attention: bool) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, hidden, batch_first=True)
        self.attend = nn.LSTM(inputs, hidden, batch_first=True, bidirectional=True) if attention else None
        self.score, self.decide = nn.Linear(2 * hidden, 1), nn.Linear(hidden, 2)

    def forward(self, sequences: Tensor, lengths: Tensor) -> Tensor:
        states = self.lstm(sequences)[0]
        if self.attend is None:
            return self.decide(states[torch.arange(len(states)), lengths - 1])
        padding = (torch.arange(states.shape[1]) >= lengths[:, None])[..., None]
        weights = self.score(self.attend(sequences)[0]).masked_fill(padding, -torch.inf).softmax(dim=1)
        return self.decide((weights * states).sum(dim=1))


class PictureLSTM(nn.Module):
    def __init__(self, width: int, attention: bool) -> None:
        super().__init__()
        self.features = _resnet(width, nn.Conv2d(3, width, 7, 2, 3, bias=False), nn.MaxPool2d(3, 2, 1))
        self.recurrent = Recurrent(8 * width, 8 * width, attention)

    def forward(self, videos: Tensor, lengths: Tensor) -> Tensor:
        features = self.features(videos.flatten(0, 1).permute(0, 3, 1, 2) / 128 - 1)
        return self.recurrent(features.unflatten(0, videos.shape[:2]), lengths)


def _two_plus_one(before: int, after: int, stride: int) -> nn.Module:
    """A convolution over space and one over time, with as many weights as one over both."""
    between = 27 * before * after // (9 * before + 3 * after)
    return nn.Sequential(
        nn.Conv3d(before, between, (1, 3, 3), (1, stride, stride), (0, 1, 1), bias=False),
        nn.BatchNorm3d(between),
        nn.ReLU(),
        nn.Conv3d(between, after, (3, 1, 1), (stride, 1, 1), (1, 0, 0), bias=False),
    )


class R2Plus1D(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv3d(3, width, (1, 7, 7), (1, 2, 2), (0, 3, 3), bias=False),
            nn.BatchNorm3d(width),
            nn.ReLU(),
            nn.Conv3d(width, width, (3, 1, 1), 1, (1, 0, 0), bias=False),
            nn.BatchNorm3d(width),
            nn.ReLU(),
            *_stages(width, _two_plus_one, nn.Conv3d, nn.BatchNorm3d),
            nn.AdaptiveAvgPool3d(1),
            nn.Flatten(),
            nn.Linear(8 * width, 2),
        )

    def forward(self, videos: Tensor, lengths: Tensor) -> Tensor:
        return self.layers(videos.permute(0, 4, 1, 2, 3) / 128 - 1)
