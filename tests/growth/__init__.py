"""Growing a live topic, on a real broker."""
