"""ISLR, chapter 4: classification

Four classifiers learn the market's direction from the last two days' returns, and are tried on
2005. Each prints the share of days that it gets right. The quadratic one does best, with 60%.
"""

import matplotlib.pyplot as plt

from pyport import base, cran, datasets, plots

smarket = datasets.smarket()
past = smarket[smarket.Year < 2005]
future = smarket[smarket.Year == 2005]

logistic = base.glm("Direction ~ Lag1 + Lag2", "binomial", past)
print(logistic.summary())
print(base.confint(logistic))
rises = logistic.predict(future, type="response") > 0.5
print("Logistic regression:", base.mean(rises == (future.Direction == "Up")))

linear = cran.lda("Direction ~ Lag1 + Lag2", past)
print(linear)
by_lda = linear.predict(future)
print(base.table(by_lda.class_, future.Direction))
print("Linear discriminant:", base.mean(by_lda.class_ == future.Direction))
_, ax = plt.subplots(layout="constrained")
ax.hist(by_lda.posterior["Up"], color=plots.COLOURS[0])
ax.set(xlabel="Posterior probability of a rise", ylabel="Days in 2005")

quadratic = cran.qda("Direction ~ Lag1 + Lag2", past)
print(quadratic)
by_qda = quadratic.predict(future)
print("Quadratic discriminant:", base.mean(by_qda.class_ == future.Direction))

lags = ["Lag1", "Lag2"]
base.set_seed(1)
for k in (1, 3):
    by_knn = cran.knn(past[lags], future[lags], past.Direction, k)
    print(f"kNN with k = {k} neighbours:", base.mean(by_knn == future.Direction))

if __name__ == "__main__":
    plt.show()
