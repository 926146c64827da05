"""Data set generators, baselines and the papers' tables. The extension leaves this package out."""
