"""Runs in the estimator's own environment, as `python -m estimator`, and imports nothing from above."""

BAD_INPUT = 3  # the exit code when the last line of stderr is a message for the user
