"""Training a ranker. Needs the `train` extra."""
