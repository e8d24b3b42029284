"""ISLR, chapter 3: linear regression

Fuel use against horsepower. The residuals of a straight line are curved, and a square term fits far
better. Weight, displacement and cylinders say much the same, as their inflation factors show.
"""

import matplotlib.pyplot as plt

from pyport import base, cran, datasets, plots

auto = datasets.auto()

line = base.lm("mpg ~ horsepower", auto)
print(line.summary())
print(base.confint(line))
print(line.predict({"horsepower": [70, 98, 150]}, interval="prediction"))

leverage = base.hatvalues(line)
studentized = base.rstudent(line)
print("Largest leverage:", leverage.max())
print("Studentized residuals beyond 3:", (abs(studentized) > 3).sum())
print("Largest Cook's distance:", base.cooks_distance(line).max())
_, ax = plt.subplots(layout="constrained")
ax.scatter(line.fitted_values, studentized, color=plots.COLOURS[0], s=16)
ax.set(xlabel="Fitted miles per gallon", ylabel="Studentized residual")

curve = base.update(line, ". ~ . + I(horsepower^2)")
print(base.anova(line, curve))

full = base.lm("mpg ~ cylinders + displacement + horsepower + weight + acceleration + year", auto)
print(full.summary())
print(cran.vif(full))
print(base.drop1(full, test="F"))

by_origin = base.lm("mpg ~ weight * factor(origin) + year", auto)
print(base.anova(by_origin))

if __name__ == "__main__":
    plt.show()
