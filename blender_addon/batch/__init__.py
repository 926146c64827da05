"""Many files at once: finding them, reading each in a worker process, and resuming."""
