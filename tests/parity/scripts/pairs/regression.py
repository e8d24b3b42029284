import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

cars = pd.read_csv("cars.csv")
cars["log_hp"] = np.log(cars["hp"])

small = smf.ols("mpg ~ wt", data=cars).fit()
full = smf.ols("mpg ~ wt + log_hp", data=cars).fit()
print(full.summary())
print(full.conf_int(alpha=0.1))

gain = full.rsquared - small.rsquared
print(f"Gain in R-squared: {gain:.4f}")

rmse = np.sqrt(np.mean(full.resid**2))
print("RMSE:", round(rmse, 3))

planned = pd.DataFrame({"wt": [2.2, 3.4], "log_hp": np.log([95, 180])})
planned["mpg"] = full.predict(planned)
print(planned)

if full.aic < small.aic - 2:
    print("Keep power in the model")
else:
    print("Weight is enough")
planned.to_csv("planned.csv", index=False)
