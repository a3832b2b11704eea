"""From files and arrays to error counts."""
