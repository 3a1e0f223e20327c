from bench import markdown, readme


def test_the_readme_repeats_the_figures_of_the_benchmark():
    assert markdown.section(readme.README, "speed") == readme.table()


def test_every_row_that_go_wins_is_shown():
    section = markdown.table(
        [
            ["", "This controller", "Go, tuned"],
            ["A restart is settled", "2.0 s", "21.2 s"],
            ["…OpenStack calls", "1,215", "300"],
            ["…Kubernetes writes", "0", "802"],
            ["A deleted member is put back", "not done", "35 s"],
            ["Plans caused by Node heartbeats", "0", ""],
        ]
    )
    lost = [
        ["A restart is settled: OpenStack calls", "1,215", "**300**"],
        ["A deleted member is put back", "not done", "**35 s**"],
    ]
    assert readme.rows(section, with_main_rows=False) == lost
    assert readme.rows(section, with_main_rows=True) == [["A restart is settled", "2.0 s", "21.2 s"], *lost]
