"""`compare` proves the results of MASS, leaps and car, and caret's preparations."""

from pyport.parity.scripts.account.rows import Status

R = """suppressMessages(library(caret)); set.seed(1)
(linear <- MASS::lda(Species ~ ., iris))
(quadratic <- MASS::qda(Species ~ ., iris))
predicted <- predict(linear, iris)
left_out <- MASS::qda(Species ~ ., iris, CV = TRUE)
(search <- leaps::regsubsets(Sepal.Length ~ ., iris, nbest = 2))
(best <- summary(search))
coef(search, 3)
car::vif(lm(Sepal.Length ~ ., iris))
(learnt <- preProcess(iris, c("pca", "medianImpute")))
(dummies <- dummyVars(~ ., iris))
tuned <- train(Species ~ ., iris, method = "lda", trControl = trainControl("cv", 2))
other_prior <- MASS::lda(Species ~ ., iris)
other_method <- MASS::qda(Species ~ ., iris)
other_response <- leaps::regsubsets(log(Sepal.Length) ~ ., iris)
other_rows <- preProcess(iris[-1, ])
"""
PYTHON = """from pyport import cran; iris = datasets.iris(); base.set_seed(1)
linear = cran.lda("Species ~ .", iris); print(linear)
quadratic = cran.qda("Species ~ .", iris); print(quadratic)
predicted = linear.predict(iris)
left_out = cran.qda("Species ~ .", iris, cv=True)
search = cran.regsubsets("Sepal.Length ~ .", iris, nbest=2); print(search)
best = search.summary(); print(best)
print(search.coef(3))
print(cran.vif(base.lm("Sepal.Length ~ .", iris)))
learnt = cran.pre_process(iris, ["pca", "medianImpute"]); print(learnt)
dummies = cran.dummy_vars("~ .", iris); print(dummies)
tuned = cran.train("Species ~ .", iris, "lda", tr_control=cran.train_control("cv", 2))
other_prior = cran.lda("Species ~ .", iris, [0.3, 0.3, 0.4])
other_method = cran.qda("Species ~ .", iris, method="mle")
other_response = cran.regsubsets("sqrt(Sepal.Length) ~ .", iris)
other_rows = cran.pre_process(iris.iloc[:-1])
"""


def test_only_the_changed_results_differ(compare):
    report = compare(R, PYTHON)
    unproven = {row.name: row.status for row in report.rows if not row.status.is_proof}
    changed = ["other_prior", "other_method", "other_response", "other_rows"]
    assert unproven == dict.fromkeys(changed, Status.DIFFERS)
