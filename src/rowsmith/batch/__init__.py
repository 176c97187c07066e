"""Many documents at once: finding them, worker processes, resuming and the summary."""
