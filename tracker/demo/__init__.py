"""Invented vendors on loopback, and the real pipeline run through some months of their story."""
