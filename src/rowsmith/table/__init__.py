"""Lines give grids; a class and a blueprint turn grids into verbatim tables."""
