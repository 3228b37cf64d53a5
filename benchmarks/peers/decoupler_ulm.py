"""decoupler's univariate linear model, with its defaults.

In: expression (samples x genes), genes, and the prior's source, target and weight.
Out: samples x the sources, in sorted order.
"""

import sys

import decoupler
import numpy as np
import pandas as pd

given = np.load(sys.argv[1])
prior = pd.DataFrame({name: given[name] for name in ("source", "target", "weight")})
expression = pd.DataFrame(given["expression"], columns=given["genes"]).rename(index=str)
scores, _ = decoupler.mt.ulm(expression, prior)
np.save(sys.argv[2], scores.reindex(expression.index)[sorted(set(prior["source"]))].to_numpy())
