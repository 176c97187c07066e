"""`python -m rowsmith`."""

from rowsmith.cli.main import main

main()
