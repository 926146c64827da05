"""From motion to labels, segments, reasons and verdicts."""
