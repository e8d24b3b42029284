"""One test file, run as a user runs it: live, recording, and replaying where there is no R."""

from pathlib import Path

import pytest

R = """
cat('loaded\\n', file = 'loads', append = TRUE)
spread <- function(x) max(x) - min(x)
"""
TESTS = """
import numpy as np
import pytest
from hypothesis import assume, example, given, settings, strategies as st
from pyport.parity import assert_parity, strategies

spread = np.ptp

@pytest.fixture(scope="module")
def heights(r):
    return r.eval("women$height")

@pytest.mark.parametrize("sign", [1, -1])
def test_plain(r, heights, sign):
    assert_parity(r.source("stats.R")["spread"], spread, sign * heights)

@settings(max_examples=20)
@given(x=strategies.numeric())
@example(x=np.array([1.0, 5.0]))
def test_given(r, x):
    assume(len(x) != 3)
    assert_parity(r.source("stats.R")["spread"], spread, x)

class TestInAClass:
    @settings(max_examples=10)
    @given(st.data())
    def test_draws(self, r, data):
        x = data.draw(strategies.integer(data.draw(st.integers(1, 4))))
        assert_parity(r.source("stats.R")["spread"], spread, x)
"""
AGREED = "33 cases agreed in value, 0 only in raising"


@pytest.fixture
def project(pytester):
    pytester.makefile(".R", stats=R)
    pytester.makepyfile(test_stats=TESTS)
    return pytester


@pytest.fixture
def recorded(project, monkeypatch):
    """The project after recording, on a machine that has lost its R."""
    result = project.runpytest_subprocess("--parity=record")
    result.assert_outcomes(passed=4)
    result.stdout.fnmatch_lines([f"pyport: 4 tests against live R 4.*, and recorded: {AGREED}"])
    monkeypatch.setenv("R_HOME", str(project.path))
    return project


def test_a_live_run_starts_r_once_and_records_nothing(project):
    result = project.runpytest_subprocess()
    result.assert_outcomes(passed=4)
    result.stdout.fnmatch_lines([f"pyport: 4 tests against live R 4.*: {AGREED}"])
    assert (project.path / "loads").read_text() == "loaded\n"
    assert not (project.path / "recordings").exists()


def test_without_r_the_same_cases_replay_whole_or_in_part(recorded):
    result = recorded.runpytest_subprocess()
    result.assert_outcomes(passed=4)
    result.stdout.fnmatch_lines([f"pyport: 4 tests against recordings of R 4.* (*): {AGREED}"])
    recorded.runpytest_subprocess("--parity=replay", "-k", "-1").assert_outcomes(passed=1)


def test_a_replay_fails_a_wrong_port_and_a_stale_recording(recorded):
    recorded.makepyfile(test_stats=TESTS.replace("np.ptp", "np.max"))
    result = recorded.runpytest_subprocess("--parity=replay")
    result.assert_outcomes(failed=4)
    result.stdout.fnmatch_lines(["*Python's max differs from R's spread*"])
    recorded.makepyfile(test_stats=TESTS.replace("numeric()", "numeric(na=True)"))
    result = recorded.runpytest_subprocess("--parity=replay")
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["*test_given.jsonl is stale*pytest --parity=record"])


def test_without_r_or_recordings_nothing_is_skipped(project, monkeypatch):
    monkeypatch.setenv("R_HOME", str(project.path))
    result = project.runpytest_subprocess()
    result.assert_outcomes(failed=2, errors=2)
    result.stdout.fnmatch_lines(["*test_given.jsonl does not exist*"])
    result = project.runpytest_subprocess("--parity=live")
    result.assert_outcomes(errors=4)
    result.stdout.fnmatch_lines(["*To get it*"])


def test_xdist_records_the_same_files(recorded, monkeypatch):
    def files():
        return {file: file.read_text() for file in recorded.path.glob("recordings/*/*")}

    before = files()
    for file in before:
        file.unlink()
    monkeypatch.delenv("R_HOME")
    result = recorded.runpytest_subprocess("--parity=record", "-n", "2")
    result.stdout.fnmatch_lines([f"pyport: 4 tests against live R*: {AGREED}"])
    assert files() == before


def test_a_failing_test_shows_the_shrunk_input_and_is_not_recorded(project):
    project.makepyfile(test_stats=TESTS.replace("np.ptp", "lambda x: np.ptp(x[:4])"))
    result = project.runpytest_subprocess("--parity=record", "-k", "given")
    result.stdout.re_match_lines([r".*spread\(c\(0, 0, 0, 0, 1\)\)"])
    assert not (project.path / "recordings").exists()


def test_it_warns_when_most_cases_only_raise(project):
    raising = TESTS.replace("spread, x)", "spread, x, raises=TypeError)")
    project.makepyfile(test_stats=raising.replace("numeric()", "character()"))
    result = project.runpytest_subprocess("-k", "given")
    result.stdout.fnmatch_lines(["*20 of 21 cases only showed that both sides raise*"])


def test_an_unrelated_run_loads_nothing(pytester):
    pytester.makepyfile("""
        import sys, pytest

        @pytest.fixture
        def r():
            return "a fixture of the user's own"

        def test_light(r):
            assert "pytest_pyport" in sys.modules
            assert not {"pyport", "numpy", "pandas", "rpy2"} & set(sys.modules)
    """)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("pyport: *")


def recordings(project):
    return {file.name: file.read_text() for file in project.path.glob("recordings/*/*")}


@pytest.mark.parametrize(
    "interruption",
    [
        "pytest.skip()",
        "pytest.xfail()",
        "with subtests.test():\n        assert False",
    ],
)
def test_an_unfinished_test_keeps_its_good_recording(project, interruption):
    test = """import pytest
def test_it(r, subtests):
    r.eval("1")
    {}
"""
    project.makepyfile(test_stats=test.format('r.eval("2")'))
    project.runpytest_subprocess("--parity=record").assert_outcomes(passed=1)
    before = recordings(project)
    project.makepyfile(test_stats=test.format(interruption))
    project.runpytest_subprocess("--parity=record")
    assert recordings(project) == before != {}


def test_fixtures_of_one_name_keep_recordings_and_state_of_their_own(project):
    project.makepyfile(
        test_stats="""
        import pytest

        @pytest.fixture(scope="module", params=[1, 2])
        def size(request):
            return request.param

        @pytest.fixture(scope="module")
        def ones(r, size):
            return r.eval(f"sum(rep(1, {size}))")

        def test_each_variant(ones, size):
            assert ones == size

        class TestA:
            @pytest.fixture(scope="class")
            @classmethod
            def value(cls, r):
                return r.eval("shared <- 1")

            def test_sets(self, r, value):
                assert r.eval("shared <- shared + 10") == 11

            def test_sees_only_the_fixture(self, r, value):
                assert r.eval("shared") == value == 1

        class TestB:
            @pytest.fixture(scope="class")
            @classmethod
            def value(cls, r):
                return r.eval("exists('shared')")

            def test_sees_nothing(self, value):
                assert value is False
    """
    )
    for mode in ("record", "replay"):
        result = project.runpytest_subprocess(f"--parity={mode}")
        result.assert_outcomes(passed=5)
        result.stdout.no_fnmatch_line("*no test used*")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("shapes", "LONGEST = 5", "LONGEST = 6"),
        ("shapes", "numeric(size)", "integer(size)"),
        ("test_stats", "vectors().map(abs)", "vectors()"),
    ],
)
def test_a_strategy_defined_anywhere_stales_its_recording(project, file, old, new):
    files = {
        "shapes": """
            from hypothesis import strategies as st
            from pyport.parity import strategies
            LONGEST = 5
            @st.composite
            def vectors(draw):
                size = draw(st.integers(1, LONGEST))
                return draw(strategies.numeric(size))
        """,
        "test_stats": """
            import numpy as np
            from hypothesis import given, settings
            from pyport.parity import assert_parity
            from shapes import vectors
            POSITIVE = vectors().map(abs)
            @settings(max_examples=3)
            @given(x=POSITIVE)
            def test_it(r, x):
                assert_parity(r.source("stats.R")["spread"], np.ptp, x)
        """,
    }
    project.makepyfile(**files)
    project.runpytest_subprocess("--parity=record").assert_outcomes(passed=1)
    project.makepyfile(**{file: files[file].replace(old, new)})
    result = project.runpytest_subprocess("--parity=replay")
    result.stdout.fnmatch_lines(["*stale: the test's strategies have changed*"])


def test_recordings_that_no_test_used_are_listed(recorded):
    recorded.runpytest_subprocess("-k", "given").stdout.no_fnmatch_line("*no test used*")
    recorded.makepyfile(test_stats=TESTS.split("class TestInAClass")[0])
    result = recorded.runpytest_subprocess()
    result.stdout.fnmatch_lines(["*no test used 1 recording*", "*TestInAClass-test_draws*"])


def test_only_the_shrunk_example_is_traced(project):
    project.makefile(".R", stats="f <- function(x) { y <- sum(x); y }")
    project.makepyfile(
        test_stats="""
        import sys
        from hypothesis import given
        from pyport.parity import assert_parity, strategies

        def f(x):
            print(sys.gettrace() is not None, file=open("traced", "a"))
            y = x[:3].sum()
            return y

        @given(x=strategies.integer())
        def test_it(r, x):
            assert_parity(r.source("stats.R")["f"], f, x)
    """
    )
    project.runpytest_subprocess().stdout.fnmatch_lines(["*First diverging variable: y*"])
    assert (project.path / "traced").read_text().count("True") == 1


def test_a_project_recorded_in_format_1_still_replays(pytester):
    result = pytester.runpytest_subprocess(
        "--parity=replay", Path(__file__).parents[2] / "replayed" / "test_format_1.py"
    )
    result.assert_outcomes(passed=16)
    result.stdout.no_fnmatch_line("*no test used*")


def test_a_failing_test_keeps_its_fixtures_good_recording(project):
    test = """import pytest
@pytest.fixture(scope="module")
def data(r):
    return r.eval("{}")
def test_it(data):
    assert data == 7
"""
    project.makepyfile(test_stats=test.format(7))
    project.runpytest_subprocess("--parity=record").assert_outcomes(passed=1)
    before = recordings(project)
    project.makepyfile(test_stats=test.format(8))
    project.runpytest_subprocess("--parity=record").assert_outcomes(failed=1)
    assert recordings(project) == before != {}


def test_another_assumption_stales_a_recording(recorded):
    recorded.makepyfile(test_stats=TESTS.replace("len(x) != 3", "len(x) != 30"))
    recorded.runpytest_subprocess("--parity=replay").assert_outcomes(passed=3, failed=1)


def test_any_way_of_depending_on_a_file_stales_a_recording(project):
    project.makefile(".txt", rewritten="1", piped="1")
    project.makepyfile(
        test_stats="""
        import pytest

        @pytest.mark.parametrize("code", [
            "x <- scan('rewritten.txt'); writeLines(format(x), 'rewritten.txt'); x",
            "1 + file.exists('absent.txt')",
            "as.numeric(system('cat piped.txt', intern = TRUE))",
            "if (!file.exists('out.txt')) cat(1, file = 'out.txt'); scan('out.txt')",
        ])
        def test_it(r, code):
            assert r.eval(code) == 1
    """
    )
    project.runpytest_subprocess("--parity=record").assert_outcomes(passed=4)
    project.runpytest_subprocess("--parity=replay").assert_outcomes(passed=4)
    project.makefile(".txt", rewritten="2", piped="2", absent="2", out="2")
    # What R has only written is no input.
    project.runpytest_subprocess("--parity=replay").assert_outcomes(failed=3, passed=1)
