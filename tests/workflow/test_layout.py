from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from screens import DRUG, tables

import varinet
from varinet import cost, memory
from varinet.config.model import ModelSettings
from varinet.config.run import ShardSettings
from varinet.cost import Size
from varinet.inputs.align import align
from varinet.workflow.layout import Layout, key, span
from varinet.workflow.progress import Monitor, work_done
from varinet.workflow.record import digest

COUNTS = st.integers(1, 300)
GENOME = Size(samples=1000, regulators=2000, targets=20_000, points=192)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(COUNTS, COUNTS, st.none() | COUNTS, st.none() | COUNTS)
def test_shards_cover_each_target_and_point_once(targets, points, per_job, samples):
    shards = ShardSettings(targets=per_job, samples=samples)
    layout = Layout(Size(300, 2000, targets, points), ModelSettings(), shards)
    for total, spans, most in ((targets, layout.targets, per_job), (points, layout.points, samples)):
        parts = [range(total)[span(text)] for text in spans]
        assert [at for part in parts for at in part] == list(range(total))
        assert 1 <= min(map(len, parts)) <= max(map(len, parts)) <= (most or total)


@pytest.mark.parametrize("preset", ["default", "published"])
def test_ten_times_the_targets_makes_more_jobs_and_not_larger_ones(preset):
    model = ModelSettings(preset=preset)
    large, small = (Layout(size, model, ShardSettings()) for size in (GENOME, replace(GENOME, targets=2000)))
    longest = [
        max(cost.seconds(stage, size, model) for stage, _, size in run.jobs()[1:]) for run in (large, small)
    ]
    assert longest[0] < 1.3 * longest[1]
    assert len(large.targets) > 4 * len(small.targets)


def test_the_key_follows_the_data_the_model_and_the_version(monkeypatch):
    keys = {key("a", ModelSettings()), key("b", ModelSettings()), key("a", ModelSettings(seed=1))}
    monkeypatch.setattr(varinet, "__version__", "99")
    assert len({key("a", ModelSettings()), *keys}) == 4


def test_the_digest_changes_with_anything_that_the_fit_sees():
    expression, samples = tables()
    nudged = expression.copy()
    nudged.iloc[3, 3] += 1e-9
    variants = [
        align(expression, samples[DRUG]),
        align(nudged, samples[DRUG]),
        align(expression, samples[DRUG] + 1e-9),
        align(expression, samples[DRUG], targets=["TP53"]),
        align(expression, samples[DRUG], covariates=samples["dose"]),
        align(expression, samples[DRUG], covariates=samples["dose"] == 1),
        align(expression, samples[DRUG], units=samples.index.to_series().str[:-2]),
        align(expression.rename(columns={"TP53": "TP63"}), samples[DRUG]),
    ]
    assert len(set(map(digest, variants))) == len(variants)
    assert digest(align(expression.iloc[::-1, ::-1], samples[DRUG])) == digest(variants[0])


def test_time_left_comes_from_the_pace_of_this_run(tmp_path, monkeypatch):
    layout = Layout(GENOME, ModelSettings(), ShardSettings(targets=10_000), tmp_path)
    for path in (layout.plan, layout.tuned("0-10000")):  # left by an earlier run
        path.parent.mkdir(exist_ok=True)
        path.touch()
    second = str(layout.tuned("10000-20000"))
    clock = iter([0, 600])
    monkeypatch.setattr("varinet.workflow.progress.time.monotonic", lambda: next(clock))
    monitor = Monitor(tmp_path, lambda: [layout])
    assert "left" not in monitor.line([], {second: 0})
    (before, total), (after, _) = work_done([layout], {}), work_done([layout], {second: 0.5})
    minutes = 10 * (total - after) / (after - before)
    assert (
        monitor.line(["tuning"], {second: 0.5})
        == f"fit {after / total:.0%}, about {minutes:.0f} min left; tuning"
    )
    assert 10 < minutes < 20


@pytest.mark.parametrize(
    ("line", "file"),
    [("0::/slurm/job/step", "slurm/job/memory.max"), ("4:memory:/job", "memory/job/memory.limit_in_bytes")],
)
def test_a_limit_of_the_cgroup_or_one_above_it_is_found(tmp_path, line, file):
    (tmp_path / "membership").write_text(f"3:cpu:/other\n{line}\n")
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text("2000000000\n")
    (tmp_path / "memory.max").write_text("max\n")
    assert memory.cgroup_limits(tmp_path / "membership", tmp_path) == [2 * 10**9]
