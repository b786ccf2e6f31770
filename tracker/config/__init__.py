"""vendors.yaml, as typed settings."""
