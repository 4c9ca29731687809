"""Reads a table with pandas and fits LightGBM once: baseline.py TABLE TARGET THREADS.

It prints the seconds of both, without Python's start-up, and needs lightgbm, scikit-learn and pandas.
"""

import json
import sys
import time

import lightgbm
import pandas as pd

path, target, threads = sys.argv[1:]
cpu, wall = time.process_time(), time.perf_counter()
cells = pd.read_csv(path)
answers = cells.pop(target)
for name in cells.select_dtypes(exclude=["number", "bool"]):
    cells[name] = cells[name].astype("category")
kind = lightgbm.LGBMRegressor if answers.dtype.kind == "f" else lightgbm.LGBMClassifier
kind(n_jobs=int(threads), verbose=-1).fit(cells, answers)
print(json.dumps({"cpu_seconds": time.process_time() - cpu, "wall_seconds": time.perf_counter() - wall}))
