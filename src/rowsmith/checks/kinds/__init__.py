"""The general kinds of check. A class's `[[checks]]` name them by module; each has a `check`."""
