import numpy as np
import pandas as pd
from scipy import stats

teeth = pd.read_csv("teeth.csv")
juice = teeth.loc[teeth["supp"] == "OJ", "len"].to_numpy()
acid = teeth.loc[teeth["supp"] == "VC", "len"].to_numpy()

welch = stats.ttest_ind(juice, acid, equal_var=False)
print(welch)
print(welch.confidence_interval(0.95))
print("Means:", juice.mean(), acid.mean())

if welch.pvalue < 0.05:
    print("The supplements differ, p =", round(welch.pvalue, 4))
else:
    print("No clear difference, p =", round(welch.pvalue, 4))

pooled = np.sqrt((juice.var(ddof=1) + acid.var(ddof=1)) / 2)
effect = (juice.mean() - acid.mean()) / pooled
print(f"Effect size: {effect:.3f}")

print(stats.shapiro(acid))

trend = stats.pearsonr(teeth["dose"], teeth["len"])
print("Correlation with dose:", round(trend.statistic, 3))

counts = pd.crosstab(teeth["supp"], teeth["len"] > 20)
chi = stats.chi2_contingency(counts, correction=False)
print(f"Chi-squared {chi.statistic:.3f}, p {chi.pvalue:.4f}")
