"""The types that the passes share. Nothing here imports a pass."""
