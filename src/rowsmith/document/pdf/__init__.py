"""PDF pages with a text layer, as the words that a person sees on them."""
