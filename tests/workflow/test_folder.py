import pytest

from varinet.errors import InputError
from varinet.text import slug
from varinet.workflow.folder import RunFolder


def run(path, outputs, succeeded=True, pending=None, in_use=()):
    """Go through a run that writes each pending output's text."""
    folder, pending = RunFolder(path), outputs if pending is None else pending
    folder.begin([path / name for name in pending], [path / name for name in outputs], list(in_use))
    for name in pending if succeeded else []:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(outputs[name])
        folder.sign(slug(name), [path / name])
    return folder.end() if succeeded else folder.earlier()


def texts(path):
    return sorted(
        file.read_text() for file in path.rglob("*") if file.is_file() and ".varinet" not in file.parts
    )


def test_own_results_are_replaced_and_other_files_left(tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "mine.svg").write_text("mine")
    run(tmp_path, {"report.html": "old", "figures/a.svg": "old a", "analysis/x/b.tsv": "old b"})
    assert run(tmp_path, {"report.html": "new", "figures/a.svg": ""}, pending=["report.html"]) == []
    assert texts(tmp_path) == ["mine", "new", "old a"]
    assert not (tmp_path / "analysis").exists()


def test_a_result_that_the_user_edited_is_kept_through_later_runs(tmp_path):
    run(tmp_path, {"edges.tsv": "first"})
    (tmp_path / "edges.tsv").write_text("first, with my notes")
    run(tmp_path, {"edges.tsv": "second"})
    (kept,) = run(tmp_path, {"edges.tsv": "third"})
    assert texts(kept) == ["first, with my notes"]


def test_a_new_output_does_not_replace_a_file_that_the_user_put_there(tmp_path):
    run(tmp_path, {"edges.tsv": "first"})
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match=r"report\.html exists and was not written by varinet"):
        run(tmp_path, {"edges.tsv": "second", "report.html": "report"})
    assert texts(tmp_path) == ["first", "mine"]


def test_a_run_for_one_file_leaves_the_others_but_not_the_report(tmp_path):
    run(tmp_path, {"edges.tsv": "edges", "dropped.tsv": "dropped", "report.html": "report"})
    folder = RunFolder(tmp_path)
    folder.begin([tmp_path / "edges.tsv"], None, [])
    folder.end()
    assert texts(tmp_path) == ["dropped"]


def test_failed_runs_lose_nothing(tmp_path):
    run(tmp_path, {"report.html": "old"})
    run(tmp_path, {"report.html": "new"}, succeeded=False)
    (kept,) = run(tmp_path, {"report.html": "new"}, succeeded=False)
    assert texts(kept) == texts(tmp_path) == ["old"]


def test_the_saved_config_stays_in_place_while_it_is_the_config_in_use(tmp_path):
    run(tmp_path, {"config.yaml": "saved"})
    run(tmp_path, {"config.yaml": ""}, succeeded=False, in_use=[tmp_path / "config.yaml"])
    assert (tmp_path / "config.yaml").read_text() == "saved"
