"""What a comparison of two scripts concludes."""

import pytest

from pyport.parity.scripts.account.rows import Status

ANALYSIS_R = """
    set.seed(1)
    d <- iris
    head(d)
    train <- sample(150, 100)
    d$ratio <- d$Sepal.Length / d$Sepal.Width
    d$area <- d$Petal.Length * d$Petal.Width
    plot(d$ratio)
    spread <- sd(d$ratio[train])
    z <- (d$ratio - mean(d$ratio)) / spread
    sum(z)
    cat("largest:", round(max(z), 3), "\\n")
    res <- numeric(50)
    for (i in 1:50) {
      x <- rnorm(10)
      m <- median(x)
      res[i] <- m * 2
    }
    mean(res)
    tapply(d$area, d$Species, mean)
"""
ANALYSIS_PYTHON = """
    base.set_seed(1)
    d = datasets.iris()
    train = base.sample(range(150), 100)
    d["ratio"] = d["Sepal.Length"] / d["Sepal.Width"]
    d["area"] = d["Petal.Length"] * d["Petal.Width"]
    spread = d.ratio[train].std()
    z = (d.ratio - d.ratio.mean()) / spread
    print(z.sum())
    print(f"{z.max():.3f} is the largest")
    res = np.empty(50)
    for i in range(50):
        x = base.rnorm(10)
        m = np.median(x)
        res[i] = m * 2
    print(res.mean())
    print(d.groupby("Species", observed=True).area.mean())
"""


def statuses(report):
    return {row.name: row.status for row in report.rows}


def causes(report):
    return [(row.name, row.r_place.line, row.python_place.line) for row in report.first_causes()]


def test_a_right_port_passes_and_leaves_no_file(compare, tmp_path):
    report = compare(ANALYSIS_R, ANALYSIS_PYTHON)
    assert report.exit_status == 0
    assert [row.name for row in report.rows if row.match.as_positions] == ["train"]
    assert "Not proven: 1 plot.\nZero but for rounding: sum(z)" in report.conclusion()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.R", "a.py"]


def test_independent_mistakes_show_in_one_run(compare):
    wrong = ANALYSIS_PYTHON.replace('"] * d', '"] + d').replace(".std()", ".std(ddof=0)")
    report = compare(ANALYSIS_R, wrong.replace("np.median", "np.mean"))
    assert causes(report) == [("d", 6, 6), ("spread", 8, 7), ("m", 15, 14)]
    assert statuses(report)["mean(res)"] is statuses(report)["z"] is Status.FOLLOWS
    assert "line 15, pass 1: m <- median(x)" in "".join(report.first_causes()[2].notes)


def test_the_statement_where_the_stream_slips_is_named(compare):
    report = compare(
        "set.seed(1)\na <- runif(1)\ninvisible(runif(2))\nb <- runif(1)",
        "base.set_seed(1)\na = base.runif(1)\nb = base.runif(1)",
    )
    assert causes(report) == [("random stream", 3, 4)]
    assert statuses(report)["b"] is Status.FOLLOWS


# R's code, a right port and a wrong one.
PORTS = {
    "a name that is used again": (
        "x <- 1; print(x); x <- 2; print(x)", "x = 1; x = 2", "x = 3; x = 2",
    ),
    "printed values in order": (
        "1 + 1; 2 + 2", "a = 2; print(a); print(a * 2)", "a = 2; print(a * 2); print(a)",
    ),
    "a result that is left out": ("a <- 1; b <- a + 1", "a = 1; b = 2", "a = 1"),
    "one element of many": (
        "x <- c(1e6, 1)", "x = [1e6 + 1e-3, 1]", "x = [1e6, 1 + 1e-6]",
    ),
    "a small p-value": (
        "x <- 1:9; p.value <- pnorm(-length(x))",
        "p_value = 1.1285884059538e-19",
        "p_value = 2 * 1.1285884059538e-19",
    ),
    "a count that is one lower": (
        "n <- sum(1:4 > 1); m <- n * 2", "n = 3; m = n * 2", "n = 2; m = n * 2",
    ),
    "a stream of the port's own": (
        "set.seed(1); x <- rnorm(3)",
        "rng = base.RNG(1); x = base.rnorm(3, rng=rng)",
        "rng = base.RNG(1); x = base.rnorm(4, rng=rng)[:3]",
    ),
    "a value from a function that also plots": (
        "show <- function(x) { hist(x); mean(x) }; show(1:3); sapply(1:2, plot)",
        "print(np.mean([1, 2, 3]))",
        "a = 1",
    ),
    "the wrong variable under a label": (
        "m <- 1.5; s <- 2.5; cat(sprintf('mean %.1f, sd %.1f', m, s))",
        "m = 1.5; s = 2.5; print(f'mean {m}, sd {s}')",
        "m = 1.5; s = 2.5; print('mean', s, 'sd', m)",
    ),
    "a later value that agrees by chance": (
        "d <- data.frame(a = 1:5, b = 3); sum(d$a > 2)",
        "d = pd.DataFrame({'a': range(1, 6), 'b': 3}); print((d.a > 2).sum())",
        "d = pd.DataFrame({'a': range(1, 6), 'b': 3}); print((d.a > 1).sum()); print(d.b[0])",
    ),
    "a verdict": (
        "p <- 0.03; if (p < 0.05) cat('Significant.') else cat('not significant')",
        "p = 0.03; print('significant' if p < 0.05 else 'not significant')",
        "p = 0.03\nif p > 0.05: print('significant')\nelse: print('not significant')",
    ),
    "a variable that is only looked at": (
        "a <- 1:4; top <- rev(a); head(top, 2)",
        "a = [1, 2, 3, 4]; top = a[::-1]",
        "a = [1, 2, 3, 4]",
    ),
    "a print method": (
        "print.res <- function(x, ...) cat('ratio', x$a / x$b);"
        "r <- structure(list(a = 1, b = 4), class = 'res'); r",
        "r = dict(a=1, b=4); print('ratio', r['a'] / r['b'])",
        "r = dict(a=1, b=4); print('ratio', r['b'] / r['a'])",
    ),
    "other ways to print": (
        "library(dplyr); x <- 2.5; x %>% sqrt %>% cat;"
        "do.call(cat, list(x + 1)); write(x * 3, stdout())",
        "x = 2.5; print(x**0.5, x + 1, x * 3)",
        "x = 2.5; print(x**0.5, x * 3)",
    ),
    "a count that is only plotted": (
        "x <- 1:3; n <- length(x); plot(n)", "x = [1, 2, 3]; n = 3", "x = [1, 2, 3]; n = 2",
    ),
    "a result that is overwritten": ("res <- 1.5", "res = 0; res = 1.5", "res = 1.5; res = 0"),
    "a vector that is printed in parts": (
        "x <- c(1.5, 4); cat(strrep('=', 9)); range(x); cat(paste(x * 2, collapse = ', '))",
        "x = np.array([1.5, 4]); print(x.min(), x.max()); print(', '.join(map(str, x * 2)))",
        "x = np.array([1.5, 4]); print(x.max(), x.min()); print(', '.join(map(str, x * 2)))",
    ),
    "a percentage": (
        "p <- 2 / 3; cat(sprintf('%.1f%%', 100 * p))",
        "p = 2 / 3; print(f'{p:.1%}')",
        "p = 2 / 3; print(f'{1 - p:.1%}')",
    ),
    "a summary": (
        "x <- c(1, 2, 7); summary(x)",
        "x = pd.Series([1, 2, 7]); print(x.describe())",
        "x = pd.Series([1, 2, 7]); print(x[1:].describe())",
    ),
    "the one part of a list that is used": (
        "h <- list(a = c(5, 6), b = 1:3); sum(h$b) + 0.5",
        "h = [1, 2, 3]; print(sum(h) + 0.5)",
        "h = [3, 2, 1]; print(sum(h) + 0.5)",
    ),
    "margins": (
        "addmargins(table(c('a', 'b'), c('u', 'u')))",
        "print(pd.crosstab(np.array(['a', 'b']), np.array(['u', 'u']), margins=True))",
        "print(pd.crosstab(np.array(['a', 'c']), np.array(['u', 'u']), margins=True))",
    ),
    "printing in a loop": (
        "for (i in 1:3) cat(i^2, '\\n')",
        "for i in range(1, 4): print(i**2)",
        "for i in range(1, 4): print(i * i if i != 2 else 5)",
    ),
    "a file that is written": (
        "write.csv(data.frame(a = 1:2), 'a.csv', row.names = FALSE)",
        "pd.DataFrame({'a': [1, 2]}).to_csv('a.csv', index=False)",
        "pd.DataFrame({'a': [2, 1]}).to_csv('a.csv', index=False)",
    ),
    "a long column that changes in place": (
        "d <- data.frame(a = rep(1, 2e4)); print(nrow(d)); d$a[9] <- 2",
        "d = pd.DataFrame({'a': np.ones(20000)}); print(len(d)); d.loc[8, 'a'] = 2",
        "d = pd.DataFrame({'a': np.ones(20000)}); print(len(d)); d.loc[9, 'a'] = 2",
    ),
    "a data.table that changes in place": (
        "d <- data.table::data.table(a = 1:2); d[, b := a * 2]",
        "d = pd.DataFrame({'a': [1, 2]}); d['b'] = d.a * 2",
        "d = pd.DataFrame({'a': [1, 2]}); d['b'] = d.a * 3",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PORTS)
def test_only_the_right_port_passes(compare, name):
    code, right, wrong = PORTS[name]
    assert [compare(code, port).exit_status for port in (right, wrong)] == [0, 1]


def test_what_a_sourced_file_prints_counts(compare, tmp_path):
    (tmp_path / "h.R").write_text("print(sqrt(2))\nreport <- function(x) cat('mean', mean(x))")
    report = compare("x <- 1:2\nsource('h.R')\nreport(x)", "x = [1, 2]")
    assert [report.labels(row)[0] for row in report.unproven()] == ["h.R:1", "h.R:2"]


def test_what_follows_from_an_ignored_value_is_shown(compare):
    report = compare("a <- 1.5; b <- a * 2", "a = 2.5; b = a * 2", ignore=["a"])
    assert causes(report) == [("b", 1, 2)]


def test_a_result_is_a_position_only_when_that_is_said(compare):
    scripts = "best <- which.max(c(1, 5, 2))", "best = np.argmax([1, 5, 2])"
    assert compare(*scripts).exit_status == 1
    assert compare(*scripts, positions=["best"]).exit_status == 0


def test_the_other_options(compare):
    scripts = "a <- runif(1); when <- Sys.time(); b <- 1", "u = base.runif(1); a = 0; b = 1.001"
    options = {"pair": {"a": "u"}, "ignore": ["when"], "seed": 3, "rtol": 0.01}
    assert compare(*scripts, **options).exit_status == 0
    for name in options:
        assert compare(*scripts, **{x: options[x] for x in options if x != name}).exit_status == 1
    with pytest.raises(ValueError, match="none is called 'wen'"):
        compare(*scripts, ignore=["wen"])


def test_what_is_taken_lets_the_rest_be_proven(compare):
    report = compare(
        "set.seed(1); k <- kmeans(iris[1:4], 3)$cluster; sum(k); u <- runif(2)",
        "k = None; print(k.sum()); u = base.runif(2)",
        take=["k"],
    )
    assert report.exit_status == 0
    assert list(statuses(report).values()) == [Status.TAKEN, Status.IDENTICAL, Status.IDENTICAL]


def test_a_taken_result_is_not_proven(compare):
    assert compare("a <- 1; k <- a + 1", "a = 1; k = 0", take=["k"]).exit_status == 1


@pytest.mark.parametrize(
    ("r_code", "python_code", "message"),
    [
        ("x <- 1\nstop('no data')", "x = 1", "a.R failed at line 2: no data"),
        ("x <- 1\ny <- (", "x = 1", "a.R failed at line 2: unexpected end of input"),
        ("x <- 1\nquit(status = 3)", "x = 1", "a.R failed at line 2"),
        ("x <- 1", "x = 1\n1 / 0", "a.py failed at line 3: ZeroDivisionError"),
        ("x <- 1", "import os\nos._exit(0)", "a.py failed at line 3"),
    ],
)
def test_a_script_that_fails_is_named_with_its_line(compare, r_code, python_code, message):
    report = compare(r_code, python_code)
    assert report.exit_status == 2
    assert message in report.conclusion()


def test_an_error_is_traced_through_the_users_own_r(compare, tmp_path):
    (tmp_path / "h.R").write_text("load <- function() {\n  n <- 1\n  d <- read.csv('x.csv')\n}")
    report = compare("source('h.R')\nmain <- function() {\n  d <- load()\n}\nmain()", "x = 1")
    first, searched, *callers = report.conclusion().splitlines()
    assert first.startswith("h.R failed at line 3: cannot open the connection")
    assert "'x.csv'" in first
    assert str(tmp_path.resolve()) in searched
    assert callers == ["  called from a.R line 3: d <- load()", "  called from a.R line 5: main()"]
