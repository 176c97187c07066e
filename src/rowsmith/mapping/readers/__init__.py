"""The functions that specs call. Scripts carry copies, so they keep to what both sandboxes have."""
