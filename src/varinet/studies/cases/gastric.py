"""The gastric case (GIC paper, section 4.2): regulators ranked by how far their edges move."""

from collections.abc import Sequence

import pandas as pd

from varinet.analysis.summaries import regulator_change
from varinet.config.cases import GastricCase
from varinet.config.model import ModelSettings
from varinet.config.summaries import SummarySettings
from varinet.inputs.dataset import Dataset
from varinet.studies.cases.criteria import compare_criteria
from varinet.studies.cases.draws import Draw, draw_extremes, shuffled, stream
from varinet.studies.cases.local_fits import fit_lines

PUBLISHED, SHUFFLED, STANDARDISED, DEFAULT = "published", "module shuffled", "standardised", "default"

# Every fitted change counts, as in the paper, so that the two procedures differ only in their networks.
BY_DEFAULT = SummarySettings(units="strength", supported_only=False)


def _draw(data: Dataset, case: GastricCase, key: int | str) -> Draw:
    return draw_extremes(data, case.lines, case.scored_lines, stream(case.seed, "lines", key))


def networks(modules: Sequence[Dataset], case: GastricCase) -> dict[str, pd.DataFrame]:
    """Figure 9's ranges: one draw of lines, and the full search."""
    fit = fit_lines(_draw(modules[0], case, "networks"), case.model)
    ranges = {
        units: fit.ranges(units).rename_axis(columns="target").stack() for units in ("weight", "strength")
    }
    return {"ranges": pd.DataFrame(ranges).reset_index()}


def repeat(
    modules: Sequence[Dataset], case: GastricCase, default: ModelSettings, number: int
) -> dict[str, pd.DataFrame]:
    """One draw's errors, and each regulator's change by four rankings."""
    data = modules[0]
    draw = _draw(data, case, number)
    result = compare_criteria(data, draw, case, default)
    mixed = _draw(shuffled(data, stream(case.seed, "shuffle", number)), case, number)
    by_default = regulator_change(result.default, BY_DEFAULT, draw.lines)
    changes = {
        PUBLISHED: result.published.ranges().sum(axis=1),
        SHUFFLED: fit_lines(mixed, case.model, case.full_search).ranges().sum(axis=1),
        STANDARDISED: result.published.ranges("strength").sum(axis=1),
        DEFAULT: by_default.set_index("regulator")["change"],
    }
    table = pd.concat(changes, names=["ranking"]).rename("change").reset_index()
    return {"errors": result.errors, "changes": table}
