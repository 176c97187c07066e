"""The list of commands, and the one place where an expected failure becomes a line and an exit status."""

import re
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from rowsmith.cli.terminal import EXIT_FAILED, EXIT_INTERRUPTED, EXIT_USAGE, tell
from rowsmith.core.collector import collect_seldom
from rowsmith.core.errors import RowsmithError, UsageError
from rowsmith.core.version import VERSION

# A command's module is imported only when the command runs, which keeps `rowsmith --help` quick.
# Each entry names a function or a Typer app in this package.
COMMANDS = {
    "extract": ("extract:extract", "Turn documents into checked records."),
    "table": ("table:table", "Print the tables in documents, with no class."),
    "review": ("review:review", "See each page beside its records, flagged documents first."),
    "answer": ("review:answer", "Answer a held-back document's questions, and read it again."),
    "accept": ("review:accept", "Publish a held-back document, as it is or corrected."),
    "class": ("classes:app", "Register, list, show and remove classes of table."),
    "mapper": ("mappers:app", "Read, edit, test, pin and share mapper scripts."),
    "blueprint": ("blueprints:app", "Show and correct the layouts that have been met."),
    "serve": ("serve:serve", "Run the HTTP service and its page for analysts."),
    "doctor": ("doctor:doctor", "Say which sandbox, model, OCR and store are in use."),
    "cache": ("doctor:cache_app", "Clear cached OCR and model answers."),
}


def _plain_app(**options: Any) -> typer.Typer:
    """Help is plain text, as importing Rich to format it would double the start-up time."""
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        **options,
    )


class _Commands(TyperGroup):
    # Typer keeps the types of these arguments in a private module.
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            from difflib import get_close_matches

            hint = "".join(f" Did you mean {name!r}?" for name in get_close_matches(cmd_name, COMMANDS, 1))
            ctx.fail(f"No such command {cmd_name!r}.{hint}")
        module, _, attribute = COMMANDS[cmd_name][0].partition(":")
        command = getattr(import_module(f"rowsmith.cli.{module}"), attribute)
        holder = _plain_app()
        if isinstance(command, typer.Typer):
            for member in command.registered_commands:
                # Left to itself, the list of commands would cut a long first sentence short.
                member.short_help = re.split(r"(?<=\.)\s", member.callback.__doc__ or "")[0]
            holder.add_typer(command, name=cmd_name, no_args_is_help=True)
        else:
            holder.command(cmd_name)(command)
        return typer.main.get_group(holder).commands[cmd_name]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except RowsmithError as error:
            tell(f"Error: {error}", "red")
            raise typer.Exit(EXIT_USAGE if isinstance(error, UsageError) else EXIT_FAILED) from error
        except KeyboardInterrupt:
            tell("Interrupted. Every file that was written is whole; run the same command to go on.")
            raise typer.Exit(EXIT_INTERRUPTED) from None


app = _plain_app(cls=_Commands, no_args_is_help=True)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"rowsmith {VERSION}")
        raise typer.Exit


@app.callback()
def rowsmith(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Turn the tables in statements, rent rolls and other documents into records that add up.

    \b
      rowsmith extract statement.pdf --class NAME
      rowsmith extract inbox/ --class NAME -o out/
      rowsmith class list
    """


def main() -> None:
    collect_seldom()
    app(prog_name="rowsmith")
