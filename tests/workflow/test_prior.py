import pandas as pd
from screens import DRUG, GENES, MODEL, Run, tables

from varinet import NetworkProfiler, Profiles, load
from varinet.text import read_result, slug


def test_a_run_takes_a_prior_as_python_does_and_follows_its_edits(tmp_path):
    run, path = Run.new(tmp_path), tmp_path / "known edges.csv"
    prior = pd.DataFrame({"source": GENES[0], "target": GENES[1:], "weight": 1})
    prior.to_csv(path, index=False)
    folder = f"samples/{slug(DRUG)}"
    run.start("--prior", str(path), cores=1, targets=("edges.tsv", f"{folder}/activity.tsv"))
    expression, samples = tables()
    model = NetworkProfiler(**MODEL).fit(expression, samples[DRUG], prior=prior)
    pd.testing.assert_frame_equal(load(run.out).edges(), model.edges(), atol=1e-5)
    written = read_result(run.out / folder / "activity.tsv").set_index("sample")
    assert (written.to_numpy() == Profiles(model).activity().round(3).to_numpy()).all()
    assert read_result(run.out / folder / "activity_changes.tsv")["regulator"].tolist() == GENES[:1]

    prior.iloc[-1:].to_csv(path, index=False)
    run.start("--prior", str(path), "--prior-only", cores=1)
    assert run.edges()[["regulator", "target"]].to_numpy().tolist() == [[GENES[0], GENES[-1]]]
