"""Counting: one scan of a table by its schema. Only this package knows Dask and Spark."""
