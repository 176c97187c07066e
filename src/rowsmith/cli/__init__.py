"""The `rowsmith` command: data on stdout, everything else on stderr."""
