"""R's family functions, such as `binomial(link = "probit")`, and their names."""

from collections.abc import Callable

from pyport.base.models import families
from pyport.base.models.families import Family
from pyport.validation.scalars import check_choice


def gaussian(link: str = "identity") -> Family:
    """The family for a normal response, as R's `gaussian`.

    Parameters
    ----------
    link : str, default "identity"
        Usually "identity", "log" or "inverse".

    Returns
    -------
    Family
        A `family` for `glm`.

    Examples
    --------
    >>> base.gaussian(link="log")
    gaussian(link='log')
    """
    return families.Gaussian(link)


def binomial(link: str = "logit") -> Family:
    """The family for successes out of trials, as R's `binomial`.

    Parameters
    ----------
    link : str, default "logit"
        Usually "logit", "probit", "cauchit", "cloglog" or "log".

    Returns
    -------
    Family
        A `family` for `glm`.

    Examples
    --------
    >>> base.binomial(link="probit")
    binomial(link='probit')
    """
    return families.Binomial(link)


def poisson(link: str = "log") -> Family:
    """The family for counts, as R's `poisson`.

    Parameters
    ----------
    link : str, default "log"
        Usually "log", "identity" or "sqrt".

    Returns
    -------
    Family
        A `family` for `glm`.

    Examples
    --------
    >>> base.poisson(link="sqrt")
    poisson(link='sqrt')
    """
    return families.Poisson(link)


def Gamma(link: str = "inverse") -> Family:
    """The family for a positive response whose spread grows as its mean, as R's `Gamma`.

    Parameters
    ----------
    link : str, default "inverse"
        Usually "inverse", "identity" or "log".

    Returns
    -------
    Family
        A `family` for `glm`.

    Examples
    --------
    >>> base.Gamma(link="log")
    Gamma(link='log')
    """
    return families.GammaFamily(link)


def inverse_gaussian(link: str = "1/mu^2") -> Family:
    """The family for an inverse Gaussian response, as R's `inverse.gaussian`.

    Parameters
    ----------
    link : str, default "1/mu^2"
        Usually "1/mu^2", "inverse", "identity" or "log".

    Returns
    -------
    Family
        A `family` for `glm`.

    Examples
    --------
    >>> base.inverse_gaussian(link="log")
    inverse.gaussian(link='log')
    """
    return families.InverseGaussian(link)


def quasibinomial(link: str = "logit") -> Family:
    """The family for proportions with an estimated dispersion, as R's `quasibinomial`.

    Parameters
    ----------
    link : str, default "logit"
        Usually "logit", "probit", "cauchit", "cloglog" or "log".

    Returns
    -------
    Family
        A `family` for `glm`.

    Examples
    --------
    >>> base.quasibinomial(link="cloglog")
    quasibinomial(link='cloglog')
    """
    return families.QuasiBinomial(link)


def quasipoisson(link: str = "log") -> Family:
    """The family for counts with an estimated dispersion, as R's `quasipoisson`.

    Parameters
    ----------
    link : str, default "log"
        Usually "log", "identity" or "sqrt".

    Returns
    -------
    Family
        A `family` for `glm`.

    Examples
    --------
    >>> base.quasipoisson(link="identity")
    quasipoisson(link='identity')
    """
    return families.QuasiPoisson(link)


_FUNCTIONS = [gaussian, binomial, poisson, Gamma, inverse_gaussian, quasibinomial, quasipoisson]
_BY_NAME = {function().name: function for function in _FUNCTIONS}


def as_family(family: str | Family | Callable[[], Family]) -> Family:
    """Take a family in any of the three forms that R does: its name, its function, or itself."""
    if isinstance(family, Family):
        return family
    if isinstance(family, str):
        check_choice("family", family.replace("_", "."), _BY_NAME)
        return _BY_NAME[family.replace("_", ".")]()
    if any(family is function for function in _FUNCTIONS):
        return family()
    raise TypeError(
        f"family must be a name such as 'binomial', or a family such as base.binomial('probit'), "
        f"not a {type(family).__name__}; in glm, data comes after it."
    )
