"""Write `release.csv`: simulated results of two language models on the same 800 questions.

The new model is a little more accurate and no slower, but it refuses more often.
"""

import csv
from pathlib import Path

import numpy as np

QUESTIONS = 800
MODELS = {"prod": (0.80, 0.008), "new": (0.81, 0.04)}
"""Each one's chance of a right answer, and of a refusal."""


def main() -> None:
    random = np.random.default_rng(0)
    difficulty = random.random(QUESTIONS)
    languages = random.choice(["en", "fr"], QUESTIONS)
    with Path(__file__).with_name("release.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["model", "id", "language", "correct", "refused", "latency"])
        for model, (accuracy, refusal) in MODELS.items():
            correct = difficulty + random.normal(0, 0.05, QUESTIONS) < accuracy
            refused = ~correct & (random.random(QUESTIONS) < refusal / (1 - accuracy))
            latency = random.gamma(3, 0.55, QUESTIONS)
            for k, language in enumerate(languages):
                results = int(correct[k]), int(refused[k]), f"{latency[k]:.2f}"
                writer.writerow([model, f"q{k}", language, *results])


if __name__ == "__main__":
    main()
