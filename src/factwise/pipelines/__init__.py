"""Retrieve, run, decode and explain."""
