"""Training a writer. Needs the `train` extra."""
