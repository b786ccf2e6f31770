"""Alerts: choosing them, wording them, and delivering each at least once."""
