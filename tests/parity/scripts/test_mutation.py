"""A seeded sample of the mutation run, and tests of the oracle that it rests on."""

import itertools

import pytest

from tests.parity.scripts.mutation import NAMES, Pair
from tests.parity.scripts.oracle import Change, change_between, output_of

MUTANTS_OF_EACH = 2
SCRIPT = """
import pathlib
print("Mean:", 2.346, 10)
pathlib.Path("out.csv").write_text("kind,1.5")
"""


@pytest.mark.parametrize("name", NAMES)
def test_a_right_port_passes_and_its_wrong_mutants_fail(name, tmp_path):
    pair = Pair(name, tmp_path)
    pair.record()
    mutants = list(itertools.islice(pair.wrong_mutants(seed=0), MUTANTS_OF_EACH))
    assert len(mutants) == MUTANTS_OF_EACH
    survivors = [pair.describe(mutant) for mutant in mutants if pair.survives(mutant)]
    assert not survivors, "\n\n".join(survivors)


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("Mean", "Average", Change.NONE),
        ("2.346", "2.35", Change.NONE),
        ("2.346", "2.34", Change.NUMBERS),
        ("2.346", "-2.346", Change.NUMBERS),
        ("2.346", "float('nan')", Change.NUMBERS),
        (", 10", "", Change.COUNT),
        ("1.5", "1.6", Change.FILES),
        ("kind", "sort", Change.FILES),
        ("out.csv", "other.csv", Change.FILES),
        ("2.346", "1 / 0", Change.CRASH),
    ],
)
def test_the_oracle(old, new, change):
    assert change_between(output_of(SCRIPT, []), output_of(SCRIPT.replace(old, new), [])) is change
