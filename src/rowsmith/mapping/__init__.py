"""A verbatim table and a schema give a spec, and the spec gives a script."""
