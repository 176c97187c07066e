"""The HTTP service: uploads, a queue that survives a restart, webhooks and a page for analysts."""
