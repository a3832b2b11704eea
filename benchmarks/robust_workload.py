"""Time `certify_robust`: `python benchmarks/robust_workload.py [thresholded|plain|tied]`.

Ten 10-class linear models on 10,000 x 784 inputs. In `tied`, the classes of each model have the
same weights, so every margin has to be redone in integers.
"""

import resource
import sys
import time

import numpy as np

import riskproof

EXAMPLES, FEATURES, CLASSES, MODELS = 10_000, 784, 10, 10


def main(case: str = "thresholded") -> None:
    random = np.random.default_rng(0)
    labels = random.integers(0, CLASSES, EXAMPLES)
    patterns = random.normal(size=(CLASSES, FEATURES))
    images = random.random((EXAMPLES, FEATURES))
    images += 0.05 * patterns[labels]
    weights = patterns + random.normal(size=(MODELS, CLASSES, FEATURES))
    if case == "tied":
        weights[:] = weights[:, :1]
    cut = {"thresholded": 0.5, "plain": None, "tied": 0.5}[case]
    start = time.perf_counter()
    riskproof.certify_robust(
        [riskproof.Linear(w) for w in weights], images, labels, radius=0.01, threshold=cut
    )
    seconds = time.perf_counter() - start
    print(f"{seconds:.2f} / {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
