import numpy as np
import pandas as pd

from varinet.analysis.screen import hits, neighbours


def nearest(scores):
    parts = [scores.iloc[start::3] for start in range(3)]
    return neighbours(parts).drop_duplicates("modulator").set_index("modulator")["neighbour"]


def test_few_modulators_are_compared_by_plain_correlation():
    scores = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 40))).rename(index=str)
    expected = scores.T.corr().mask(np.eye(12, dtype=bool)).idxmax()
    assert nearest(scores).to_dict() == expected.to_dict()


def test_what_most_share_does_not_hide_a_drug_s_other_screen():
    random = np.random.default_rng(0)
    own, general = random.normal(size=(150, 400)), 3 * random.normal(size=(2, 400))
    assays = [own + general[assay] + 0.5 * random.normal(size=own.shape) for assay in range(2)]
    names = [f"{drug}@{assay}" for assay in range(2) for drug in range(150)]
    found = nearest(pd.DataFrame(np.vstack(assays), names))
    assert all(name.split("@")[0] == other.split("@")[0] != name != other for name, other in found.items())


def test_hits_take_one_screen_of_a_drug_and_nothing_without_a_finding():
    ranks = pd.DataFrame({"modulator": ["a@1", "a@2", "age", "b@1"], "evidence": [9, 8, 3, 0]})
    assert hits(ranks, {"a@1": "a", "a@2": "a", "age": "", "b@1": "b"}, 3) == ["a@1", "age"]
