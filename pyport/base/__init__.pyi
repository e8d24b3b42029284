from .binning import cut as cut
from .covariances import cor as cor, cov as cov, sd as sd, var as var
from .descriptive.breaks import pretty as pretty
from .descriptive.histogram import hist as hist
from .descriptive.kernel_density import density as density
from .descriptive.summary import summary as summary
from .factors import factor as factor
from .files import (
    read_csv as read_csv,
    read_csv2 as read_csv2,
    read_delim as read_delim,
    read_table as read_table,
)
from .files.serialized import load as load, read_rds as read_rds
from .inference.chi_squared import chisq_test as chisq_test
from .inference.correlation import cor_test as cor_test
from .inference.fisher import fisher_test as fisher_test
from .inference.kolmogorov import ks_test as ks_test
from .inference.kruskal import kruskal_test as kruskal_test
from .inference.mcnemar import mcnemar_test as mcnemar_test
from .inference.multiplicity import p_adjust as p_adjust
from .inference.parametric import t_test as t_test, var_test as var_test
from .inference.proportions import binom_test as binom_test, prop_test as prop_test
from .inference.shapiro import shapiro_test as shapiro_test
from .inference.wilcoxon import wilcox_test as wilcox_test
from .linalg import lm_coef as lm_coef, norm as norm, solve as solve
from .models.anovas import anova as anova
from .models.aov_fit import aov as aov
from .models.design import model_matrix as model_matrix
from .models.family_functions import (
    Gamma as Gamma,
    binomial as binomial,
    gaussian as gaussian,
    inverse_gaussian as inverse_gaussian,
    poisson as poisson,
    quasibinomial as quasibinomial,
    quasipoisson as quasipoisson,
)
from .models.generalized import glm as glm
from .models.influence import (
    cooks_distance as cooks_distance,
    hatvalues as hatvalues,
    rstandard as rstandard,
    rstudent as rstudent,
)
from .models.intervals import confint as confint
from .models.linear import lm as lm
from .models.single_terms import drop1 as drop1
from .models.stepwise import step as step
from .models.tukey import tukey_hsd as tukey_hsd
from .models.updates import update as update
from .multivariate.components import prcomp as prcomp
from .multivariate.distances import as_dist as as_dist, dist as dist
from .multivariate.hierarchical import cutree as cutree, hclust as hclust
from .multivariate.k_means import kmeans as kmeans
from .optimizers.golden_section import optimize as optimize
from .optimizers.multivariate import optim as optim
from .optimizers.roots import uniroot as uniroot
from .ordering import order as order, rank as rank
from .quantiles import quantile as quantile
from .random.continuous import (
    rcauchy as rcauchy,
    rexp as rexp,
    rlnorm as rlnorm,
    rlogis as rlogis,
    rnorm as rnorm,
    runif as runif,
    rweibull as rweibull,
)
from .random.counts import (
    rbinom as rbinom,
    rgeom as rgeom,
    rhyper as rhyper,
    rmultinom as rmultinom,
    rnbinom as rnbinom,
    rpois as rpois,
)
from .random.gamma_family import (
    rbeta as rbeta,
    rchisq as rchisq,
    rf as rf,
    rgamma as rgamma,
    rt as rt,
)
from .random.noise import jitter as jitter
from .random.rng import RNG as RNG, default_rng as default_rng, set_seed as set_seed
from .random.samples import sample as sample, sample_int as sample_int
from .rounding import round as round
from .summaries import cumsum as cumsum, mean as mean, median as median, sum as sum
from .tables import table as table
from .transforms import poly as poly, scale as scale
from .vectors import NA as NA, rep as rep, seq as seq, without as without
