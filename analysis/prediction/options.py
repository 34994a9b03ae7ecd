"""The choices and defaults of training, apart from the libraries that do it."""

# Which known pairs' edges the features may use: all but the pair's own, or (the paper's form) none.
METHODS = ("analogies", "patterns")
# What stands for a concept in a pattern: its set of types, its group, or nothing.
LEVELS = ("types", "groups", "predicates")
DEFAULT_METHOD, DEFAULT_LEVEL = METHODS[0], LEVELS[0]
