import numpy as np
import pandas as pd

from pyport import base

cars = pd.read_csv("cars.csv")
fit = base.glm("am ~ wt", family="binomial", data=cars)
print(fit.coefficients)
print("Deviance:", round(fit.deviance, 3))

odds_ratio = np.exp(fit.coefficients["wt"] / 10)
print(f"Odds ratio for a tenth more weight: {odds_ratio:.3f}")

prob = fit.predict(type="response")
called = (prob > 0.4).astype(int).to_numpy()
actual = cars["am"].to_numpy()

hits = np.sum((called == 1) & (actual == 1))
misses = np.sum((called == 0) & (actual == 1))
alarms = np.sum((called == 1) & (actual == 0))

recall = hits / (hits + misses)
precision = hits / (hits + alarms)
print(f"Recall: {recall:.3f}")
print(f"Precision: {precision:.3f}")
print(f"Accuracy: {np.mean(called == actual):.1%}")

scores = pd.DataFrame({"model": cars["model"], "prob": prob.round(4).to_numpy(), "called": called})
scores.to_csv("scores.csv", index=False)
