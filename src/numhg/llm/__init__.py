"""Language models, local or served, behind one protocol; their prompts and replies."""
