"""Tables in text that has lost its layout: pasted with single spaces, or delimited in an unknown dialect."""
