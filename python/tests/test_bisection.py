"""Searches that start from the last one's answer."""

from hypothesis import given
from hypothesis import strategies as st

from riskproof.common.bisection import Bisection

PLACES = st.integers(0, 300)


@given(st.lists(st.tuples(PLACES, PLACES, PLACES), max_size=6))
def test_each_search_finds_its_own_answer_and_tests_only_its_own_places(searches):
    bisection = Bisection()
    for answer, *ends in searches:
        start, stop = sorted(ends)

        def holds(place, answer=answer, start=start, stop=stop):
            assert start <= place < stop
            return place >= answer

        assert bisection.first(holds, start, stop) == min(max(answer, start), stop)


def test_the_same_answer_again_takes_two_tests():
    bisection = Bisection()
    tested = []

    def holds(place):
        tested.append(place)
        return place >= 123_456

    bisection.first(holds, 0, 10**6)
    tested.clear()
    assert bisection.first(holds, 0, 10**6) == 123_456
    assert tested == [123_455, 123_456]
