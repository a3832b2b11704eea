"""Random edits of a certificate's numbers, and of its file."""

import json
import random
import re
from decimal import Decimal

from msgspec.structs import replace

from riskproof import InputError
from riskproof.kinds import kind_of, load

ODD_VALUES = [
    *("null", "true", "[]", "{}", "NaN", "-Infinity", "-1", "0", "-0.0", "1", "0.5"),
    *("1e400", "1e-400", "1e99999999999999999999"),
    *map(json.dumps, ["", "sNaN", "-0", "0e30", "1e-30", "1_0", "\u0661", "\ud800", "\0", ["0"]]),
    "9" * 5000,
    f'"0.{"3" * 5000}"',
    "[" * 5000 + "]" * 5000,
]
VALUE = re.compile(rb'(?:(?<=: )|(?<=[\[ ]))("[^"]*"|-?\d+|null)(?=[,\]}\n])')


def nudged(number, draw):
    """A number that is a last digit away, or some per cent, or far."""
    if isinstance(number, int):
        return number + draw.choice([-1, 1]) * draw.choice([1, 2, number // 10, number])
    last = Decimal(1).scaleb(number.as_tuple().exponent)
    step = draw.choice([last, number / 50, number / 2])
    return number + draw.choice([-1, 1]) * (step - step % last)


def rebinned(histogram, draw):
    """One number changed, a bin dropped, or some of one bin's count or sum moved to another."""
    unknown = histogram.unknown and (not histogram.bins or draw.random() < 0.5)
    field = "unknown" if unknown else "bins"
    bins = [list(each) for each in getattr(histogram, field)]
    at, column, edit = draw.randrange(len(bins)), draw.randrange(len(bins[0])), draw.random()
    change = nudged(bins[at][column], draw) - bins[at][column]
    bins[at][column] += change
    if edit < 0.5 and column >= 2:
        bins[at - 1][column] -= change
    elif edit > 0.9:
        del bins[at]
    return replace(histogram, **{field: tuple(map(tuple, bins))})


def damaged(text, draw):
    """The file with one value replaced, one line repeated or dropped, a byte changed, or cut."""
    lines = text.encode().splitlines(keepends=True)
    at = draw.randrange(len(lines))
    line = value = lines[at]
    if values := list(VALUE.finditer(line)):
        start, end = draw.choice(values).span()
        value = line[:start] + draw.choice(ODD_VALUES).encode() + line[end:]
    flipped = bytearray(line)
    flipped[draw.randrange(len(flipped))] = draw.randrange(256)
    lines[at] = draw.choice([value] * 6 + [line * 2, b"", flipped])
    return b"".join(lines[: at if draw.random() < 0.03 else None])


def accepted_after_damage(honest, path, seed, tries):
    """The damaged copies that Python accepts. Any other must be refused in a sentence, or be fit
    to print and to write for Lean."""
    draw, text, accepted, read = random.Random(seed), honest.to_json(), [], 0
    for _ in range(tries):
        path.write_bytes(damaged(text, draw))
        try:
            certificate = load(path)
        except InputError as error:
            assert len(str(error)) < 400
            continue
        read += 1
        kind = kind_of(certificate)
        checks = kind.checks()
        witnessed = checks.searched(certificate)
        for each in (witnessed, certificate) if checks.is_witnessed(certificate) else (witnessed,):
            assert "theorem guarantee" in checks.lean_source(each)
            assert all(len(failure) < 400 for failure in checks.overclaims(each))
        assert str(kind.result.of(certificate)).encode()
        if not any(checks.overclaims(witnessed)):
            accepted.append(certificate)
    assert 0 < read < tries
    return accepted
