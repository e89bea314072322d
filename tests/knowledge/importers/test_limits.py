import pytest

from benchmarks.expanding import FILES
from factwise import FactwiseError
from importing import read


@pytest.mark.parametrize("name", FILES)
def test_a_small_file_that_expands_is_refused_by_a_stated_limit(name):
    content = FILES[name]()
    assert len(content) < 3_000_000
    with pytest.raises(FactwiseError, match=f"{name}.*limit of"):
        read(name, content)
