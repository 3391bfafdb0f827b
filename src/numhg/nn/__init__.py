"""What every network shares: the device, integer layers, adapters, files and downloads."""

IMPOSSIBLE = -1e4  # the score of padding
