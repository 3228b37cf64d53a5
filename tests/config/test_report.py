import pytest

from varinet.config.run import parse_run
from varinet.errors import InputError


def test_ends_for_a_misspelt_modulator_are_refused():
    config = {"expression": "e.tsv", "samples": "s.tsv", "modulators": ["age"]}
    assert parse_run(config | {"report": {"ends": {"age": ["young", "old"]}}}).report.ends
    with pytest.raises(InputError, match=r"report.ends names 'Age'.* Did you mean 'age'\?"):
        parse_run(config | {"report": {"ends": {"Age": ["young", "old"]}}})
