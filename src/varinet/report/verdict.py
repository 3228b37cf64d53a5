"""The answer to "does the network change with my modulator?", in plain words.

Each function in `PARAGRAPHS` says one thing of a run's `Facts`, or nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from varinet.analysis.evidence import one_per_pair
from varinet.config.model import CALLED
from varinet.figures.axis import is_pooled
from varinet.figures.leading import peak
from varinet.inputs.covariates import is_unit
from varinet.report.blocks import count, listed

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

CLEAR = 2
"""Standard errors by which held-out errors must differ to count as different."""
CONFOUNDED, ABSORBED = 0.3, 0.99
"""Shares of the modulator that the covariates explain: much of it, and all of it."""
MEANING = {
    "module": "The modulator is one score for {}: the higher, the more resistant.",
    "survival": "The modulator is a risk score from {}: high for an early event, low for long survival.",
    "values": "The modulator has several columns, {}. Low and high follow their main axis, and the network "
    "can also change across it.",
}


@dataclass
class Verdict:
    headline: str
    text: list[str]
    numbers: dict[str, str]
    brief: str
    """A few words, for the list of all modulators."""


@dataclass(frozen=True)
class Facts:
    model: NetworkProfiler
    edges: pd.DataFrame

    def __getitem__(self, key: str) -> Any:
        """An entry of `verdict_`; None if the fit has none, as in a store of an earlier format."""
        return self.model.verdict_.get(key)

    @property
    def links(self) -> int | None:
        """The pairs of genes whose link changes; None if nothing was tested."""
        if self["withheld"] or not self["pairs_tested"]:
            return None
        if self["pairs_varying"] is not None:
            return int(self["pairs_varying"])
        return len(one_per_pair(self.edges[self.edges["q_varies"] < CALLED]))

    @property
    def in_sight(self) -> int:
        """The edges so strong that the test would have seen them vanish."""
        return int((peak(self.edges) >= self["smallest_change"]).sum()) if self["smallest_change"] else 0

    @property
    def gain(self) -> tuple[float, float] | None:
        """The percentage of held-out error that varying edges save, and its standard error."""
        if not self["error_intercept"]:
            return None
        scale = 100 / self["error_intercept"]
        return scale * (self["error_intercept"] - self["error_varying"]), scale * self["error_se"]


def verdict(model: NetworkProfiler, edges: pd.DataFrame) -> Verdict:
    facts = Facts(model, edges)
    if is_pooled(model):
        brief, headline = "one network", f"One network for all {len(model.samples_):,} samples"
        headline = headline if len(edges) else "No edges were found"
        same = (
            "No modulator was given, so every sample has the same network and nothing was tested for change."
        )
        text = [_of_no_edges(facts), same]
    else:
        brief, headline = _headline(facts)
        text = [paragraph(facts) for paragraph in PARAGRAPHS]
    return Verdict(headline, list(filter(None, text)), _numbers(facts), brief)


def _headline(facts: Facts) -> tuple[str, str]:
    """In brief and in full. Finding nothing is never worded as there being nothing."""
    name, links = facts.model.modulator_.name, facts.links
    if links is None:
        if facts.model.settings.test_variation:
            return "could not be tested", f"Change with {name} could not be tested"
        return "not tested", f"Edges were not tested for change with {name}"
    if links:
        brief = f"{count(links, 'link')} {'changes' if links == 1 else 'change'}"
        rivals = [
            one["column"] for one in facts["confounders"] or [] if one["findings"] and not one["surviving"]
        ]
        if rivals:
            return f"{brief}, confounded", f"{brief} with {name}, but {listed(rivals)} may be the cause"
        return brief, f"{brief} with {name}"
    if facts.in_sight:
        return (
            "no large change",
            f"No large change of a link with {name} was found; small ones would not show",
        )
    return "cannot tell", f"These data cannot tell whether single links change with {name}"


def _numbers(facts: Facts) -> dict[str, str]:
    model = facts.model
    sizes = f"from {count(len(model.regulators_), 'regulator')} to {count(len(model.targets_), 'target')}"
    units = f", from {count(facts['units'], 'unit')}" if facts["units"] else ""
    numbers = {f"samples{units}": f"{len(model.samples_):,}", f"edges, {sizes}": f"{len(facts.edges):,}"}
    if is_pooled(model):
        return numbers
    if facts.links is not None:
        numbers[f"{'link changes' if facts.links == 1 else 'links change'} (q < {CALLED})"] = (
            f"{facts.links:,}"
        )
        if facts["smallest_change"]:
            numbers["smallest change that would show"] = f"{facts['smallest_change']:.2f}"
    if gain := facts.gain:
        more = "less" if round(gain[0], 1) >= 0 else "more"
        numbers[f"{more} held-out error than fixed edges"] = f"{abs(gain[0]):.1f}%"
    return numbers


def _of_the_test(facts: Facts) -> str:
    links = facts.links
    if links is None:
        cause = facts["withheld"] or ""
        if not cause and facts.model.settings.test_variation and (facts["covariate_share"] or 0) > ABSORBED:
            cause = (
                "The covariates explain all of the modulator, which leaves nothing to test. A column that "
                "names each sample's donor, patient or line belongs under --unit, not among the covariates."
            )
        return f"{cause} Without the test, differences between the samples' networks may be noise.".strip()
    passing = "no link passes" if not links else "1 link passes" if links == 1 else f"{links:,} links pass"
    text = f"With {count(facts['pairs_tested'], 'pair')} of genes tested for change, {passing} at a false "
    text += f"discovery rate of {CALLED:.0%}."
    return f"{text} A link between two genes counts once, whichever way its arrows point." if links else text


def _of_power(facts: Facts) -> str:
    if facts.links is None:
        return ""
    if not facts["smallest_change"]:
        return (
            "In a typical pair of genes, these data could not be relied on to show a change of any size. "
            "That a link is not listed says nothing about it."
        )
    text = (
        "For a typical pair, these data could show a change in strength of about "
        f"{facts['smallest_change']:.2f} standard deviations."
    )
    if facts.edges.empty:
        return f"{text} Smaller changes may exist unseen."
    if not facts.in_sight:
        strongest = peak(facts.edges).max()
        return f"{text} The strongest edge has only {strongest:.2f}, so even it could vanish unseen."
    if facts.in_sight == len(facts.edges):
        return f"{text} Every edge is that strong, but smaller changes may exist unseen."
    strong = f"{facts.in_sight:,} of the {len(facts.edges):,} edges {'is' if facts.in_sight == 1 else 'are'}"
    return f"{text} {strong} that strong; the others could vanish unseen."


def _of_no_edges(facts: Facts) -> str:
    if len(facts.edges):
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
    sentences = []
    for one in facts["confounders"] or []:
        text = (
            f"The column {one['column']} explains {one['share']:.0%} of the modulator, and is not a covariate"
        )
        if one["findings"]:
            survive = "survives" if one["surviving"] == 1 else "survive"
            text += f": {one['surviving']:,} of {count(one['findings'], 'finding')} {survive} allowing for it"
        sentences.append(f"{text}.")
    return " ".join(sentences)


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


PARAGRAPHS: tuple[Callable[[Facts], str], ...] = (
    _of_the_test,
    _of_power,
    _of_no_edges,
    _of_units,
    _of_confounders,
    _of_prediction,
    _of_the_design,
)
