"""The judge: whoever proposed a reading, these checks decide whether it may be published."""
