import zipfile

import pytest
from official_files import Panel, md5, serving

from varinet.config.official import DownloadSettings
from varinet.errors import InputError
from varinet.inputs.official.catalogue import SOURCES, source, terms
from varinet.inputs.official.download import download

NAME = "Model.csv"
CONTENT = b"ModelID,OncotreeLineage\n" + b"ACH-000001,Lung\n" * 20_000
CUT_SHORT = (200, CONTENT[:1000], len(CONTENT))


@pytest.fixture(autouse=True)
def no_pause_between_attempts(monkeypatch):
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)


def settings(folder, mirror, **others):
    return DownloadSettings(
        **{"folder": folder, "mirror": mirror, "checksums": {NAME: md5(CONTENT)}} | others
    )


def test_a_file_arrives_whole_with_progress(tmp_path):
    seen = []
    with serving(lambda name: CONTENT) as (mirror, asked):
        path = download(NAME, settings(tmp_path / "new folder", mirror), lambda *step: seen.append(step))
    assert (path.read_bytes(), asked, list(path.parent.iterdir())) == (CONTENT, [NAME], [path])
    assert seen == sorted(seen) and seen[0][0] < seen[-1][0] == seen[-1][1] == len(CONTENT)


@pytest.mark.parametrize(
    "fault", [CUT_SHORT, (503, b"busy", 4), CONTENT[::-1]], ids=["cut", "busy", "damaged"]
)
def test_a_passing_fault_is_retried(tmp_path, fault):
    answers = iter([fault, fault, CONTENT])
    with serving(lambda name: next(answers)) as (mirror, asked):
        assert download(NAME, settings(tmp_path, mirror)).read_bytes() == CONTENT
    assert len(asked) == 3


@pytest.mark.parametrize(
    ("answer", "cause", "attempts"),
    [
        (CUT_SHORT, "IncompleteRead", 2),
        ((404, b"", 0), "404", 2),
        (b"\n<!DOCTYPE html><title>Verification</title>", "a web page came", 1),
        ((202, b"", 0), "empty", 1),
    ],
)
def test_a_failure_leaves_nothing_and_says_what_to_do(tmp_path, answer, cause, attempts):
    name = "CCLE_expression.csv"  # no checksum is known, so nothing else would catch these
    with serving(lambda name: answer) as (mirror, asked), pytest.raises(InputError) as error:
        download(name, settings(tmp_path, mirror, retries=1))
    assert all(
        part in str(error.value) for part in (cause, "DepMap 22Q2", "depmap.org", str(tmp_path / name))
    )
    assert (len(asked), list(tmp_path.iterdir())) == (attempts, [])


def test_the_published_checksum_holds_for_a_mirror(tmp_path):
    with serving(lambda name: CONTENT) as (mirror, _), pytest.raises(InputError, match="675210d17675f35"):
        download(NAME, settings(tmp_path, mirror, checksums={}, retries=0))
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_there_is_used_as_it_is(tmp_path):
    (tmp_path / NAME).write_text("another release")
    with serving(lambda name: CONTENT) as (mirror, asked):
        assert download(NAME, settings(tmp_path, mirror)).read_text() == "another release"
    assert asked == []


def test_offline_asks_nobody(tmp_path):
    with serving(lambda name: CONTENT) as (mirror, asked), pytest.raises(InputError, match="offline"):
        download(NAME, settings(tmp_path, mirror, offline=True))
    assert asked == []


def test_a_file_with_no_address_says_where_to_get_it(tmp_path):
    with pytest.raises(InputError, match=r"no address(.|\n)*cellmodelpassports"):
        download("Cell_line_RMA_proc_basalExp.txt", DownloadSettings(folder=tmp_path, offline=True))


def test_any_human_pathway_has_a_source():
    assert source("kegg_hsa04110.tsv").url == "https://rest.kegg.jp/link/hsa/hsa04110"
    assert source("kegg_notes.tsv") is None


def test_one_table_is_unpacked_from_an_archive_and_damage_is_retried(tmp_path):
    name, packed = "rnaseq_merged_rsem_tpm_20260323.csv", Panel().sanger_rnaseq(tmp_path / "all.zip")
    whole = packed.read_bytes()
    answers = iter([whole[:3000] + bytes(50) + whole[3050:], whole[:-200], whole])
    with serving(lambda name: next(answers)) as (mirror, asked):
        path = download(name, settings(tmp_path / "data", mirror))
    assert asked == ["rnaseq_merged_20260323.zip"] * 3 and list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == zipfile.Path(packed, name).read_bytes()


def test_an_archive_without_the_table_says_what_it_holds(tmp_path):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("README", "moved")
    content = (tmp_path / "other.zip").read_bytes()
    with serving(lambda name: content) as (mirror, _), pytest.raises(InputError, match="only 'README'"):
        download("rnaseq_merged_rsem_tpm_20260323.csv", settings(tmp_path / "data", mirror))
    assert list((tmp_path / "data").iterdir()) == []


def test_the_providers_each_state_their_terms_once():
    collectri, sanger, kegg = terms([*SOURCES, "kegg_hsa04110.tsv", "kegg_hsa05221.tsv", "mine.tsv"])
    assert "keep their own licences" in collectri
    assert "Commercial use needs" in sanger and "academic users only" in kegg and not terms([NAME])
