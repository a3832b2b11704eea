"""Write `digits.csv`: the held-out predictions of twelve scikit-learn models.

The images are the copy that scikit-learn ships of E. Alpaydin and C. Kaynak's "Optical Recognition
of Handwritten Digits" (UCI Machine Learning Repository), and the labels are theirs.
"""

import csv
from pathlib import Path

from sklearn.base import ClassifierMixin
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier


def models() -> dict[str, ClassifierMixin]:
    return {
        "naive_bayes": GaussianNB(),
        **{
            f"tree_depth{d}": DecisionTreeClassifier(max_depth=d, random_state=0) for d in (3, 6, 9)
        },
        **{f"logistic_C{c}": LogisticRegression(C=c, max_iter=1000) for c in (0.01, 1)},
        **{f"knn_k{k}": KNeighborsClassifier(k) for k in (1, 5, 25)},
        **{f"svm_C{c}": SVC(C=c) for c in (0.1, 1, 10)},
    }


def main() -> None:
    images, labels = load_digits(return_X_y=True)
    images = images / 16
    train, test = train_test_split(range(len(labels)), test_size=1200, random_state=0)
    columns = {"id": test, "label": labels[test]}
    for name, model in models().items():
        columns[name] = model.fit(images[train], labels[train]).predict(images[test])
    with Path(__file__).with_name("digits.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))


if __name__ == "__main__":
    main()
