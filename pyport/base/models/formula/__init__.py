"""R's formula language: its syntax, its algebra of terms, and the expressions inside them.

Nothing here hands text to Python. formulaic's parser is not used, since it reads what is inside a
term as Python, and gives `a + (b - 1)`, `b %in% a` and `y / n ~ x` other meanings than R does.
"""
