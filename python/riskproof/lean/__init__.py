"""Checking certificates with Lean."""
