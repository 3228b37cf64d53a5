"""A stand-in for a fitted model whose networks are given, so that the analyses can be checked exactly."""

import weakref
from dataclasses import replace
from functools import cached_property
from types import SimpleNamespace

import numpy as np
import pandas as pd

from varinet.config.model import ModelSettings
from varinet.inputs.dataset import Dataset, Modulator
from varinet.networks.reading import EdgeReader
from varinet.profiler import NetworkProfiler
from varinet.store.curves import CurvesInMemory
from varinet.store.result import Tables


class KnownReader(EdgeReader):
    """All edges are stable and far above chance. Unless q-values were given, every change passes the test."""

    def __init__(self, model):
        target, regulator = np.nonzero(model.dense.any(axis=2).T)
        values = model.dense[regulator, target]
        varies = np.ptp(values, axis=1) > 0
        edges = pd.DataFrame({"regulator": model.regulators_[regulator], "target": model.targets_[target]})
        q = 1.0 - varies if model.q is None else [model.q.get(tuple(edge), 1.0) for edge in edges.to_numpy()]
        edges = edges.assign(pooled=np.where(varies, np.float32(0.1), values[:, 0]), low=0.5, high=-0.25)
        edges = edges.assign(p_varies=q, q_varies=q, stability=1.0, group="", selected=True)
        edges["curve"] = np.where(varies, varies.cumsum() - 1, -1)
        places = pd.DataFrame({"m": np.arange(len(model.samples_), dtype=float)}, model.samples_)
        outline = replace(model.data_, modulator=Modulator("m", "value", places, places))
        plan, genes = SimpleNamespace(settings=ModelSettings()), pd.DataFrame({"gene": []})
        tables = Tables(plan, np.c_[places, np.zeros(len(places))], edges, genes, model.tuning_)
        super().__init__(outline, tables, CurvesInMemory(values[varies]))
        self.model, self.handed_out = model, []

    def to_weight(self, regulators, targets):
        return np.full(len(targets), 2.0)

    def batches(self, rows, size=None):
        shard = self.target[rows] // self.model.shard
        return (rows[shard == number] for number in np.unique(shard))

    def in_samples(self, *args):
        values = super().in_samples(*args)
        self.handed_out.append(weakref.ref(values))
        alive = sum(reference() is not None for reference in self.handed_out)
        self.model.most_shards_alive = max(self.model.most_shards_alive, alive)
        return values


class KnownNetworks:
    """`curves` is regulators x targets x samples. Weights are twice the strengths; inputs lie around 5."""

    units = "strength"

    def __init__(self, curves, x=None, modulator=None, names=None, shard=3, q=None):
        p, targets, n = curves.shape
        self.dense, self.shard, self.q = curves.astype(np.float32), shard, q
        self.samples_ = pd.Index([f"s{i:03}" for i in range(n)])
        self.regulators_ = pd.Index(names[0] if names else [f"r{j:03}" for j in range(p)])
        self.targets_ = pd.Index(names[1] if names else [f"t{j:03}" for j in range(targets)])
        x = np.random.default_rng(0).standard_normal((n, p)) if x is None else x
        self.x = pd.DataFrame(x, self.samples_, self.regulators_)
        values = pd.DataFrame({"m": np.arange(n, dtype=float)} if modulator is None else modulator, range(n))
        values.index = self.samples_
        ranks = values.iloc[:, 0].rank() if values.size else pd.Series(1.0, self.samples_)
        self.position_ = (ranks - 1) / (n - 1)
        covariates = pd.DataFrame({"batch": pd.Categorical(np.arange(n) % 2)}, self.samples_)
        self.data_ = Dataset(
            self.x, Modulator("m", "value", values, values), covariates, self.regulators_, self.targets_
        )
        self.tuning_ = pd.DataFrame({"pooled_error": 0.0}, self.targets_)
        self.sample_units_ = None
        self.gene_labels_, self.sample_labels_ = {}, {}
        self.modulator_, self.most_shards_alive = self.data_.modulator, 0

    def effect_values(self, units=None):
        return self.x + 5 if units == "weight" else self.x

    @cached_property
    def reader(self):
        return KnownReader(self)

    shards, edges = NetworkProfiler.shards, NetworkProfiler.edges

    def curves(self, edges, units="strength"):
        rows = self.regulators_.get_indexer(edges["regulator"]), self.targets_.get_indexer(edges["target"])
        return self.dense[rows] * (2 if units == "weight" else 1)


def random_curves(seed, p=6, targets=7, n=24, density=0.5):
    """Some targets constant, the others varying, with zeros in some samples."""
    rng = np.random.default_rng(seed)
    curves = np.repeat(rng.normal(size=(p, targets, 1)), n, axis=2)
    varying = rng.random(targets) < 0.5
    curves[:, varying] += rng.normal(size=curves[:, varying].shape)
    curves[:, varying] *= rng.random(curves[:, varying].shape) < 0.7
    return (curves * (rng.random((p, targets, 1)) < density)).astype(np.float32)


def module_networks(seed, signs, p=40, targets=60, n=150, switch=False):
    """The first regulators are co-expressed and share 25 targets; all have a few other edges as strong.

    With `switch` the module's edges rise from zero along the modulator, and the other edges are far stronger.
    """
    rng = np.random.default_rng(seed)
    size = len(signs)
    x = rng.standard_normal((n, p))
    x[:, :size] = 0.8 * rng.standard_normal((n, 1)) + 0.6 * x[:, :size]
    edges = rng.normal(0, 3 if switch else 0.4, (p, targets)) * (rng.random((p, targets)) < 0.12)
    edges[:size, :25] = 0
    curves = np.repeat(edges[:, :, None], n, axis=2)
    module = np.outer(signs, rng.choice([-1, 1], 25)) * rng.uniform(0.3, 0.5, (size, 25))
    curves[:size, :25] = module[:, :, None] * (np.linspace(0, 1, n) if switch else 1)
    return KnownNetworks(curves, (x - x.mean(0)) / x.std(0), shard=20)
