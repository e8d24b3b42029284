"""Cross-validation of least squares."""

from pyport.engines.least_squares.held_out import held_out_squares
from pyport.semantics.types import Data
from pyport.validation.folds import as_folded_regression


def cv_linear(X: Data, y: Data, k: int) -> float:
    """Cross-validate least squares over contiguous folds, as the book's `cv.linear` does in R.

    For random folds and a formula, call `pyport.cran.cv_glm`.

    Parameters
    ----------
    X : array_like of shape (n, p)
        The design matrix, with a column of ones if there is to be an intercept.
    y : array_like of shape (n,)
        The response.
    k : int
        The number of folds, from 2 to n. The first n mod k are one row longer.

    Returns
    -------
    float
        The mean squared error on the held-out rows.

    Notes
    -----
    Unlike R's, it uses every row when k does not divide n, answers for ill-conditioned designs, and
    refuses a fold that leaves `X` singular.

    Examples
    --------
    >>> round(pyport.cv_linear([[1, 1], [1, 2], [1, 3], [1, 4]], [1, 3, 2, 5], 4), 4)
    2.2166
    """
    problem = as_folded_regression(X, y, k)
    return held_out_squares(*problem) / len(problem.y)


def cv_fast(X: Data, y: Data, k: int) -> float:
    """Cross-validate least squares over contiguous folds, as the book's `cv.fast` does in R.

    This is `cv_linear` under its other published name. Here both take the quick route.

    Parameters
    ----------
    X : array_like of shape (n, p)
        The design matrix, with a column of ones if there is to be an intercept.
    y : array_like of shape (n,)
        The response.
    k : int
        The number of folds, from 2 to n. With n, each row is left out in turn.

    Returns
    -------
    float
        The mean squared error on the held-out rows.

    Examples
    --------
    >>> round(pyport.cv_fast([[1, 1], [1, 2], [1, 3], [1, 4]], [1, 3, 2, 5], 4), 4)
    2.2166
    """
    return cv_linear(X, y, k)
