"""Training a verifier. Needs the `train` extra."""
