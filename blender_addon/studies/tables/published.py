"""The figures that Synakowski, Feng and Martinez (2021) print, for balls, mocap and video in that order."""

KINDS = ("balls", "mocap", "video")
DATA_SETS = dict(zip(KINDS, ("intent-maya", "intent-mocap", "intent-youtube"), strict=True))

TABLE_1 = {
    "LDA": ("0.533 (0.060)", "0.755 (0.014)", "0.653 (0.017)"),
    "Nearest neighbour": ("0.683 (0.052)", "0.805 (0.023)", "0.654 (0.014)"),
    "KSDA": ("0.633 (0.048)", "0.795 (0.022)", "0.577 (0.013)"),
    "ResNet-18": ("0.783 (0.058)", "0.760 (0.025)", "0.580 (0.019)"),
    "LSTM": ("0.581 (0.232)", "0.835 (0.082)", "0.615 (0.057)"),
    "LSTM + attention": ("0.504 (0.209)", "0.671 (0.155)", "0.505 (0.059)"),
    "LSTM + ResNet (RGB)": ("0.550 (0.200)", "", "0.770 (0.036)"),
    "LSTM + ResNet + attention (RGB)": ("0.517 (0.089)", "", "0.704 (0.079)"),
    "R(2+1)D (RGB)": ("0.500 (0.091)", "", "0.609 (0.017)"),
    "`paper`": ("0.950", "0.827", "0.785"),
}
TABLE_2 = {
    "LSTM, leave one pair out": ("0.581 (0.232)", "", ""),
    "LSTM, 10-fold": ("0.482 (0.103)", "", ""),
    "LSTM + attention, leave one pair out": ("0.504 (0.209)", "", ""),
    "LSTM + attention, 10-fold": ("0.365 (0.142)", "", ""),
}
TABLE_3 = {
    "`paper`, nothing missing": ("", "0.827", "0.785"),
    "`paper`, one joint in all clips": ("", "0.833 (0.008)", "0.769 (0.011)"),
    "`paper`, one joint for each agent": ("", "0.808 (0.006)", "0.767 (0.003)"),
    "`paper`, one joint on each frame": ("", "0.712 (0.021)", "0.624 (0.006)"),
}
TABLE_4 = {
    "1": ("0.500", "0.500", "0.500"),
    "1+2": ("0.667", "0.571", "0.519"),
    "1+2+3": ("0.667", "0.534", "0.501"),
    "1+2+4": ("0.783", "0.737", "0.735"),
    "1+2+3+4": ("0.950", "0.827", "0.785"),
}
