import math

from pyport import base

base.set_seed(2024)
rate = 0.5
truth = 1 / rate
runs = 60
sizes = [5, 15, 40]

coverage = []
for n in sizes:
    covered = 0
    width = 0
    for _ in range(runs):
        x = base.rexp(n, rate)
        margin = 1.96 * x.std(ddof=1) / math.sqrt(n)
        if abs(x.mean() - truth) <= margin:
            covered += 1
        width += 2 * margin
    coverage.append(covered / runs)
    print(f"n = {n}: coverage {coverage[-1]:.3f}, mean width {width / runs:.3f}")

print("Worst coverage:", round(min(coverage), 3))
if min(coverage) < 0.9:
    print("The interval is too short for small samples")
else:
    print("The interval holds up")
