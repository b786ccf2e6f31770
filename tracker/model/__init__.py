"""Frozen values that every other package speaks in. Imports nothing else of ours."""
