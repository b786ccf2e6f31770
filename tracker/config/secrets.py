"""Secrets, which the settings name as `env:NAME` and only the environment holds."""

import os


class MissingSecretError(Exception):
    pass


def secret(value: str) -> str:
    """Return the value, or the variable that `env:NAME` names."""
    if not value.startswith("env:"):
        return value
    name = value.removeprefix("env:")
    if not (found := os.environ.get(name, "").strip()):
        raise MissingSecretError(f"the environment variable {name} is not set")
    return found
