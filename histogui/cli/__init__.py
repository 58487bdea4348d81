"""The command line. Each command is the function `command` of the module of its name."""

import sys
from importlib import import_module

COMMANDS = (
    "demo",
    "analyze",
    "predict",
    "train",
    "evaluate",
    "study",
    "agreement",
    "report",
    "selftest",
)


def main(arguments: list[str] | None = None) -> None:
    """Run the named command; with none, open the window on the paths given."""
    from histogui.cli.console import plain_failures
    from histogui.streams import provide_streams

    provide_streams()
    arguments = sys.argv[1:] if arguments is None else arguments
    first = arguments[0] if arguments else ""
    with plain_failures():
        if first in COMMANDS:
            _run([first], arguments)
        elif first.startswith("-"):
            _run(list(COMMANDS), arguments)
        else:
            import_module("histogui.cli.window").open_window(arguments)


def _run(commands: list[str], arguments: list[str]) -> None:
    # Only the commands in question are imported, so that none pays for another's libraries.
    import typer

    from histogui import __version__

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

    @app.callback(invoke_without_command=True)
    def histogui(
        version: bool = typer.Option(False, "--version", help="Show the version."),
    ) -> None:
        """With no command, `histogui [PATH...]` opens the window on slides or a project."""
        if version:
            print(__version__)

    for name in commands:
        app.command(name)(import_module(f"histogui.cli.{name}").command)
    app(arguments, prog_name="histogui")
