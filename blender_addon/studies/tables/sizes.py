"""How large the network baselines are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    folds: int | None  # for the convolutional networks; None for the paper's own
    width: int  # channels in a ResNet's first stage; the video LSTMs have 8 times as many
    window_epochs: int
    track_epochs: int
    track_step: int  # the trajectory LSTMs see every so many frames
    picture_epochs: int
    pixels: int  # along a crop's side
    pictures: int | None  # for each agent; None for every tenth frame
    sgd: (
        bool  # the paper's optimizer for the LSTMs, one sequence a step, which needs far more steps than Adam
    )

    def describe(self) -> str:
        folds = f"{self.folds} folds, which keep pairs together" if self.folds else "the paper's folds"
        pictures = f"{self.pictures} frames a clip" if self.pictures else "every tenth frame"
        return (
            f"The convolutional networks start from random weights, are {self.width} channels wide and use "
            f"{folds}. ResNet-18 trains for {self.window_epochs} epochs. The RGB networks train for "
            f"{self.picture_epochs} epochs on {pictures}, cropped to {self.pixels} pixels. The trajectory "
            f"LSTMs train for {self.track_epochs} epochs on one frame in {self.track_step}. All LSTMs use "
            f"{'SGD, one sequence a step' if self.sgd else 'Adam on batches'}."
        )


SIZES = {
    "two-cores": Size(5, 16, 12, 60, 4, 8, 32, 12, sgd=False),
    "paper": Size(None, 64, 100, 100, 1, 100, 224, None, sgd=True),  # it gives epochs for ResNet-18 alone
    "smoke": Size(2, 2, 1, 1, 16, 1, 16, 3, sgd=False),
}
