"""The CoT-NumHG method: distil, build, fine-tune, prefer, and the ablation."""
