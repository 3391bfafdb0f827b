"""From derivations and their chances to a verdict and a fix. Pure: no files, no models."""
