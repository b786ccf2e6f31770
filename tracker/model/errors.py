"""Errors that end a command with a message. One source that fails is an observation, not one of these."""


class TrackerError(Exception):
    """The command could not do its work."""

    exit_status = 1


class UsageError(TrackerError):
    """The settings, an argument or an input file is wrong."""

    exit_status = 2


class DamageError(TrackerError):
    """A file of the archive is missing or altered."""
