"""Labelled sets, metrics and official formats."""
