"""NumHG: its examples and labels; fetching, auditing and curating it."""
