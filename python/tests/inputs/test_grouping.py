"""Rows are grouped by their ids as written, whether those are handled as numbers or as texts."""

import numpy as np
import pytest

from riskproof.inputs.arrays import from_numpy, strings
from riskproof.inputs.count.keys import Groups, RecentKeys, key_of


@pytest.mark.parametrize(
    "other", ["7", "07", "00", "+7", "-0", "\u0667", "", "9" * 18, "9" * 19, "7e0"]
)
def test_an_id_stays_as_it_is_written(other):
    chunks = [["7", "0", "12"], ["12", other, "7"]]
    groups = Groups.of_keys([key_of(strings(chunk)) for chunk in chunks])
    assert groups.cells() == chunks[0] + chunks[1]
    assert len(groups) == len({*chunks[0], other})


@pytest.mark.parametrize("size", [1, 50, 1000])
@pytest.mark.parametrize("dtype", [np.int8, np.int64])
def test_numbers_are_grouped_in_order_of_appearance(size, dtype):
    numbers = np.random.default_rng(0).integers(-128, 128, size).astype(dtype)
    groups = Groups.of_numbers(numbers)
    in_order = list(dict.fromkeys(numbers.tolist()))
    assert groups.values.to_pylist() == in_order
    assert groups.of_row.tolist() == [in_order.index(number) for number in numbers]


def test_recent_keys_are_used_again_only_for_the_same_cells():
    texts = [strings(["a ", "b"]), strings(["a ", "b"]), strings(["b", "a "])]
    zeros = [from_numpy(np.array([0.0])), from_numpy(np.array([-0.0]))]
    recent = RecentKeys()
    found = [recent.of("id", cells) for cells in texts + zeros]
    assert found == [key_of(cells) for cells in texts + zeros]
    assert found[1] is found[0]
