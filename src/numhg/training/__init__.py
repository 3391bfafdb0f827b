"""What every kind of training shares: recipes, run folders, progress."""
