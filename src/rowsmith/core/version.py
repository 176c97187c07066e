"""The package's version. A new one makes a resumed run read every document again."""

VERSION = "0.1.0"
