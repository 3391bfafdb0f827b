"""Fill, check and write; their results; the batch runner."""
