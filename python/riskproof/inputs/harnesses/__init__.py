"""The logs of evaluation harnesses. Each tool's reader gives runs, and `joining` makes tables."""
