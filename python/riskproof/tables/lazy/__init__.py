"""Lazy frames: the engine that holds the data does the counting, and only counts come back."""
