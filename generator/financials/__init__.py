"""Quarterly results: profit and loss, balance sheet and cash flow, as several kinds of company print them."""
