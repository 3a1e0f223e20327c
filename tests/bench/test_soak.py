import pytest

from bench import markdown, soak


@pytest.mark.parametrize(("grows_until", "expected"), [(3600, "met"), (7200, "**missed**")])
def test_memory_may_grow_only_while_deleted_nodes_build_up(grows_until, expected):
    samples = [soak.Sample(seconds, 9 + min(seconds, grows_until) / 3000, 23) for seconds in range(10, 7201, 10)]
    _, memory, files = markdown.lines_of_table(soak.table(samples, 7200))[-1]
    assert memory.endswith(expected)
    assert files.endswith("met")
