"""The verbs of the Python API, and the loading of the data that they are given.

Only they reach the kernel. NumPy, table readers and Lean are imported where they are used, so that
each verb pays only for its own.
"""
