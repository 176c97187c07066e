"""Run a mapper script where it can do no harm: in a Docker container, or in an embedded interpreter."""

from rowsmith.sandbox.choice import open_sandbox, probe
from rowsmith.sandbox.handle import Sandbox
from rowsmith.sandbox.limits import Limits

__all__ = ["Limits", "Sandbox", "open_sandbox", "probe"]
