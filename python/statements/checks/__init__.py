"""What is asked of each headline theorem. The first line of a docstring goes into the docs."""
