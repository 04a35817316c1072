"""When a batch is made ahead."""

from unittest import mock

import pytest
from gstvein.reader import SpareCores


def taken(cores, used):
    """For 40 batches, after one look at a trainer that uses so many cores."""
    spare = SpareCores(cores)
    with (
        mock.patch("time.process_time", side_effect=[0, used]),
        mock.patch("time.perf_counter", side_effect=[0, 1]),
    ):
        spare.trainer_begins()
        spare.trainer_ends()
    return [spare.take() for _ in range(40)]


@pytest.mark.parametrize(("cores", "used"), [(2, 1), (16, 3), (1, 0.1)])
def test_spare_cores_are_used_until_it_is_time_to_look_again(cores, used):
    assert taken(cores, used) == [True] * 32 + [False] * 8


@pytest.mark.parametrize(("cores", "used"), [(2, 1.9), (16, 15), (1, 1)])
def test_a_trainer_that_fills_the_cores_is_not_interrupted(cores, used):
    assert not any(taken(cores, used))
