import pytest

from miles_bridge.formats.charts import load_chart
from tests.formats.scores import part, score


@pytest.fixture
def saved(tmp_path):
    def save(content, name="chart.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return save


@pytest.fixture
def typed(saved):
    return lambda text, **options: load_chart(saved(text), **options)


@pytest.fixture
def xml(saved):
    """Load a score of one part from its bars."""

    def load(*bars, attributes="", **options):
        return load_chart(saved(score(part(*bars, attributes=attributes)), "chart.musicxml"), **options)

    return load
