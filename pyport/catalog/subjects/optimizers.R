# These use only + - * and /, so that they give the same bits as their twins in Python.
objectives <- list(
  cubic = function(x, a) (x - a) * (x * x + 0.1),
  flat = function(x, a) (x - a) * (x - a) * (x - a),
  kink = function(x, a) abs(x - a),
  stairs = function(x, a) floor(4 * (x - a)) + 0.5,
  wells = function(x, a) (x * x - 1) * (x * x - 1) + a * x,
  holed = function(x, a) if (x > 3) NA_real_ else (x - a) * abs(x - a),
  constant = function(x, a) 0,
  banana = function(x, a) {
    total <- 0
    for (i in seq_along(x)[-1]) {
      gap <- x[[i]] - x[[i - 1]] * x[[i - 1]]
      total <- total + 100 * gap * gap + (a - x[[i - 1]]) * (a - x[[i - 1]])
    }
    total
  },
  cone = function(x, a) max(abs(x - a)),
  terraces = function(x, a) floor(4 * max(abs(x - a))),
  bowl = function(x, a) Reduce(`+`, (x - a) * (x - a) * seq_along(x)),
  bowl_gradient = function(x, a) 2 * (x - a) * seq_along(x),
  fenced = function(x, a) if (max(x) > 4) Inf else Reduce(`+`, (x - a) * (x - a) * seq_along(x))
)

# Some objectives never look at `a`, which the harness would report as a swallowed argument.
on_objective <- function(search) function(name, ..., a) {
  force(a)
  suppressWarnings(search(objectives[[name]], ..., a = a))
}

uniroot_of <- on_objective(function(..., extend.int = "no") stats::uniroot(..., extendInt = extend.int))

optimize_of <- on_objective(stats::optimize)

optim_of <- function(name, par, gradient, ..., a) {
  force(a)
  gr <- if (gradient) objectives[[paste0(name, "_gradient")]]
  suppressWarnings(stats::optim(par, objectives[[name]], gr, ..., a = a))
}
