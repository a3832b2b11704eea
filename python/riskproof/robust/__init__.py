"""Risk under perturbations of the input, with and without thresholding."""
