"""Rent rolls."""
