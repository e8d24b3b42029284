"""R's `confint`."""

import pandas as pd

from pyport.base.models.fits import Coefficients, Fit, check_fit


def confint(object: Fit, parm: Coefficients = None, level: float = 0.95) -> pd.DataFrame:
    """Give confidence intervals for the coefficients of a fit, as R's `confint` does.

    Those of an `lm` come from the t distribution. Those of a `glm` come from the profile of the
    likelihood (Venables and Ripley, 2002, section 8.4), and so are not symmetric.

    Parameters
    ----------
    object : Lm or Glm
        The fit.
    parm : str, int or a list of them, optional
        The coefficients, by name or by position from 0. The default is all.
    level : float, default 0.95
        The coverage.

    Returns
    -------
    DataFrame of shape (coefficients, 2)
        The ends, in columns such as "2.5 %" and "97.5 %". One that a profile does not reach is NA.

    Examples
    --------
    >>> base.confint(base.glm("Direction ~ Lag1", "binomial", datasets.smarket())).round(3)
                 2.5 %  97.5 %
    (Intercept) -0.037   0.185
    Lag1        -0.169   0.028
    """
    check_fit(object)
    return object.confint(parm, level)
