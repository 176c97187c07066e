"""`rowsmith doctor` and `rowsmith cache`."""

import typer

from rowsmith.cli.listing import JsonOption, print_json, print_lines
from rowsmith.cli.options import BaseUrlOption, ModelOption, SandboxOption, StoreOption, model_settings
from rowsmith.cli.terminal import tell
from rowsmith.store import default_store

cache_app = typer.Typer(help="Clear cached OCR and model answers.")


def doctor(
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    sandbox: SandboxOption = "auto",
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Say which sandbox, model, OCR and store are in use. It exits 1 if one of them does not work.

    With --model it asks the endpoint for its list of models, and sends nothing else.
    """
    from rowsmith.manage.health import diagnose

    found = list(diagnose(store or default_store(), sandbox, model_settings(model, base_url)))
    if as_json:
        print_json(found)
    else:
        print_lines(
            "\n".join(f"{each.part:8} {'ok' if each.ok else 'FAULT':6} {each.found}" for each in found)
        )
    raise typer.Exit(0 if all(each.ok for each in found) else 1)


@cache_app.command()
def clear(store: StoreOption = None) -> None:
    """Delete the cached OCR and model answers, which hold documents' text. The store is not touched."""
    from rowsmith.core.cache import cache_folder, clear_cache

    tell(f"Cleared {cache_folder()}. Entries removed: {clear_cache()}.")
