"""data/ on disk: writing, reading, verifying and replaying it."""
