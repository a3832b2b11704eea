"""Races: asking for results only where a certificate still needs them."""
