"""The choices and defaults of a summary, apart from the libraries that make one."""

DEPTHS = (4, 6)
METHODS = ("km", "pagerank")
MIN_IDF = 3.0  # leaves out a concept that is in more than one paper in twenty
DEFAULT_BUDGET = 300_000
