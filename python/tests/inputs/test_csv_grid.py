"""Plain CSV lines have the cells that splitting them at their separators gives."""

import random

import pytest

from riskproof.inputs.arrays import as_text
from riskproof.inputs.formats import csv_grid
from riskproof.inputs.formats.csv_grid import Grid

ALIKE = ["", " ", "a", "a\0", "a ", "é", "1234567é", "12345678", "123456789", "123456780", "\0" * 8]
TEXTS = {
    "letters": list("01AZ "),
    "as long as letters on average": ["", "ab"],
    "short and alike": ALIKE,
    "a few, and many rare ones": ["cat", "dog"] * 3000 + [f"rare {n}" for n in range(999)],
    "many": [f"0.{n}" for n in range(2000)],
    "long": ["contradiction", "entailment", "no contradiction"],
}


@pytest.mark.parametrize("texts", TEXTS.values(), ids=TEXTS)
@pytest.mark.parametrize(("rows", "width"), [(1, 1), (1, 7), (5, 1), (900, 7)])
@pytest.mark.parametrize("slot_bits", [1, 14])  # with two slots, most words collide
def test_cells_are_those_of_a_plain_split(monkeypatch, texts, rows, width, slot_bits):
    monkeypatch.setattr(csv_grid, "_SLOT_BITS", slot_bits)
    monkeypatch.setattr(csv_grid, "_BLOCK_BYTES", 999)
    monkeypatch.setattr(csv_grid, "_BLOCK_CELLS", 999)
    generator = random.Random(0)
    table = [generator.choices(texts, k=width) for _ in range(rows)]
    chunk = "".join(";".join(row) + generator.choice(["\n", "\r\n"]) for row in table)
    grid = Grid.of(chunk.encode(), ";", width)
    columns = [list(column) for column in zip(*table, strict=True)]

    for positions in ([], [0], [width - 1, 0, width - 1]):
        found = [cells.to_pylist() for cells in grid.columns(positions)]
        assert found == [columns[position] for position in positions]
    for run in (range(width), range(width // 2, width), range(1 + width // 2)):
        found = as_text(grid.stacked(run)).to_pylist()
        assert found == [cell for position in run for cell in columns[position]]


@pytest.mark.parametrize(
    "chunk",
    ['a,"b"\n', "a,b\n\n", "a\nb,c,d\n", "a,b,c,d\n", "a,b\rc\n", "a,b\nc", "\ufeffa,b\n"],
)
def test_lines_that_are_not_plain_are_left_to_the_parser(chunk):
    assert Grid.of(chunk.encode(), ",", 2) is None
