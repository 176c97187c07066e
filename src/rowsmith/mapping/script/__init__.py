"""The mapper script: emitting it from a spec, linting it, and the terms that it is held to."""
