"""Bytes → snapshots. Pure: nothing here fetches, writes or reads the clock."""
