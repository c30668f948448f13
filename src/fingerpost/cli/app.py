"""The `fingerpost` command."""

import atexit
import gc
import io
import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from fingerpost.cli import commands
from fingerpost.cli.command import CONFIG, CommandGroup
from fingerpost.cli.defaults import is_configured
from fingerpost.cli.output import say, unusable
from fingerpost.core.errors import FingerpostError, InputError, require_unicode
from fingerpost.core.inputs import watching_inputs
from fingerpost.core.version import __version__

_EXAMPLES = """\b
Examples:
  fingerpost example                    try it, offline, on a site that ships with it
  fingerpost measure docs.example.com   does this llms.txt help?
  fingerpost check site/                is it still true of this build?
  fingerpost improve site/ --out new/   which edit would help most?
"""


class _Commands(TyperGroup):
    """Lists the commands by what the user wants, and keeps exit code 1 for a gate that failed."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # Or Python would meet the closed pipe again when it flushes on its way out.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            for stream in (sys.stdout, sys.stderr):
                os.dup2(nowhere, stream.fileno())
            raise typer.Exit(141) from None
        except typer.BadParameter as error:
            if error.ctx and error.param and is_configured(error.ctx, error.param.name or ""):
                raise InputError(
                    f"In {error.ctx.meta[CONFIG].path}, `{error.param.opts[0].lstrip('-')}` "
                    f"cannot be used: {error.message.rstrip('.')}. Change it there."
                ) from None
            raise
        except typer.Abort:  # Ctrl-C or Ctrl-D at a question
            typer.echo(err=True)
            raise typer.Exit(130) from None

    def every_command(self) -> dict[str, Any]:
        """Those that `build_app` left out too: a config file may set any command's flags."""
        return dict(typer.main.get_group(build_app()).commands)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for job in CommandGroup:
            rows = [
                (name, command.get_short_help_str(200))
                for name in job.commands
                if (command := self.commands.get(name))
            ]
            if rows:
                with formatter.section(job.title):
                    formatter.write_dl(rows)


def _version(asked: bool) -> None:
    if asked:
        typer.echo(f"fingerpost {__version__}")
        raise typer.Exit


def build_app(asked: str = "") -> typer.Typer:
    """Where `asked` names a module of `commands`, the others are left out, to start sooner."""
    app = typer.Typer(
        cls=_Commands,
        name="fingerpost",
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        epilog=_EXAMPLES,
    )

    @app.callback()
    def fingerpost(
        version: Annotated[
            bool,
            typer.Option("--version", callback=_version, is_eager=True, help="Print the version."),
        ] = False,
    ) -> None:
        """Measure whether a site's llms.txt really helps an agent, and keep it true."""

    modules = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [asked] if asked in modules else modules:
        import_module(f"{commands.__name__}.{name}").register(app)
    return app


def main(arguments: list[str] | None = None) -> None:
    # A run keeps nearly all that it allocates, so frequent collection only costs time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # Windows gives pipes a legacy code page, which has no room for a site's own words.
        if isinstance(stream, io.TextIOWrapper) and stream.encoding.lower() != "utf-8":
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if arguments is None and sys.platform == "win32":  # where no shell expands a ~
        arguments = [os.path.expanduser(each) for each in sys.argv[1:]]  # noqa: PTH111
    typed = sys.argv[1:] if arguments is None else arguments
    try:
        for place, word in enumerate(typed, 1):
            require_unicode(word, f"Argument {place}")
        # On Windows, typer would otherwise turn a pattern such as '/guide/*' into local files.
        with watching_inputs():
            build_app(*typed[:1])(arguments, prog_name="fingerpost", windows_expand_args=False)
    except FingerpostError as error:
        _fail(str(error), error.exit_code)
    except MemoryError:
        _fail("Out of memory. Measure less at a time with --max-pages.", 3)
    except OSError as error:
        _fail(str(unusable(error)), InputError.exit_code)


def _fail(message: str, code: int) -> None:
    say(f"Error: {message}")
    sys.exit(code)
