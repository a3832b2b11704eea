"""Generated tables with the traits that readers and engines are apt to treat differently."""

import random
import re

import pyarrow as pa
from loaded import load_losses

import riskproof

NAMES = ["gpt-4.1", "zeta", "a b", "^m.*$", "Émile", "context", "alpha"]
CLASSES = [
    ([0, 1, 2], [0, 1, 2, None]),
    ([2**53 + 1, 5], [float(2**53), 5.0, 0.5]),
    (["cat", "dog", "sea lion"], ["Cat", " cat", "dog.", "sea\u00a0lion", "NA", None, 'a,"b"\nc']),
    (["1", "2", "10"], ["1.0", " 2", "TRUE", "refused", ""]),
    (["7", "1.10"], ["007", "1.1"]),
]
SCORES = [[0, 1], [True, False], [0.0, 1.0], [0.1, 0.25, 1 / 3, 1.0], ["25%", "0.5", "1"]]


RATINGS = [[-2, 0, 3, 5], [-2.0, 0.1, 1 / 3, 4.999], ["-1.5", " 2", "5.0", "1e-3"]]
FURTHER = ["range", "by", "cluster", "cluster_size"]


def awkward(seed, further=None):
    """A table of Arrow's, and the options to read it with, among them one of `FURTHER`."""
    draw = random.Random(seed)
    size, names = draw.choice([3, 12, 40]), draw.sample(NAMES, draw.randint(1, 3))
    options = {"eta": draw.choice(["0", "0.3"])}
    ids = list(map(draw.choice(["q{}", "{}"]).format, range(size)))
    rows = [{"id": text} for text in ids]
    if predictions := draw.random() < 0.5 and further != "range":
        labels, others = draw.choice(CLASSES)
        for row in rows:
            row["label"] = draw.choice(labels)
            right = [row["label"]] * 8 * isinstance(others[0], type(labels[0]))
            row |= {name: draw.choice(others + right) for name in names}
    else:
        cells = draw.choice(RATINGS if further == "range" else SCORES) * 20
        cells += [None] * (draw.random() < 0.3)
        rows = [row | {name: draw.choice(cells) for name in names} for row in rows]
        options |= {"scores": True, "missing": draw.choice([None, "error", "error", "exclude"])}
    if further == "range":
        options["range"] = (-2, draw.choice([5, 5, 5, 4.5]))
    elif further == "by" and predictions and draw.random() < 0.5:
        options["by"] = "label"
    elif further:
        values = draw.choice([["u", " u", "v", "é"], range(2, 9), [2.0, 2.5], ["u"] * 30 + [None]])
        rows = [row | {"site": draw.choice(values)} for row in rows]
        options["by" if further == "by" else "cluster"] = "site"
        if further == "cluster_size":
            options["cluster_size"] = draw.choice([8, 80, 80])
    if draw.random() < 0.4:
        values = draw.choice([["x", "z"], ["train", "test"], [f"p{n}" for n in range(11)]])
        column = draw.choice(["task", "part"])
        rows = [row | {column: draw.choice(values)} for row in rows]
        options |= {"where": {column: values[0]}} if draw.random() < 0.3 else {}
    if draw.random() < 0.5:
        value = "prediction" if predictions else "score"
        rest = [{key: cell for key, cell in row.items() if key not in names} for row in rows]
        pairs = [(name, n) for name in names for n in range(size) if draw.random() < 0.99]
        draw.shuffle(pairs)
        rows = [{"model": name} | rest[n] | {value: rows[n][name]} for name, n in pairs]
    flaw = draw.choice([None] * 5 + ["total", "header", "id", "repeat", "repeats"])
    if flaw == "total":
        rows.append(dict.fromkeys(rows[0]) | {"id": "Grand Total"})
    elif flaw == "header" and all(isinstance(c, str | None) for r in rows for c in r.values()):
        rows.insert(2, {key: key for key in rows[0]})
    elif flaw == "id":
        rows[-1]["id"] = draw.choice(["", f" {rows[0]['id']} ", f"{rows[0]['id']}.0"])
    elif flaw:
        rows += [dict(row) for row in (rows[:1] if flaw == "repeat" else rows)]
        options |= draw.choice([{}, {"id": "id"}, {"repeats": "average"}, {"repeats": "draws"}])
    options |= {"exclude": names[0]} if len(names) > 1 and draw.random() < 0.2 else {}
    return pa.Table.from_pylist(rows), options


def outcome(data, options):
    """The certificate and its notes, or the refusal, less what names the source and its rows."""
    try:
        result = riskproof.certify(data, **options)
    except riskproof.InputError as refusal:
        # Advice takes time, and so stops early on a cluster.
        cause = str(refusal).partition("\n")[0]
        text = re.sub(r"the data(?!,)|\S*/t\.\w+", "", cause)
        return re.sub(r"(: )?(partition \d+, )?row \d+", "", text)
    return result.to_json(), result.notes, layers(data, options)


def layers(data, options):
    """What each layer holds, if there are any."""
    if not options.keys() & {"by", "cluster"}:
        return None
    reading = {key: value for key, value in options.items() if key not in ("eta", "scores")}
    losses, _ = load_losses(data, scores="scores" in options, **reading)
    return losses.clusters, [
        (name, layer.examples, layer.errors, layer.tally(min(layer.errors)).sums.tolist())
        for name, layer in (losses.strata or {"means": losses.cluster_means}).items()
    ]
