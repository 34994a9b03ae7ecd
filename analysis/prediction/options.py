"""The choices and defaults of training, apart from the libraries that do it."""

# Which known pairs' edges the features may use: all but the pair's own, or (the paper's form) none.
METHODS = ("analogies", "patterns")
# What stands for a concept in a pattern: nothing, its group, or (as in the paper) its types.
LEVELS = ("predicates", "groups", "types")
DEFAULT_METHOD, DEFAULT_LEVEL = METHODS[0], LEVELS[0]
