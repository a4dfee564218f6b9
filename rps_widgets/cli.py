"""The `rps-widgets` command."""

import errno
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from rps_widgets.common.text import printable

DEFAULT_PORT = 8866

ip_option = click.option(
    "--ip", default="127.0.0.1", show_default=True, help="Address to listen on."
)
database_option = click.option(
    "--database",
    metavar="URL",
    help="sqlite:///FILE or postgresql://USER@HOST/NAME.  [default: SQLite in your data folder]",
)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
rubric_option = click.option(
    "--rubric",
    type=EXISTING_FILE,
    help="A TOML file of tasks.  [default: a ladder from constant to markov]",
)
assignment_option = click.option(
    "--assignment", help="Which assignment, if a download from nbgrader or Teams has several."
)
sandbox_option = click.option(
    "--sandbox/--no-sandbox",
    default=True,
    help="Confine each bot to its own files, or let it run with your full rights. "
    "`--sandbox wasm` chooses the portable sandbox on any computer.  [default: sandbox]",
)


class BotCommand(click.Command):
    """Takes `--sandbox wasm`. An optional value in click would swallow `--sandbox FOLDER` too."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        others: list[str] = []
        for word in args:
            if word == "--sandbox=wasm":
                others.append("--sandbox")
            elif [*others[-1:], word] != ["--sandbox", "wasm"]:
                others.append(word)
        is_portable = others != args
        rest = super().parse_args(context, others)
        if is_portable and context.params["sandbox"]:
            context.params["sandbox"] = "wasm"
        return rest


@contextmanager
def one_line_errors(*others: type[Exception]) -> Iterator[None]:
    """Turn bad input, or a file that cannot be read or written, into one line."""
    expected: tuple[type[Exception], ...] = (OSError, ValueError, *others)
    try:
        yield
    except expected as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def serving(ip: str, port: int, has_kernels: bool = False) -> Iterator[None]:
    """Warn of unsafe library versions, and report a failure to start in one line."""
    from rps_widgets.server.database import DatabaseError
    from rps_widgets.server.privacy import trusted_proxies
    from rps_widgets.server.versions import upgrade_advice

    # It is said whatever the address, because a proxy opens the loopback one to a network too.
    if advice := upgrade_advice(has_kernels):
        click.echo(advice, err=True)
    with one_line_errors():
        trusted_proxies()
    try:
        yield
    except DatabaseError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        cause = f"port {port} is already in use" if error.errno == errno.EADDRINUSE else error
        raise click.ClickException(f"cannot listen on {ip!r}: {cause}") from error


def pass_options_on(context: click.Context, name: str) -> None:
    """Apply options given before a command's name to it, and warn of those it does not take."""
    takes = {option.name for option in main.commands[name].params}
    passed = {}
    for option in main.params:
        key = str(option.name)
        if context.get_parameter_source(key) is not ParameterSource.COMMANDLINE:
            continue
        if key in takes:
            passed[key] = context.params[key]
        else:
            click.echo(f"Warning: {option.opts[0]} has no effect on `{name}`.", err=True)
    context.default_map = {name: passed}


@click.group(invoke_without_command=True)
@ip_option
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    help=f"Port to listen on.  [default: {DEFAULT_PORT}, or a free one near it]",
)
@click.option("--no-browser", is_flag=True, help="Do not open the page in a browser.")
@database_option
@click.option(
    "--max-visitors",
    default=60,
    show_default=True,
    type=click.IntRange(min=1),
    help="The most tabs that may be open at once. Each uses a kernel.",
)
@click.version_option(package_name="rps_widgets")
@click.pass_context
def main(
    context: click.Context,
    ip: str,
    port: int | None,
    no_browser: bool,
    database: str | None,
    max_visitors: int,
) -> None:
    """Play rock, paper, scissors in a browser."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows has a small character set, and names come from everywhere.
        sys.stdout.reconfigure(errors="backslashreplace")
    if context.invoked_subcommand:
        pass_options_on(context, context.invoked_subcommand)
        return
    # Voila imports jsonschema, which spends seconds on this optional grammar that nothing uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from rps_widgets.dashboard.launcher import serve

    with serving(ip, port or DEFAULT_PORT, has_kernels=True):
        serve(ip, port or DEFAULT_PORT, not no_browser, port is None, database, max_visitors)


@main.command("server")
@ip_option
@click.option("--port", default=DEFAULT_PORT, show_default=True, type=click.IntRange(1, 65535))
@database_option
def run_server(ip: str, port: int, database: str | None) -> None:
    """Serve the online tables and the classroom's /join, without the arcade."""
    from rps_widgets.online.app import run_alone

    with serving(ip, port):
        run_alone(database, ip, port)


@main.command("tournament", cls=BotCommand)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--gradebook", type=EXISTING_FILE, help="The course's file, for students' names.")
@assignment_option
@click.option(
    "--against",
    multiple=True,
    metavar="BOT",
    help="Grade against this built-in bot instead of playing all pairs. Repeat it, or use commas.",
)
@click.option("--throws", default=1000, show_default=True, help="Throws in a match.")
@click.option("--repeats", default=3, show_default=True, help="Matches for each pair.")
@click.option("--hands", default=3, show_default=True, help="3, or 5 with Spock and lizard.")
@click.option("--seed", type=int, help="The same seed gives the same results.")
@click.option("--time-limit", type=float, help="Seconds that a bot may think in one match.")
@click.option(
    "--workers", type=int, help="Bots that think at once.  [default: one per core, at most 8]"
)
@click.option("--csv", type=OUTPUT_FILE, help="Also write the standings to this file.")
@sandbox_option
def run_tournament(
    folder: Path, against: tuple[str, ...], csv: Path | None, **options: Any
) -> None:
    """Rank the bots in FOLDER, which may be a learning system's download, zipped or not."""
    from rps_widgets import tournament

    if csv and not csv.parent.is_dir():  # this fails before the matches, and not after
        raise click.BadParameter(f"there is no folder {str(csv.parent)!r}", param_hint="--csv")
    opponents = [name for names in against for name in names.split(",") if name.strip()]
    with one_line_errors():
        results = tournament(folder, against=opponents, **options)
        try:
            if csv:  # the file comes first, so that no failure to print can lose the grades
                results.to_csv(csv)
        finally:
            click.echo(repr(results))


@main.command("grade", cls=BotCommand)
@click.argument("download", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="The folder for the marks, the feedback and the summary. Your changes there are kept.",
)
@rubric_option
@click.option("--gradebook", type=EXISTING_FILE, help="The course's file. A copy is filled in.")
@click.option("--column", help="The gradebook's column.  [default: the rubric's title]")
@assignment_option
@click.option(
    "--marks",
    type=EXISTING_FILE,
    help="A marks.csv with your changes.  [default: the one in the --out folder]",
)
@click.option(
    "--seed", type=int, help="The matches' seed.  [default: a secret that stays the same]"
)
@click.option("--overwrite", is_flag=True, help="Replace marks that are already in the gradebook.")
@sandbox_option
def run_grade(download: Path, out: Path, **options: Any) -> None:
    """Mark the bots in DOWNLOAD, a zip or a folder from a learning system."""
    from rps_widgets.grading.api import grade
    from rps_widgets.grading.output_folder import check_target
    from rps_widgets.grading.record import SUMMARY

    with one_line_errors():
        check_target(out, [path for path in (download, options["gradebook"]) if path])
        options["marks"] = options["marks"] or (out if out.is_dir() else None)
        marks = grade(download, **options)
        marks.save(out)
    click.echo(f"{marks!r}\nRead {out / SUMMARY} before you upload.")


@main.command("check", cls=BotCommand)
@click.argument("bot", type=click.Path(exists=True, path_type=Path))
@rubric_option
@click.option(
    "--gradescope", type=OUTPUT_FILE, help="Also write Gradescope's results.json to this file."
)
@click.option(
    "--seed", type=int, help="The matches' seed.  [default: the rubric's, or secret for Gradescope]"
)
@sandbox_option
def run_check(bot: Path, gradescope: Path | None, **options: Any) -> None:
    """Mark one BOT as `grade` will. The exit status is 1 unless every task is passed."""
    from rps_widgets.grading.api import autograde, check

    with one_line_errors():
        scorecard = autograde(bot, **options) if gradescope else check(bot, **options)
        if gradescope:
            gradescope.parent.mkdir(parents=True, exist_ok=True)
            gradescope.write_text(json.dumps(scorecard.for_gradescope(), indent=1))
    click.echo(repr(scorecard))
    sys.exit(0 if scorecard.passed else 1)


@main.command("site")
@click.argument("folder", type=click.Path(path_type=Path))
@rubric_option
@click.option(
    "--url", default="", help="Where it will be published, for the picture in a shared link."
)
@click.option("--manual", default="", help="Where the manual is published, for a link to it.")
def write_site(folder: Path, rubric: Path | None, url: str, manual: str) -> None:
    """Write the solo games, the workshop and the teacher's page to FOLDER as a site.

    This needs the teach extra.
    """
    from rps_widgets.site.build import build_site

    with one_line_errors():
        files = build_site(folder, rubric, url, manual)
    click.echo(f'Wrote the site. To try it: python -m http.server --directory "{folder}"')
    if rubric:
        named = f", and these files: {printable(', '.join(files))}" * bool(files)
        click.echo(
            "The assignment is at the site's address followed by #workshop.\n"
            "Pupils keep their code when you edit the rubric. For a new assignment at the same "
            "address, give it another `id` or file name.\n"
            f"Publishing the site makes public: the rubric's tasks, hints, hands and seed{named}."
        )


@main.command("rooms")
@click.argument("codes", nargs=-1)
@click.option(
    "--csv", type=OUTPUT_FILE, help="Write the throws to this file.  [default: all rooms]"
)
@click.option("--link", is_flag=True, help="Print a private link for the host of each room named.")
@database_option
def print_rooms(codes: tuple[str, ...], csv: Path | None, link: bool, database: str | None) -> None:
    """List the classroom's rooms, or print the throws of those with these CODES as CSV."""
    from rps_widgets.classroom.export import THROWS_HEADER
    from rps_widgets.classroom.server import records
    from rps_widgets.server.database import DatabaseError
    from rps_widgets.server.protocol import ServerError

    if link and (csv or not codes):
        raise click.UsageError("--link takes a room's code, and no --csv")
    with one_line_errors(DatabaseError, ServerError), records.opened(database) as context:
        named = [records.room_with(context, code) for code in codes]
        rooms = list(dict.fromkeys(named)) or records.all_rooms(context)
        if link:
            for room in rooms:
                token = records.new_host_token(context, room)
                click.echo(f"http://127.0.0.1:{DEFAULT_PORT}/#classroom/{token}")
        elif csv or codes:
            text = THROWS_HEADER + "".join(records.csv_rows(context, room) for room in rooms)
            if csv:  # without the byte-order mark, Excel garbles the accents in names
                csv.write_bytes(text.encode("utf-8-sig"))
            else:
                click.echo(text.encode(), nl=False)
        else:
            click.echo("\n".join(map(records.line, rooms)) or "There are no rooms.")


@main.command("inbox")
def print_inbox() -> None:
    """Print the messages from the Contact page, oldest first."""
    from rps_widgets.arcade import inbox

    try:
        letters = list(inbox.printed())
    except OSError as error:
        raise click.ClickException(f"cannot read {inbox.path()}: {error.strerror}") from error
    click.echo("\n\n".join(letters) or f"No messages in {inbox.path()}.")
