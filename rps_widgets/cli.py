"""The `rps-widgets` command."""

import click

DEFAULT_PORT = 8866


@click.group(invoke_without_command=True)
@click.option("--ip", default="127.0.0.1", show_default=True, help="Address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    help=f"Port to listen on.  [default: {DEFAULT_PORT}, or a free one near it]",
)
@click.option("--no-browser", is_flag=True, help="Do not open the page in a browser.")
@click.version_option(package_name="rps_widgets")
@click.pass_context
def main(context: click.Context, ip: str, port: int | None, no_browser: bool) -> None:
    """Play rock, paper, scissors in a browser."""
    if context.invoked_subcommand:
        return
    from rps_widgets.dashboard.launcher import serve  # Voila takes a second to import

    try:
        serve(ip, port or DEFAULT_PORT, open_browser=not no_browser, find_free_port=port is None)
    except OSError as error:
        raise click.ClickException(f"cannot listen on {ip!r}: {error}") from error
