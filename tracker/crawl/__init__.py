"""What is due, visiting it, and recording what was seen."""
