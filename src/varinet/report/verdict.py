"""What changes with the modulator in one line, how sure that is, and what the data could not have shown.

Each function in `SURE` and `UNSEEN` says one thing of a run's `Facts`, or nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from varinet.analysis.findings import Findings, q_words
from varinet.config.model import CALLED
from varinet.figures.axis import is_pooled
from varinet.inputs.covariates import is_unit
from varinet.report.advice import advice
from varinet.report.blocks import count, listed
from varinet.report.facts import Facts

CLEAR = 2
"""Standard errors by which held-out errors must differ to count as different."""
CONFOUNDED = 0.3
"""The share of the modulator that covariates must explain to be worth a warning."""
MEANING = {
    "module": "The modulator is one score for {}: the higher, the more resistant.",
    "survival": "The modulator is a risk score from {}: high for an early event, low for long survival. "
    "Samples that were censored early lie in its middle, so a change there may come from the follow-up.",
    "values": "The modulator has several columns, {}. Low and high follow their main axis, and the network "
    "can also change across it.",
}
COUNTED = {
    "level": ("the level of", "gene"),
    "set_level": ("the level of", "gene set"),
    "wiring": ("the wiring of", "regulator"),
    "direct": ("", "direct link"),
    "coexpression": ("the co-expression of", "pair"),
    "coherence": ("the coherence of", "gene set"),
    "spread": ("the spread of", "gene"),
}
DETECTED = 0.84
"""How far above the cut a true score must lie to be found four times in five."""


@dataclass
class Verdict:
    headline: str
    summary: str
    brief: str
    """A few words, for the list of all modulators."""
    text: dict[str, list[str]]
    """Paragraphs by their heading."""


def verdict(found: Findings, sizes: np.ndarray) -> Verdict:
    """`sizes` are the `peaks` of the model's edges."""
    facts, model = Facts(found, sizes), found.model
    if is_pooled(model):
        headline = (
            f"One network for all {len(model.samples_):,} samples" if len(sizes) else "No edges were found"
        )
        same = (
            "No modulator was given, so every sample has the same network and nothing was tested for change."
        )
        return Verdict(headline, f"{_size(facts)} {_of_no_edges(facts)} {same}", "one network", {})
    text = {
        "How sure is that?": [paragraph(facts) for paragraph in SURE],
        "What these data could not show": [paragraph(facts) for paragraph in UNSEEN],
        "What to try next": advice(facts),
    }
    kept = {title: list(filter(None, own)) for title, own in text.items() if any(own)}
    return Verdict(*_headline(facts), kept)


def _headline(facts: Facts) -> tuple[str, str, str]:
    """In full, in summary and in brief. Finding nothing is never worded as there being nothing."""
    found, name = facts.found, facts.model.modulator_.name
    if not found.tested:
        if facts.model.settings.test_variation:
            return f"Change with {name} could not be tested", _why_untested(facts), "could not be tested"
        return f"Nothing was tested for change with {name}", _why_untested(facts), "not tested"
    changes = [
        f"{COUNTED[kind][0]} {count(number, COUNTED[kind][1])}".strip()
        for kind, number in found.counts.items()
        if number
    ]
    if not changes:
        if found.summary["q_network"] < CALLED:
            summary = "The change is spread too thinly for any one gene, pair or set to pass."
            return f"Co-expression changes with {name}, but no gene stands out", summary, "a diffuse change"
        summary = "No gene, pair, regulator or set passes. That does not show that nothing changes."
        return f"No change with {name} was found", summary, "no finding"
    leaders = [one for kind in found.counts for one in found.leading(kind, 1)]
    headline = max(leaders, key=lambda one: abs(one.z) - 100 * bool(one.set)).sentence  # a gene says more
    summary, brief = (
        f"What changes with {name}: {listed(changes)}.",
        count(sum(found.counts.values()), "finding"),
    )
    if facts.rivals:
        return f"{headline}, but {listed(facts.rivals)} may be the cause", summary, f"{brief}, confounded"
    return headline, summary, brief


def _why_untested(facts: Facts) -> str:
    cause = facts["withheld"] or facts.found.summary["withheld"]
    return f"{cause} Without the tests, differences between the samples' networks may be noise.".strip()


def _size(facts: Facts) -> str:
    model = facts.model
    return (
        f"The network has {count(len(facts.sizes), 'edge')}, from "
        f"{count(len(model.regulators_), 'regulator')} to {count(len(model.targets_), 'target')}."
    )


def _of_the_tests(facts: Facts) -> str:
    if not facts.found.tested:
        return ""
    tables = facts.found.tables
    tested = [(len(tables["genes"]), "gene"), (facts["pairs_tested"], "pair"), (len(tables["sets"]), "set")]
    text = (
        f"In {len(facts.model.samples_):,} samples, {listed([count(*one) for one in tested if one[0]])} were "
    )
    text += f"tested at a false discovery rate of {CALLED:.0%} for each kind"
    if any(facts.found.counts.values()):
        return f"{text}: about one finding in {1 / CALLED:.0f} may be chance, most likely among the weakest."
    return f"{text}."


def _of_the_network(facts: Facts) -> str:
    q = facts.found.summary["q_network"]
    if np.isnan(q):
        return ""
    answer = "does change" if q < CALLED else "shows no clear change"
    return f"Taken over all pairs, co-expression {answer} ({q_words(q)})."


def _of_levels(facts: Facts) -> str:
    """The correlation at which a gene would pass four times in five, were it the only one to change."""
    if not facts.found.tested:
        return ""
    cut = -NormalDist().inv_cdf(CALLED / 2 / len(facts.found.tables["genes"]))
    least = np.tanh((cut + DETECTED) / np.sqrt(max(facts.found.summary["units"] - 3, 1)))
    return f"A gene's level may be missed if it correlates with the modulator at less than about {least:.2f}."


def _of_other_genes(facts: Facts) -> str:
    left = (facts.model.data_.notes["reason"] == "not among the most variable").sum()
    return f"{count(left, 'less variable gene')} of the input had no part in any test." if left else ""


def _of_cause(facts: Facts) -> str:
    return (
        "Every finding is an association, not proof of cause. An arrow says that the regulator's expression "
        "helps to predict the target's, given the other regulators."
    )


def _of_power(facts: Facts) -> str:
    if facts.links is None:
        return ""
    if not facts["smallest_change"]:
        return (
            "In a typical pair of genes, these data could not be relied on to show a change of any size. "
            "That a link is not listed says nothing about it."
        )
    text = (
        "A single link would show only if its strength changed by about "
        f"{facts['smallest_change']:.2f} standard deviations."
    )
    if not len(facts.sizes):
        return f"{text} Smaller changes may exist unseen."
    if not facts.in_sight:
        strongest = facts.sizes.max()
        return f"{text} The strongest edge has only {strongest:.2f}, so even it could vanish unseen."
    if facts.in_sight == len(facts.sizes):
        return f"{text} Every edge is that strong, but smaller changes may exist unseen."
    strong = f"{facts.in_sight:,} of the {len(facts.sizes):,} edges {'is' if facts.in_sight == 1 else 'are'}"
    return f"{text} {strong} that strong; the others could vanish unseen."


def _of_no_edges(facts: Facts) -> str:
    if len(facts.sizes):
        return ""
    return (
        "No regulator predicts any target well enough to be selected. More samples or other genes may help."
    )


def _of_units(facts: Facts) -> str:
    if facts["units_found"] or not facts["units"]:
        return str(facts["units_found"] or "")
    units = facts.model.data_.units
    column = "" if units is None else f" ({units.name})"
    return (
        f"The samples come from {count(facts['units'], 'unit')}{column}, "
        "and those of one unit were not counted as independent."
    )


def _of_confounders(facts: Facts) -> str:
    others = facts["confounders"] or []
    if not others:
        return ""
    shares = listed([f"{one['column']} explains {one['share']:.0%}" for one in others])
    text = f"Among the columns that are not covariates, {shares} of the modulator."
    if tried := others[0]["findings"]:
        left = listed([f"{one['surviving']:,} given {one['column']}" for one in others])
        text += f" Of {count(tried, 'finding')} tested again, that leaves {left}."
    return text


def _of_prediction(facts: Facts) -> str:
    if facts.gain is None:
        return ""
    saved, error = facts.gain
    how = "about as well as" if abs(saved) <= CLEAR * error else "better than" if saved > 0 else "worse than"
    size = "the same"
    if round(saved, 1):
        size = f"{abs(saved):.1f}% {'lower' if saved > 0 else 'higher'} (standard error {error:.1f})"
    reading = {
        "better than": " This alone is no change of wiring: a link that is fixed but curved gains as well.",
        "worse than": " Much of the difference between the samples' networks is therefore noise.",
    }
    return (
        f"On held-out samples, edges that may vary predict expression {how} fixed edges do: the error is "
        f"{size}, over {count(facts['validated_targets'], 'target gene')}.{reading.get(how, '')}"
    )


def _of_the_design(facts: Facts) -> str:
    data = facts.model.data_
    modulator, covariates = data.modulator, list(data.covariates.columns)
    text = [MEANING.get(modulator.kind, "").format(listed(list(modulator.sources)))]
    share = facts["covariate_share"]
    if not covariates:
        text.append("There is no covariate, so a change may come from tissue or batch.")
    elif any(is_unit(column, data.units) for _, column in data.covariates.items()):
        text.append(f"The fit allows for {listed(covariates)}.")  # the test sees units, not their share
    elif share is not None:
        explains = "explains " if len(covariates) == 1 else "explain "
        explains += f"{share:.0%}" if share >= 0.005 else "almost none"
        text.append(f"The fit allows for {listed(covariates)}, which {explains} of the modulator's variance.")
        if share > CONFOUNDED and facts.links is not None:
            text.append(
                "With so much shared, a change with the one is hard to tell from a change with the other."
            )
    if facts.model.settings.estimator == "local":
        text.append(
            "Each sample's network was fitted on its own, so edges also differ by chance: go by the test."
        )
    return " ".join(filter(None, text))


Paragraphs = tuple[Callable[[Facts], str], ...]
SURE: Paragraphs = (
    _of_the_tests,
    _of_the_network,
    _of_units,
    _of_confounders,
    _of_the_design,
    _of_prediction,
)
UNSEEN: Paragraphs = (_of_power, _of_no_edges, _of_levels, _of_other_genes, _of_cause)
