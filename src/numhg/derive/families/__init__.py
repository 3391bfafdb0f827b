"""Families of candidate calculations, one a file."""
