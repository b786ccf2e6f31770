from pathlib import Path

import click

from tracker.cli.build import settings_of
from tracker.cli.console import emit, json_option, warn
from tracker.files import write_atomic
from tracker.model.text import count
from tracker.publish.edition import Edition
from tracker.publish.exports import TABLES, export


@click.command()
@click.argument("table", type=click.Choice(list(TABLES)), default="changes")
@click.option("--format", type=click.Choice(["csv", "jsonl"]), help="CSV unless the output's name ends in .jsonl.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write this file.")
@json_option
def command(table: str, format: str | None, output: Path | None, as_json: bool) -> None:
    """Write the changes, today's plans, tiers, rates or offers, or a price history, as CSV or JSON Lines.

    Each row has `as_of`, the time of the archive; `complete`, whether its source was wholly read at the last check;
    and `row` and `rows`, which are equal in the last row of a whole file.
    """
    if as_json and format == "csv":
        raise click.UsageError("--json and --format csv contradict each other")
    format = format or ("jsonl" if as_json or (output and output.suffix.lower() == ".jsonl") else "csv")
    data = export(Edition(Path(), settings_of(Path())), table)
    if output:
        write_atomic(output, data.file(format))
        warn(f"Wrote {count(len(data.rows), 'row')} to {output}.")
    elif format == "csv":
        click.echo(data.csv().replace("##[", "## ["), nl=False)  # an Actions runner would obey that in a log
    else:
        for record in data.records():
            emit(record)
