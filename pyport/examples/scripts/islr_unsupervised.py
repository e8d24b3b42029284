"""ISLR, chapter 12: principal components and clustering

The components of USArrests with R's signs, and k-means and trees of simulated points. k-means
draws its starting centres from R's stream, so R's seed gives R's clusters under R's numbers.
"""

import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster.hierarchy import dendrogram

from pyport import base, datasets

# Assault varies far more than the other columns, so each is scaled first.
arrests = datasets.us_arrests()
print(arrests.mean())
print(arrests.var())
pca = base.prcomp(arrests, scale_=True)
print(pca)
print(pca.summary())
scores = pca.predict()
print(scores.iloc[:5])
explained = pca.sdev**2 / np.sum(pca.sdev**2)
print(np.cumsum(explained))

# Fifty points, of which the first half are moved away from the rest.
base.set_seed(2)
x = base.rnorm(100).reshape(-1, 2, order="F")
x[:25] += [3, -4]
two = base.kmeans(x, 2, nstart=20)
print(two.cluster)

# One start can end in a worse partition than the best of twenty.
base.set_seed(4)
one_start = base.kmeans(x, 3, nstart=1)
many_starts = base.kmeans(x, 3, nstart=20)
print(many_starts)
print("Within-cluster sums of squares:", one_start.tot_withinss, many_starts.tot_withinss)

# Single linkage leaves a lone point as a cluster, where the others find the two halves.
distances = base.dist(x)
complete = base.hclust(distances, "complete")
average = base.hclust(distances, "average")
single = base.hclust(distances, "single")
print(base.cutree(complete, 2))
print(base.cutree(average, 2))
print(base.cutree(single, 2))
print(base.cutree(single, 4))

# Rows can also count as near when they are correlated.
profiles = base.rnorm(90).reshape(-1, 3, order="F")
by_correlation = base.hclust(base.as_dist(1 - base.cor(profiles.T)))
print(base.cutree(by_correlation, 3))

# The states, clustered both ways on their scaled columns.
scaled = base.scale(arrests)
state_tree = base.hclust(base.dist(scaled))
print(state_tree)
state_means = base.kmeans(scaled, 4, nstart=20)
print(base.table(base.cutree(state_tree, 4), state_means.cluster))

_, (biplot, scree) = plt.subplots(1, 2, figsize=(11, 5), width_ratios=[2, 1], layout="constrained")
biplot.scatter(scores["PC1"], scores["PC2"], s=8)
for state, score in scores.iterrows():
    biplot.annotate(state, (score["PC1"], score["PC2"]), fontsize=7)
for variable, arrow in (2.5 * pca.rotation).iterrows():
    biplot.arrow(0, 0, arrow["PC1"], arrow["PC2"], color="C1", head_width=0.06)
    biplot.annotate(variable, (1.15 * arrow["PC1"], 1.15 * arrow["PC2"]), color="C1", ha="center")
biplot.set(title="The states and the loadings", xlabel="PC1", ylabel="PC2")
biplot.margins(0.12)
scree.plot(scores.columns, explained, "o-", label="Each")
scree.plot(scores.columns, np.cumsum(explained), "o-", label="Cumulative")
scree.set(title="Share of the variance", ylim=(0, 1.05))
scree.legend()

_, panels = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
for panel, fit in zip(panels, [two, many_starts], strict=True):
    panel.scatter(*x.T, c=[f"C{cluster - 1}" for cluster in fit.cluster])
    panel.set(title=f"k-means with {len(fit.size)} clusters")

_, panels = plt.subplots(1, 3, figsize=(11, 4), layout="constrained")
for panel, tree in zip(panels, [complete, average, single], strict=True):
    dendrogram(tree.as_linkage(), no_labels=True, ax=panel)
    panel.set(title=f"{tree.method.capitalize()} linkage")

if __name__ == "__main__":
    plt.show()
