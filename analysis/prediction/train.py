"""Learn a relation from the path patterns of known pairs (Bakal and Kavuluru 2015)."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ...graph.connection import connect
from ...graph.snapshot import Snapshot, snapshot_of
from ...workspace.errors import InputError
from ...workspace.folder import Workspace
from ...workspace.predicates import NEGATION, canonical, family
from ...workspace.progress import progress
from ...workspace.result import Result, recorded
from ..given import PairsGiven
from .domain import draw_negatives, network_type_pairs, role_pairs, usual_roles
from .model import Model, Settings, default_name, model_file
from .options import DEFAULT_LEVEL, DEFAULT_METHOD, LEVELS, METHODS
from .pairs import known_pairs
from .positives import choose_positives
from .vocabulary import Vocabulary, frequent_patterns

TEST_SHARE = 0.2
TEST_NEGATIVES_PER_POSITIVE = 10
MIN_PAIRS_SHARE = 0.02
INVERSE_PENALTY = 100.0
TypePairs = Collection[tuple[str, str]]


@dataclass(frozen=True)
class HeldOutScore:
    scorer: str
    auroc: float
    average_precision: float
    positives: int
    negatives: int


class Training(Result[HeldOutScore]):
    """How the method scored on held-out pairs, with the saved `model` and its `name`."""

    name: str
    model: Model


@recorded
def train(
    workspace: Workspace,
    *,
    relation: str = "TREATS",
    positives: PairsGiven | None = None,
    from_graph: bool = False,
    method: str = DEFAULT_METHOD,
    level: str = DEFAULT_LEVEL,
    length: int = 3,
    min_pairs: int | None = None,
    seed: int = 0,
    name: str | None = None,
    check: bool = True,
) -> Training:
    """Fit a logistic regression on all positives, and save it in the workspace as `name`.

    `positives` is a file or a list of (subject, object). Without it they are MRREL's pairs or, if
    there are too few or `from_graph` is set, the graph's own edges. `check` first fits on four
    fifths, and scores the rest beside a baseline that knows only degrees.
    """
    settings = Settings(canonical(relation), method, level, length, min_pairs, seed)
    _validate(settings)
    name = name or default_name(settings.relation)
    file = model_file(workspace, name)
    with connect(workspace) as graph:
        snapshot, fingerprint = snapshot_of(graph), graph.edition.build.fingerprint
        chosen = choose_positives(
            graph, snapshot, settings.relation, positives, from_graph=from_graph
        )
        allowed = network_type_pairs(graph.edition, family(settings.relation)[0])
        scores = _score_held_out(snapshot, settings, chosen.numbers, allowed) if check else []
        model, _ = fit(snapshot, settings, chosen.numbers, allowed=allowed, graph=fingerprint)
    model.save(file)
    notes = [*chosen.notes, f'Saved the model "{name}", with {len(model.patterns):,} patterns.']
    if check:
        notes.append(
            "Scores are for a fifth of the positives, hidden from a trial fit, against random "
            "pairs of the same types. Those are easy negatives: read the model beside degree."
        )
    training = Training(HeldOutScore, scores, notes=notes)
    training.name, training.model = name, model
    return training


def fit(
    snapshot: Snapshot,
    settings: Settings,
    positives: np.ndarray,
    *,
    allowed: TypePairs = (),
    test: np.ndarray | None = None,
    graph: str = "",
) -> tuple[Model, np.ndarray]:
    """Return a model and its negatives, made as if the `test` pairs' edges were not there."""
    from sklearn.linear_model import LogisticRegression

    counter = settings.counter(snapshot, positives, test)
    shares = role_pairs(snapshot, positives, allowed)
    negatives = draw_negatives(
        snapshot,
        shares,
        len(positives),
        eligible=counter.degree > 0,
        related=known_pairs(snapshot, settings.relation, positives, test),
        rng=np.random.default_rng(settings.seed),
    )
    if not len(negatives):
        raise InputError(f"Every pair of the right types has {settings.relation}: no negatives.")
    pairs = np.concatenate([positives, negatives])
    min_pairs = settings.min_pairs or max(2, round(MIN_PAIRS_SHARE * len(pairs)))
    patterns = frequent_patterns(counter, pairs, min_pairs)
    if not patterns:
        raise InputError(
            f"No path pattern occurs in {min_pairs} of the {len(pairs):,} training pairs. "
            "Load more edges, or try a lower --min-pairs or a coarser --level."
        )
    features = Vocabulary(counter, patterns).matrix(pairs)
    # With rows of length 1 on average, one penalty suits sparse and dense graphs alike.
    scale = float(np.sqrt(len(pairs) / (features.data @ features.data)))
    features.data *= scale
    labels = np.arange(len(pairs)) < len(positives)
    with progress("Fitting"):
        classifier = LogisticRegression(C=INVERSE_PENALTY, max_iter=2000).fit(features, labels)
    model = Model(
        settings,
        graph,
        [(snapshot.ids[s], snapshot.ids[o]) for s, o in positives],
        (usual_roles(shares, 0), usual_roles(shares, 1)),
        float(np.ravel(classifier.intercept_)[0]),
        patterns,
        np.ravel(classifier.coef_).astype(float) * scale,
    )
    return model, negatives


def _score_held_out(
    snapshot: Snapshot, settings: Settings, positives: np.ndarray, allowed: TypePairs
) -> list[HeldOutScore]:
    from sklearn.metrics import average_precision_score, roc_auc_score

    rng = np.random.default_rng([settings.seed, 1])
    test, training = np.split(rng.permutation(positives), [round(TEST_SHARE * len(positives))])
    model, trained_negatives = fit(snapshot, settings, training, allowed=allowed, test=test)
    counter = settings.counter(snapshot, training, test)
    negatives = draw_negatives(
        snapshot,
        role_pairs(snapshot, training, allowed),
        TEST_NEGATIVES_PER_POSITIVE * len(test),
        eligible=counter.degree > 0,
        related=np.concatenate(
            [known_pairs(snapshot, settings.relation, positives), trained_negatives]
        ),
        rng=rng,
    )
    if not len(negatives):
        return []
    pairs = np.concatenate([test, negatives])
    labels = np.arange(len(pairs)) < len(test)
    # The baseline: how many such pairs each concept is already in; then how many edges it has.
    known = np.unique(known_pairs(snapshot, settings.relation, training, test), axis=0)
    popularity = np.bincount(known.ravel(), minlength=len(snapshot.ids))
    degree = (1.0 + counter.degree[pairs]).prod(axis=1)
    baseline = (1.0 + popularity[pairs]).prod(axis=1) + degree / (1 + degree.max())
    return [
        HeldOutScore(
            scorer,
            float(roc_auc_score(labels, scores)),
            float(average_precision_score(labels, scores)),
            len(test),
            len(negatives),
        )
        for scorer, scores in (("model", model.score(counter, pairs)[0]), ("degree", baseline))
    ]


def _validate(settings: Settings) -> None:
    if not settings.relation or settings.relation.startswith(NEGATION):
        raise InputError("--relation takes a predicate that is not negated, such as TREATS.")
    for option, value, choices in (
        ("--method", settings.method, METHODS),
        ("--level", settings.level, LEVELS),
        ("--length", settings.length, (1, 2, 3)),
    ):
        if value not in choices:
            raise InputError(
                f'{option} takes one of {", ".join(map(str, choices))}; not "{value}".'
            )
    if settings.seed < 0 or (settings.min_pairs is not None and settings.min_pairs < 1):
        raise InputError("--seed takes 0 or more, and --min-pairs 1 or more.")
