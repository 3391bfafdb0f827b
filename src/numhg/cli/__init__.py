"""The `numhg` command. Each subcommand reads its arguments, calls one function and shows the result."""

import errno
import io
import logging
import os
import sys
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from numhg.cli import check, curate, data, distill, evaluate, experiment, fill, serve, train, write
from numhg.cli.terminal import Messages, say, worded
from numhg.errors import NumhgError

_CANNOT_WRITE = (errno.EPIPE, errno.ENOSPC, errno.EINVAL)  # the last is a closed pipe on Windows
_LIBRARY_SETTINGS = {
    "HF_HUB_VERBOSITY": "error",
    "TRANSFORMERS_VERBOSITY": "error",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """Left to Typer, a closed pipe would end in silence with status 1, which means findings."""
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except OSError as error:
            if error.errno not in _CANNOT_WRITE or error.filename:
                raise
            sys.stdout = io.StringIO()  # or Python would try again as it exits
            raise NumhgError(f"the results could not all be written: {error.strerror}") from None


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    rich_markup_mode=None,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(fill.fill)
app.command()(check.check)
app.command()(write.write)
app.command()(serve.serve)
app.command()(evaluate.evaluate)
app.add_typer(data.app, name="data")
data.app.command()(curate.dedupe)
data.app.command()(curate.rebalance)
data.app.command()(curate.split)
app.command()(distill.distill)
app.command()(distill.build)
app.command()(train.train)
app.command()(experiment.prefer)
app.command()(experiment.run)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"numhg {version('cot-numhg')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Get the numbers in headlines right: each is a calculation, executed and traced to its article.

    Exit status: 0 fine, 1 findings or some rows failed, 2 bad input or usage.
    """


def main() -> None:
    for name, value in _LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)
    log = logging.getLogger("numhg")
    log.handlers, log.propagate = [Messages()], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as JSON must be
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        app(prog_name="numhg")
    except NumhgError as error:
        say(f"error: {worded(str(error), error.parts)}")
        sys.exit(2)
    except OSError as error:
        say(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        sys.exit(2)
