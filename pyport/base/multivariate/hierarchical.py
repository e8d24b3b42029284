"""R's `hclust` and `cutree`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyport.base.multivariate.agglomeration import METHODS, agglomerate
from pyport.base.multivariate.distances import Dist
from pyport.base.multivariate.labels import Clusters, Labels, labelled_clusters
from pyport.semantics.coercion import as_text
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_finite_vector, as_numeric, check_length
from pyport.validation.frames import labelled_matrix
from pyport.validation.scalars import as_count, match_choice


@dataclass(frozen=True, eq=False, repr=False)
class Hclust:
    """A tree of clusters. `merge` and `order` hold R's numbers, which count from 1.

    Row i of `merge` has the two things that were joined at `height[i]`. There, -j is the jth
    observation, and +j is the cluster that the jth row made. `order` lists the observations as
    the leaves of the dendrogram, so `labels[order - 1]` names them.
    """

    merge: Ints
    height: Floats
    order: Ints
    labels: Labels
    method: str
    dist_method: str | None

    def as_linkage(self) -> Floats:
        """Return the tree as SciPy's `dendrogram` takes it, with the leaves in R's order."""
        count = len(self.order)
        children = np.where(self.merge < 0, -self.merge - 1, self.merge + count - 1)
        sizes = np.ones(2 * count - 1)
        for step, pair in enumerate(children):
            sizes[count + step] = sizes[pair].sum()
        return np.column_stack([children, self.height, sizes[count:]])

    def __repr__(self) -> str:
        lines = [f"Cluster method   : {self.method}"]
        if self.dist_method is not None:
            lines.append(f"Distance         : {self.dist_method}")
        return "\n".join([*lines, f"Number of objects: {len(self.order)}"])


def hclust(d: Dist, method: str = "complete", members: Data | None = None) -> Hclust:
    """Cluster from the bottom up, as R's `hclust` does, with R's order of ties.

    Parameters
    ----------
    d : Dist
        The dissimilarities, from `dist` or `as_dist`.
    method : str, default "complete"
        Or "single", "average", "mcquitty", "ward.D", "ward.D2", "median" or "centroid". Only
        "ward.D2" squares the distances, and it is the one that SciPy calls "ward".
    members : array_like of shape (n,), optional
        How many observations each row of `d` stands for, if those are clusters already.

    Returns
    -------
    Hclust
        It has `merge`, `height`, `order`, `labels`, `method` and `dist_method`. As in R, `merge`
        and `order` count from 1. `as_linkage()` gives the tree in SciPy's form.

    References
    ----------
    Murtagh, F. (1985). Multidimensional Clustering Algorithms. Physica-Verlag.

    Examples
    --------
    >>> tree = base.hclust(base.dist([1, 9, 2, 6]))
    >>> tree.merge.tolist(), tree.height.tolist()
    ([[-1, -3], [-2, -4], [1, 2]], [1.0, 3.0, 8.0])
    """
    if not isinstance(d, Dist):
        raise TypeError(f"d must come from dist or as_dist, not be a {type(d).__name__}.")
    method = match_choice("method", "ward.D" if method == "ward" else method, METHODS)
    if d.size < 2:
        raise ValueError(f"d must have at least 2 observations, not {d.size}.")
    distances = as_finite_vector("d", d.values)
    sizes = np.ones(d.size) if members is None else as_finite_vector("members", members)
    check_length("members", sizes, d.size, "d")
    if sizes.min() <= 0:
        raise ValueError(f"members must be above 0, but row {sizes.argmin()} is {sizes.min()}.")
    merge, height = agglomerate(distances, sizes, method)
    if not np.isfinite(height).all():
        raise ValueError(f"d must be small enough to add up, but it holds {distances.max()}.")
    return Hclust(merge, height, _leaves(merge), d.labels, method, d.method)


def _leaves(merge: Ints) -> Ints:
    children = merge[:, ::-1].tolist()
    leaves = []
    pending = [len(merge)]
    while pending:
        node = pending.pop()
        if node < 0:
            leaves.append(-node)
        else:
            pending.extend(children[node - 1])
    return np.array(leaves)


def cutree(
    tree: Hclust, k: int | Data | None = None, h: float | Data | None = None
) -> "Clusters | pd.DataFrame":
    """Cut a tree into clusters, as R's `cutree` does.

    Parameters
    ----------
    tree : Hclust
        The result of `hclust`.
    k : int or array_like of int, optional
        How many clusters to make.
    h : float or array_like, optional
        The height at which to cut, in place of `k`.

    Returns
    -------
    ndarray, Series or DataFrame
        Each observation's cluster, numbered from 1 in order of first appearance. It is a Series
        if the tree has labels. Several cuts give a data frame with a column for each.

    Examples
    --------
    >>> base.cutree(base.hclust(base.dist([1, 9, 2, 6])), 2)
    array([1, 2, 1, 2])
    """
    if not isinstance(tree, Hclust):
        raise TypeError(f"tree must come from hclust, not be a {type(tree).__name__}.")
    if (k is None) == (h is None):
        raise ValueError("Exactly one of k and h must be given.")
    if k is None:
        cuts = as_numeric("h", h).ravel().tolist()
        counts = [_clusters_at(tree, height) for height in cuts]
    else:
        cuts = as_numeric("k", k).ravel().tolist()
        counts = [as_count("k", cut, 1, len(tree.order), "the observations") for cut in cuts]
    if not counts:
        raise ValueError("k or h must have at least one value.")
    columns = [_cut(tree.merge, count) for count in counts]
    if len(columns) == 1:
        return labelled_clusters(columns[0], tree.labels)
    return labelled_matrix(np.column_stack(columns), tree.labels, [as_text(cut) for cut in cuts])


def _clusters_at(tree: Hclust, height: float) -> int:
    if np.isnan(height):
        raise ValueError("h must not be missing.")
    if (np.diff(tree.height) < 0).any():
        raise ValueError("h needs a tree whose heights never fall, and this one's do; give k.")
    return 1 + int(np.count_nonzero(tree.height > height))


def _cut(merge: Ints, clusters: int) -> Ints:
    count = len(merge) + 1
    # Indexed as `merge` is: the joins from the front, and the observations from the back.
    tops = list(range(2 * count))
    children = merge.tolist()
    for step in range(count - clusters, 0, -1):
        left, right = children[step - 1]
        tops[left] = tops[right] = tops[step]
    codes, _ = pd.factorize(np.array(tops[: -count - 1 : -1]))
    return codes + 1
