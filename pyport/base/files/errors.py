"""The error for a file that cannot be read as it was described."""


class MisreadError(ValueError):
    """Keeps the advice apart, since a caller that fixes the options has no use for it."""

    def __init__(self, problem: str, advice: str = "") -> None:
        super().__init__(problem, advice)
        self.problem = problem
        self.advice = advice

    def __str__(self) -> str:
        if self.advice:
            return f"{self.problem}; {self.advice}."
        return f"{self.problem}."
