"""The kernel and the recount accept every kind and sampling where some results are unknown."""

import pytest
from batches import misjudged
from kinds.corners import VERBS, assert_sound, samplings
from kinds.test_unknown import SAMPLES, UNKNOWN, counted

from riskproof.kinds import load


@pytest.mark.parametrize("kind", VERBS)
@pytest.mark.usefixtures("short_exact_tests")
def test_every_sampling_is_saved_recounted_and_accepted(kind, tmp_path):
    emitted = []
    for losses in SAMPLES:
        for options in samplings(len(losses)).values():
            result = VERBS[kind](losses, **UNKNOWN, **options)
            assert "\nMissing " in result.to_text()
            result.save(tmp_path / "c.json")
            emitted.append(load(tmp_path / "c.json"))
            assert_sound(emitted[-1], counted(losses, result, options))
    assert not misjudged(emitted, True)


@pytest.mark.usefixtures("short_exact_tests")
def test_intervals_alone_are_recounted_and_accepted():
    emitted = []
    for losses in SAMPLES:
        results = [
            *(
                VERBS["selection"](losses, method=m, **UNKNOWN)
                for m in ("exact", "kl", "hoeffding")
            ),
            VERBS["ranking"](losses, tried=200, **UNKNOWN),
        ]
        for result in results:
            assert_sound(result, counted(losses, result, {}))
        emitted += results
    assert not misjudged(emitted, True)
