"""Where the built-in classes and the sandbox image's files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries both folders inside the package; a checkout has them at its top.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent

SCHEMAS_FOLDER = _ROOT / "schemas"
SANDBOX_FOLDER = _ROOT / "sandbox"
