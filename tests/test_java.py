"""The tests on Spark use the machine's Java if it is recent enough, and else the cache's."""

import pytest

from .java import INSTALLED_VERSION, java_settings


@pytest.mark.parametrize(
    ("answer", "will_do"),
    [
        ('openjdk version "17.0.9" 2023-10-17', True),
        ('java version "1.8.0_392"', False),
        ("Unable to locate a Java Runtime.", False),
        (None, False),
    ],
)
def test_a_java_that_is_missing_or_old_is_passed_over(answer, will_do, tmp_path, monkeypatch):
    if answer:
        (tmp_path / "java").write_text(f"#!/bin/sh\necho '{answer}' >&2\n")
        (tmp_path / "java").chmod(0o755)
    (installed := tmp_path / f"java-{INSTALLED_VERSION}").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("RISKPROOF_CACHE", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    assert java_settings() == ({} if will_do else {"JAVA_HOME": str(installed / "lib/jvm")})
