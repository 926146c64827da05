"""The first paper's tables and plots, beside what this package scores."""
