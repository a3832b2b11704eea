"""Each arrangement of results in a table, turned into `Counts`."""
