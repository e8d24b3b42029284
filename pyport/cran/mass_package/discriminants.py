"""What the results of `lda` and `qda` share, and how they assign a row to a group."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import runif
from pyport.base.random.rng import RNG
from pyport.cran.mass_package.groups import Groups, as_prior
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import recode
from pyport.semantics.printing import format_matrix, format_named_vector, format_table
from pyport.semantics.types import Data, Factor, Floats, Ints
from pyport.validation.frames import labelled_matrix
from pyport.validation.options import refuse_options
from pyport.validation.scalars import match_choice

# R's `max.col` takes two numbers for tied if they differ by this share of the row's largest.
_TIED = 1e-5


@dataclass(frozen=True, eq=False, repr=False)
class Classification:
    """The groups that `lda` or `qda` assigns to some rows.

    Attributes
    ----------
    class_ : Categorical
        The likeliest group of each row. It is R's `class`, which is a keyword in Python.
    posterior : DataFrame
        The probability of each group, under the labels of the rows.
    """

    class_: Factor
    posterior: pd.DataFrame

    def __repr__(self) -> str:
        table = self.posterior.copy()
        table.insert(0, "class", np.asarray(self.class_), allow_duplicates=True)
        return format_table(table)


@dataclass(frozen=True, eq=False, repr=False)
class Discriminant:
    """The parts that `Lda` and `Qda` both have."""

    prior: "pd.Series[float]"
    counts: "pd.Series[int]"
    means: pd.DataFrame
    lev: list[str]
    n: int
    _groups: Groups

    def _prior(self, given: Data | None) -> Floats:
        return np.asarray(self.prior) if given is None else as_prior(given, self._groups.present)

    def _paragraphs(self, function: str) -> list[str]:
        design = self._groups.design
        arguments = "x, grouping" if design is None else " ".join(design.terms.formula.split())
        names = [as_text(level) for level in self.prior.index]
        prior = format_named_vector(names, self.prior, digits=7, gap=1)
        return [
            f"Call:\n{function}({arguments})",
            f"Prior probabilities of groups:\n{prior}",
            f"Group means:\n{format_matrix(self.means.set_axis(names))}",
        ]


def shared_parts(groups: Groups, prior: Floats, means: Floats) -> dict[str, Any]:
    """Return the fields of a `Discriminant`."""
    return {
        "prior": pd.Series(prior, groups.present),
        "counts": pd.Series(groups.counts, groups.present),
        "means": labelled_matrix(means, groups.present, groups.column_names),
        "lev": [as_text(level) for level in groups.levels],
        "n": len(groups.codes),
        "_groups": groups,
    }


def is_unbiased(function: str, method: str, options: dict[str, object]) -> bool:
    """Check the options, and say whether covariances lose a degree of freedom for each mean."""
    method = match_choice("method", method, ["moment", "mle", "mve", "t"])
    if method in ("mve", "t"):
        raise NotImplementedError(f"{function} does not support R's option method={method!r}.")
    refuse_options(function, options, {"nu": 5, "na_action": "na.omit"})
    return method == "moment"


def classify(
    deviances: Floats, prior: Floats, groups: Groups, labels: "pd.Index[Any]", rng: RNG | None
) -> Classification:
    """`deviances` are -2 times the log density of each row in each group, less any constant."""
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.log(prior) - deviances / 2
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    posterior = odds / odds.sum(axis=1, keepdims=True)
    is_known = ~np.isnan(posterior).any(axis=1)
    winners = np.full(len(posterior), -1)
    winners[is_known] = _max_col(posterior[is_known], rng)
    codes = recode(winners, groups.levels.get_indexer(groups.present))
    classes = pd.Categorical.from_codes(codes, groups.levels)
    return Classification(classes, labelled_matrix(posterior, labels, groups.present))


def _max_col(shares: Floats, rng: RNG | None) -> Ints:
    """Find each row's largest as R's `max.col` does, which draws at each tie on its way along.

    So it draws even for two tiny shares that a later column beats.
    """
    margin = _TIED * shares.max(axis=1)
    leader = shares[:, 0]
    rivals = np.ones(len(shares))
    # The chance that each column takes the lead is 1 over this, and none if this is 0.
    one_in = np.zeros(shares.shape)
    one_in[:, 0] = 1
    for place in range(1, shares.shape[1]):
        column = shares[:, place]
        is_ahead = column > leader + margin
        is_level = column >= leader - margin
        leader = np.where(is_ahead, column, leader)
        rivals = np.where(is_ahead, 1, rivals + is_level)
        one_in[:, place] = rivals * is_level
    is_tie = one_in > 1
    takes_lead = one_in == 1
    if is_tie.any():
        takes_lead[is_tie] = one_in[is_tie] * runif(int(is_tie.sum()), rng=rng) < 1
    last: Ints = (takes_lead * np.arange(shares.shape[1])).max(axis=1)
    return last
