"""Snapshots → findings → confirmed changes. Pure: time is passed in."""
