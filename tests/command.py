"""Running the `tracker` command in the current folder."""

import json

from click.testing import CliRunner

from tracker.cli import main


def tracker(*args, now=None, status=0):
    """Run the command, check its exit status (None allows 0 and 1), and return click's result."""
    env = {"TRACKER_NOW": str(now)} if now else {}
    result = CliRunner().invoke(main, [str(arg) for arg in args], env=env, catch_exceptions=False)
    assert result.exit_code in ((0, 1) if status is None else (status,)), result.output
    return result


def rows(*args, **options):
    return [json.loads(line) for line in tracker(*args, "--json", **options).stdout.split("\n") if line]
