"""Every key of a certificate is bound to Lean or to the recount, or is named as taken on trust.

The table in `docs/reference/certificate.md` says which. A new key needs a place there and, unless
it is taken on trust, an edit here that `verify` refuses.
"""

import json
import lzma
import re
from decimal import Decimal
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from tempfile import TemporaryDirectory

import generated
import msgspec
import numpy as np
import pandas as pd
import pytest
import release_tables
from msgspec import inspect

import riskproof
from riskproof import CertificateRejected, InputError, Linear
from riskproof.bounds.summaries import Histogram
from riskproof.cli import main
from riskproof.kinds import KINDS, kind_of
from riskproof.kinds.requirements.objective import Objective
from riskproof.lean.toolchain import PROJECT

DATA = Path(__file__).parent / "data"
RELEASED = DATA / "released/format-2"


def keys_in(node, path=""):
    """The path to each key of a type. A histogram's are named once, and a witness is one key."""
    if isinstance(node, inspect.StructType) and path != "witness":
        within = "histogram" if node.cls is Histogram else path
        paths = ((field.type, f"{within}.{field.name}".lstrip(".")) for field in node.fields)
        return set().union(*(keys_in(*each) for each in paths))
    if isinstance(node, inspect.UnionType):
        options = (each for each in node.types if not isinstance(each, inspect.NoneType))
        return set().union(*(keys_in(each, path) for each in options))
    if isinstance(node, inspect.VarTupleType):
        return keys_in(node.item_type, path)
    return {path}


OTHER_HISTOGRAMS = {"differences", "at_limit", "at_opposite_limit"}


def documented():
    """Each key in the manual's table, with what it is bound to."""
    page = (PROJECT / "docs/reference/certificate.md").read_text("utf-8")
    for within, keys, bound in re.findall(r"(?m)^\|(.*?)\|(.*?)\| (Lean|Recount|Trust) \|", page):
        parents = set(re.findall("`(.*?)`", within)) - OTHER_HISTOGRAMS or {""}
        for key in re.findall("`(.*?)`", keys):
            yield from ((f"{parent}.{key}".lstrip("."), bound) for parent in parents)


ROWS = np.arange(240)
WIDE = pd.DataFrame({"a": ROWS % 10 > 0, "b": ROWS % 2 > 0, "c": ROWS % 8 > 0}).astype(float)
GRADED = WIDE.mul(0.5 + ROWS % 3 / 7, axis=0)
LONG = pd.DataFrame(
    {
        "llm": np.repeat(["a", "b"], 240),
        "item": np.tile(ROWS // 2, 2),
        "guess": ["01", "1", "1", "0", "0"] * 96,
        "gold": "1",
        "topic": np.tile(np.where(ROWS % 8 < 2, "law", "art"), 2),
        "language": np.tile(np.where(ROWS < 200, "en", "fr"), 2),
    }
)
X = np.random.default_rng(0).normal(size=(200, 2))
MODELS = {"linear": Linear([3, 1]), "other": Linear([1, 1])}


def made(verb, data, **options):
    return lambda: (verb(data, **options), {"data": data})


def released(name, data):
    return lambda: (riskproof.kinds.load(RELEASED / name), {"data": RELEASED / data})


def robust():
    held_out = {"X": X, "y": np.sign(X[:, 0])}
    result = riskproof.certify_robust(MODELS, **held_out, radius=0.1, threshold=0)
    return result, {"data": MODELS, **held_out}


CAPPED = {"scores": True, "cluster": "document", "cluster_size": 4}
DOCUMENTS = WIDE.assign(document=ROWS // 3)


def capped_without_reading():
    """A reading repeats the cap, so an edit of one of the two would be malformed."""
    result = riskproof.certify(DOCUMENTS, **CAPPED)
    return msgspec.structs.replace(result, reading=None), {"data": DOCUMENTS, **CAPPED}


def with_moments():
    lines = lzma.decompress((DATA / "released/format-1.jsonl.xz").read_bytes()).splitlines()
    for source, seed, fields in map(json.loads, lines):
        if source == "table" and float(fields["candidates"][0].get("moments", [0])[0]) > 1:
            return msgspec.convert(fields, riskproof.Certificate), {
                "data": generated.table(seed)[0]
            }


def benchmark():
    log = Path(FOLDER.name) / "race.log"
    result = riskproof.race(
        lambda name, rows: WIDE[name][rows], list(WIDE), ROWS, scores=True, benchmark=True, log=log
    )
    return result, {"data": log}


FOLDER = TemporaryDirectory()
HOLED = GRADED.assign(a=GRADED["a"].mask(ROWS == 3), b=GRADED["b"].mask(ROWS == 4))
TIMED = pd.DataFrame({"label": 1, "pred": WIDE["a"], "correct": WIDE["a"], "latency": ROWS % 5})
HONEST = {
    "plain": made(riskproof.certify, WIDE, scores=True),
    "kl": made(riskproof.certify, WIDE, scores=True, method="kl"),
    "worst first": made(riskproof.certify, WIDE[["b", "a"]], scores=True),
    "ratings": made(riskproof.certify, 10 * GRADED, scores=True, range=(0, 10)),
    "f1": made(riskproof.certify, WIDE.astype(int).assign(label=ROWS % 3 // 2), metric="f1"),
    "unknown": made(riskproof.certify, HOLED, scores=True, missing="unknown"),
    "comparison": made(riskproof.compare, HOLED, scores=True, missing="unknown", baseline="b"),
    "ranking": made(riskproof.rank, WIDE, scores=True),
    "long": made(
        riskproof.certify,
        LONG,
        **{"candidate": "llm", "id": "item", "value": "guess", "label": "gold", "by": "topic"},
        **{"where": {"language": "en"}, "repeats": "average", "match": "number"},
    ),
    "auc": made(riskproof.certify, {"a": X[:, 0], "label": X.sum(axis=1) > 0}, metric="auc"),
    "log": made(riskproof.certify, DATA / "logs/inspect/scorers"),
    "clusters": released("certify-clusters.json", "documents.csv"),
    "capped": made(riskproof.certify, DOCUMENTS, **CAPPED),
    "capped, no reading": capped_without_reading,
    "ragged": released("certify-anytime.json", "ragged.csv"),
    "ragged comparison": released("compare-anytime.json", "ragged.csv"),
    "ragged ranking": released("rank-anytime.json", "ragged.csv"),
    "race": released("race.json", "race.log"),
    "benchmark": benchmark,
    "robust": robust,
    "moments": with_moments,
    "brier": made(riskproof.certify, GRADED.assign(label=ROWS % 2), metric="brier"),
    "graded": made(riskproof.certify, TIMED, scores=True, value="correct", human="correct"),
    "measures": made(riskproof.gate, TIMED, require=["accuracy >= 0.5", "p90(latency) <= 4"]),
}

RELEASE = release_tables.release(240, topic=np.where(ROWS % 3, "law", "art"))
RELEASE["refused"][-1] = np.nan
USERS = release_tables.release(240, user=ROWS // 3)
GATE = {"require": release_tables.REQUIRE, "baseline": "prod", "missing": "unknown"}
SCORED = {"label": ROWS % 3 == 0, "forest": ROWS % 7 / 7 + (ROWS % 3 == 0)}


def chosen_by_holm():
    data, fastest = release_tables.release(240), Objective.parse("minimize latency")
    return release_tables.by_holm(data, "refused <= 20%", objective=fastest), {"data": data}


HONEST |= {
    "gate": made(riskproof.gate, RELEASE, **GATE),
    "gate by groups": made(riskproof.gate, RELEASE, **GATE, by="topic", anytime=True),
    "gate on clusters": made(riskproof.gate, USERS, **GATE, cluster="user", cluster_size=4),
    "gate on blocks": made(riskproof.gate, SCORED, require="auc >= 0.6"),
    "holm": chosen_by_holm,
}


def plus(step):
    return lambda old: old + step if isinstance(old, int) else str(Decimal(old) + Decimal(step))


# For each key: a certificate, the place of the key in it, and a new value or how to make one.
BOUND_TO_LEAN = {
    "format": ("plain", "format", 1),
    "kind": ("plain", "kind", "ranking"),
    "sampling": ("plain", "sampling", "anytime"),
    "method": ("kl", "method", "hoeffding"),
    "tried": ("plain", "tried", 30),
    "delta": ("plain", "delta", "0.01"),
    "eta": ("worst first", "eta", "1"),
    "cluster_size": ("capped, no reading", "cluster_size", 40),
    "selected": ("kl", "selected", "b"),
    "excess_risk": ("plain", "excess_risk", "0"),
    "contenders": ("plain", "contenders", ["a"]),
    "candidates.lower": ("plain", "candidates 0 lower", plus("0.001")),
    "candidates.upper": ("plain", "candidates 0 upper", plus("-0.001")),
    "candidates.gain_lower": ("comparison", "candidates 0 gain_lower", plus("0.01")),
    "candidates.gain_upper": ("comparison", "candidates 0 gain_upper", plus("-0.01")),
    "candidates.best_rank": ("ranking", "candidates 2 best_rank", 2),
    "candidates.worst_rank": ("ranking", "candidates 0 worst_rank", 1),
    "groups.lower": ("long", "groups 0 lower", plus("0.01")),
    "groups.upper": ("long", "groups 0 upper", plus("-0.01")),
}
SCHEMA = "reading schema 0"
BOUND_TO_RECOUNT = {
    "examples": ("plain", "examples", plus(1)),
    "clusters": ("clusters", "clusters", plus(1)),
    "blocks": ("auc", "blocks", plus(-1)),
    "strata.name": ("auc", "strata 0 name", "graded"),
    "strata.examples": ("auc", "strata 0 examples", plus(1)),
    "pool": ("race", "pool", plus(1)),
    "seed": ("benchmark", "seed", plus(1)),
    "candidates.evaluations": ("benchmark", "candidates 1 evaluations", plus(1)),
    "candidates.lead": ("benchmark", "candidates 1 lead", plus(-1)),
    "candidates.round": ("benchmark", "candidates 1 round", plus(-1)),
    "candidates.bins": ("benchmark", "candidates 1 bins 1 2", plus(-1)),
    "layers.name": ("clusters", "layers 0 name", plus(1)),
    "layers.examples": ("long", "layers 0 examples", plus(1)),
    "groups.name": ("long", "groups 0 name", "music"),
    "candidates.name": ("plain", "candidates 1 name", "z"),
    "candidates.errors": ("plain", "candidates 1 errors", plus(2)),
    "candidates.errors_at_least": ("unknown", "candidates 0 errors_at_least", plus("0.5")),
    "candidates.examples": ("race", "candidates 2 examples", plus(1)),
    "candidates.disagreements": ("plain", "candidates 2 disagreements", plus(-2)),
    "candidates.moments": ("moments", "candidates 0 moments 0", plus(-1)),
    "candidates.wins.rival": ("ranking", "candidates 0 wins 0 rival", "c"),
    "baseline.name": ("comparison", "baseline name", "z"),
    "baseline.errors": ("comparison", "baseline errors", plus(1)),
    "baseline.errors_at_least": ("comparison", "baseline errors_at_least", plus("0.5")),
    "baseline.examples": ("ragged comparison", "baseline examples", plus(-1)),
    "histogram.bins": ("ratings", "candidates 0 histogram bins 0 3", plus(-1)),
    "histogram.cells": ("f1", "candidates 0 histogram cells 0 0", plus(-1)),
    "histogram.unit": ("f1", "candidates 0 histogram unit", 1),
    "histogram.slack": ("ratings", "candidates 0 histogram slack", 0),
    "histogram.unknown": ("unknown", "candidates 0 histogram unknown 0 4", plus(-1)),
    "robust.radius": ("robust", "robust radius", "1"),
    "robust.threshold": ("robust", "robust threshold", None),
    "robust.upper_only": ("robust", "robust upper_only", ["linear"]),
    "reading.cells": ("race", "reading cells", "losses"),
    "reading.range": ("race", "reading range", ["0", "10"]),
    "reading.label": ("long", "reading label", "topic"),
    "reading.id": ("long", "reading id", ["language"]),
    "reading.candidate": ("long", "reading candidate", ["topic"]),
    "reading.value": ("long", "reading value", "safety"),
    "reading.where": ("long", "reading where 0 0", "topic"),
    "reading.by": ("long", "reading by", "label"),
    "reading.cluster": ("clusters", "reading cluster", None),
    "reading.cluster_size": ("capped", "reading cluster_size", 40),
    "reading.missing": ("unknown", "reading missing", "error"),
    "reading.repeats": ("long", "reading repeats", "draws"),
    "reading.match": ("long", "reading match", "text"),
    "reading.metric": ("brier", "reading metric", "f1"),
    "reading.positive": ("brier", "reading positive", "0"),
    "reading.human": ("graded", "reading human", "pred"),
    "reading.thresholded": ("long", "reading thresholded", True),
    "reading.measures.name": ("measures", "reading measures 1 name", "correct"),
    "reading.measures.cells": ("measures", "reading measures 1 cells", "scores"),
    "reading.measures.range": ("measures", "reading measures 1 range", ["0", "9"]),
    "reading.measures.cut": ("measures", "reading measures 1 cut", "3"),
    "reading.measures.real": ("measures", "reading measures 0 real", True),
    "reading.measures.column": ("measures", "reading measures 0 column", True),
    "reading.schema.values.metric": ("brier", f"{SCHEMA} values 0 metric", "f1"),
    "reading.schema.values.positive": ("brier", f"{SCHEMA} values 0 positive", "0"),
    "reading.schema.values.cut": ("ratings", f"{SCHEMA} values 0 cut", "3"),
    "reading.schema.values.real": ("plain", f"{SCHEMA} values 0 real", True),
    "reading.schema.values.human": ("graded", f"{SCHEMA} values 0 human", "pred"),
    "reading.schema.layout": ("long", f"{SCHEMA} layout", "wide"),
    "reading.schema.values.columns": ("plain", f"{SCHEMA} values 0 columns", ["a", "b"]),
    "reading.schema.values.cells": ("plain", f"{SCHEMA} values 0 cells", "losses"),
    "reading.schema.values.range": ("ratings", f"{SCHEMA} values 0 range", ["0", "20"]),
    "reading.schema.label": ("long", f"{SCHEMA} label", "language"),
    "reading.schema.ids": ("long", f"{SCHEMA} ids", ["language"]),
    "reading.schema.candidate": ("long", f"{SCHEMA} candidate", ["language"]),
    "reading.schema.grouping": ("long", f"{SCHEMA} grouping", "language"),
    "reading.schema.where": ("long", f"{SCHEMA} where 0 1", "fr"),
    "reading.schema.logged": ("long", f"{SCHEMA} logged", True),
}

ROW, TOTAL = "candidates 0 requirements 0", "samples 1 totals 3"
BOUND_TO_LEAN |= {
    "procedure": ("gate", "procedure", "holm"),
    "requirements": ("gate", "requirements 0", "correct >= baseline"),
    "candidates.verdict": ("gate", "candidates 1 verdict", "passed"),
    "candidates.requirements.requirement": ("gate", f"{ROW} requirement", "correct >= baseline"),
    "candidates.requirements.target": ("gate", f"{ROW} target", "0"),
    "candidates.requirements.verdict": ("gate", f"{ROW} verdict", "failed"),
    "candidates.requirements.lower": ("gate", f"{ROW} lower", plus("0.001")),
    "candidates.requirements.upper": ("gate", f"{ROW} upper", plus("-0.001")),
    "candidates.requirements.observed": ("gate", f"{ROW} observed", plus("0.001")),
    "candidates.requirements.value": ("gate", f"{ROW} value", plus("0.001")),
    "candidates.requirements.baseline": ("gate", f"{ROW} baseline", plus("0.001")),
    "samples.sampling": ("gate", "samples 1 sampling", "anytime"),
    "samples.cluster_size": ("gate on clusters", "samples 0 cluster_size", 3),
}
MALFORMING = {"format", "kind", "requirements", "samples.sampling", "samples.cluster_size"}
MALFORMING |= {"candidates.requirements.requirement", "candidates.requirements.target"}
"""An edit of one of these alone leaves the certificate at odds with itself."""
BOUND_TO_RECOUNT |= {
    "baseline": ("gate", "baseline", "good"),
    "candidates.objective": ("holm", "candidates 0 objective", plus(1)),
    "candidates.requirements.group": ("gate by groups", f"{ROW} group", "law"),
    "samples.measure": ("gate", "samples 0 measure", 1),
    "samples.group": ("gate by groups", "samples 0 group", "music"),
    "samples.examples": ("gate", "samples 1 examples", plus(1)),
    "samples.clusters": ("gate on clusters", "samples 1 clusters", plus(1)),
    "samples.blocks": ("gate on blocks", "samples 0 blocks", plus(-1)),
    "samples.layers.name": ("gate on clusters", "samples 1 layers 0 name", "4"),
    "samples.layers.examples": ("gate on clusters", "samples 1 layers 0 examples", plus(3)),
    "samples.strata.name": ("gate on blocks", "samples 0 strata 0 name", "other"),
    "samples.strata.examples": ("gate on blocks", "samples 0 strata 0 examples", plus(1)),
    "samples.totals.name": ("gate", f"{TOTAL} name", "z"),
    "samples.totals.errors": ("gate", f"{TOTAL} errors", plus(1)),
    "samples.totals.errors_at_least": ("gate", f"{TOTAL} errors_at_least", plus(-1)),
    "samples.totals.examples": ("gate by groups", f"{TOTAL} examples", plus(-1)),
}


HONEST["thresholds"] = made(
    riskproof.choose,
    {"label": X.sum(axis=1) > 0, "score": X[:, 0]},
    **{"thresholds": "score", "require": "precision >= 0.6", "maximize": "recall"},
    scale={"score": (-3, 3)},
)
BOUND_TO_LEAN |= {
    "scale": ("thresholds", "scale", ["30", "90"]),
    "threshold": ("thresholds", "threshold", -9),
    "candidates.best.threshold": ("thresholds", "candidates 0 best 0", -9),
    "candidates.passed.low": ("thresholds", "candidates 0 passed 0 low", -9),
    "candidates.passed.high": ("thresholds", "candidates 0 passed 0 high", 9),
}
BOUND_TO_RECOUNT |= {
    "positives": ("thresholds", "positives", plus(1)),
    "candidates.best.true_positives": ("thresholds", "candidates 0 best 1", plus(-1)),
    "candidates.best.false_positives": ("thresholds", "candidates 0 best 2", plus(-1)),
    "candidates.passed.runs": ("thresholds", "candidates 0 passed 0 runs 0 0 0 1", plus(1)),
    "candidates.curve.threshold": ("thresholds", "candidates 0 curve 9 0", 0),
    "candidates.curve.true_positives": ("thresholds", "candidates 0 curve 9 1", plus(-1)),
    "candidates.curve.false_positives": ("thresholds", "candidates 0 curve 9 2", plus(-1)),
}


@cache
def honest(name):
    """A certificate, and the arguments that recount it."""
    return HONEST[name]()


@pytest.fixture
def edited(tmp_path):
    def write(name, place, new):
        fields = json.loads(honest(name)[0].to_json())
        *parents, last = (int(step) if step.isdigit() else step for step in place.split())
        parent = reduce(getitem, parents, fields)
        parent[last] = new(parent[last]) if callable(new) else new
        assert fields != json.loads(honest(name)[0].to_json())
        msgspec.convert(fields, kind_of(honest(name)[0]).record)  # a typo would be refused too
        (tmp_path / "c.json").write_text(json.dumps(fields))
        return tmp_path / "c.json"

    return write


def test_every_key_is_classed_once_and_every_bound_one_is_edited():
    keys = set().union(*(keys_in(inspect.type_info(kind.record)) for kind in KINDS.values()))
    classes = list(documented())
    assert sorted(key for key, _ in classes) == sorted(keys)
    assert {key for key, bound in classes if bound == "Lean"} == {*BOUND_TO_LEAN, "witness"}
    assert {key for key, bound in classes if bound == "Recount"} == set(BOUND_TO_RECOUNT)


@pytest.mark.parametrize("name", HONEST)
def test_the_unedited_certificates_pass(name, unproved):
    certificate, recount = honest(name)
    assert riskproof.verify(certificate, **recount).counted


@pytest.mark.parametrize("key", BOUND_TO_LEAN)
def test_an_edit_of_a_key_that_is_bound_to_lean_is_refused_without_data(key, edited):
    with pytest.raises(InputError if key in MALFORMING else CertificateRejected):
        riskproof.verify(edited(*BOUND_TO_LEAN[key]))


def test_a_witness_cannot_vouch_for_a_stronger_claim(edited):
    path = edited("kl", "witness 0 risk bound", "0.11")
    fields = json.loads(path.read_text())
    fields["candidates"][0]["upper"] = "0.11"
    path.write_text(json.dumps(fields))
    with pytest.raises(CertificateRejected, match=r"upper bound of 'a' is 0\.11"):
        riskproof.verify(path)


@pytest.mark.parametrize("key", BOUND_TO_RECOUNT)
def test_an_edit_of_a_key_that_is_bound_to_the_recount_is_refused_whatever_is_claimed(
    key, edited, unproved, monkeypatch
):
    name, *edit = BOUND_TO_RECOUNT[key]
    certificate, recount = honest(name)
    monkeypatch.setattr(kind_of(certificate).checks(), "overclaims", lambda _: iter(()))
    with pytest.raises((CertificateRejected, InputError)):
        riskproof.verify(edited(name, *edit), **recount)
    assert not unproved


PLAN, CHOICE = "that the plan was fixed beforehand", "the choice of rows, columns and options"
COUNTS, READING, WINNER = "the counts", "how the input was read", "how the winner was chosen"


@pytest.mark.parametrize(
    ("name", "alone", "recounted"),
    [
        ("plain", [COUNTS, READING], [CHOICE]),
        ("comparison", [COUNTS, READING], [CHOICE]),
        ("ranking", [COUNTS, READING], [CHOICE]),
        ("ragged", [COUNTS, READING, WINNER], [CHOICE, WINNER]),
        ("race", [COUNTS, READING, "the size of the pool", WINNER], [CHOICE, WINNER]),
        ("robust", [COUNTS, "the perturbations"], []),
    ],
)
def test_the_report_names_what_is_taken_on_trust(name, alone, recounted, unproved):
    certificate, recount = honest(name)
    manual = (PROJECT / "docs/reference/certificate.md").read_text("utf-8")
    for arguments, phrases in [({}, [*alone, PLAN]), (recount, [*recounted, PLAN])]:
        report = " ".join(str(riskproof.verify(certificate, **arguments)).split())
        assert f"On trust {'; '.join(phrases)} " in report
        assert all(f'"{phrase}"' in manual for phrase in phrases)


def test_an_option_that_replaces_a_key_is_named(unproved):
    renamed = LONG.rename(columns={"guess": "answer"})
    result = riskproof.verify(honest("long")[0], data=renamed, value="answer")
    assert "the reading's value, schema (the recount used others)" in result.on_trust


@pytest.mark.parametrize(
    ("name", "recount", "message"),
    [
        ("ratings", {"data": 20 * GRADED, "range": (0, 20)}, "from 0 to 10, but .* from 0 to 20"),
        ("plain", {"data": 10 * WIDE, "range": (0, 10)}, "from 0 to 1, but .* from 0 to 10"),
        ("plain", {"data": 1 - WIDE, "losses": True}, "read as losses"),
        (
            "long",
            {"data": LONG.replace({"en": "de"}), "where": {"language": "de"}},
            "about the rows where 'language' is 'en'",
        ),
    ],
)
def test_the_same_losses_on_another_scale_or_other_rows_are_refused(name, recount, message):
    with pytest.raises(CertificateRejected, match=message):
        riskproof.verify(honest(name)[0], **recount)


def test_robust_losses_cannot_be_given_a_scale(edited):
    with pytest.raises(InputError, match="no reading"):
        riskproof.verify(edited("robust", "reading", {"cells": "scores", "range": ["0", "9"]}))


@pytest.mark.parametrize(
    ("name", "position"), [("ragged", 0), ("ragged comparison", 1), ("ragged ranking", 2)]
)
def test_a_candidate_has_the_examples_that_its_histograms_count(name, position, edited):
    with pytest.raises(CertificateRejected, match="examples, but the two share"):
        riskproof.verify(edited(name, f"candidates {position} examples", plus(-1)))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("pool.json --data pool.log", "a pool of 5,813 examples, but the race had 100,000"),
        ("range.json --data range.csv --range 0 10", "from 5 to 10, but the data is read from 0"),
        ("prefix.json", "the histogram of 'm' has 200 examples, not 100,000"),
    ],
)
def test_the_edited_certificates_are_rejected(command, message, monkeypatch, capsys):
    monkeypatch.chdir(DATA / "edited")
    assert main(["verify", *command.split()]) == 1
    assert message in " ".join(capsys.readouterr().err.split())


def test_some_candidate_has_all_the_examples(edited):
    with pytest.raises(InputError, match="some candidate must have all"):
        riskproof.verify(edited("ragged", "examples", 100_000))


def test_the_metric_of_a_log_cannot_be_renamed(edited):
    path = edited("log", f"{SCHEMA} values 0 columns", ["safety"])
    with pytest.raises(InputError, match="does not record 'safety'"):
        riskproof.verify(path, **honest("log")[1])
