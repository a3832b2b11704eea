"""Each kind of file or object, presented as a `Table`."""
