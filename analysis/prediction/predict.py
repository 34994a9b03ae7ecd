"""Rank pairs of concepts with a trained model."""

from dataclasses import dataclass

import numpy as np

from ...graph.connection import Graph
from ...graph.snapshot import Snapshot
from ...workspace.errors import InputError
from ...workspace.folder import Workspace
from ...workspace.predicates import SYMMETRIC
from ...workspace.result import DEFAULT_TOP, Drawn, Result, fetch_limit, recorded
from ...workspace.tables import resolve_aliases
from ..given import PairsGiven
from ..lookup import Concept, resolve
from ..type_filter import TypeFilter
from ..view import viewing
from .domain import concepts_in
from .model import Model
from .pairs import Pairs, are_rejected, given_pairs, known_pairs
from .patterns import among


@dataclass(frozen=True)
class Prediction:
    rank: int
    subject: str
    subject_name: str
    object: str
    object_name: str
    score: float
    known: bool
    pattern: str  # the one that adds most to the score

    @property
    def drawn(self) -> Drawn:
        return Drawn([(self.subject, self.object)])


@recorded
def predict(
    workspace: Workspace,
    *,
    subject: str | None = None,
    object: str | None = None,
    pairs: PairsGiven | None = None,
    model: str | None = None,
    type: str | None = None,
    new: bool = False,
    descendants: bool = False,
    top: int = DEFAULT_TOP,
) -> Result[Prediction]:
    """Rank every object for a `subject`, every subject for an `object`, or the given `pairs`.

    A pair's own edges of the relation never reach its score. `known` marks the pairs that the graph
    or the training set holds, and `new` leaves those out. `type` narrows the candidates.
    A pair that a verdict rejects is never listed. With `descendants`, a candidate is listed with
    the one that it scores best for, and is known if it is for any.
    The score is the classifier's log-odds: above 0, a pair is more like the positives than not.
    """
    if (pairs is None) == (subject is None and object is None):
        raise InputError("Give --subject or --object, or else --pairs.")
    if subject is not None and object is not None:
        pairs = [(subject, object)]
    if pairs is not None and (type is not None or descendants):
        option = "--descendants widens" if descendants else "--type narrows"
        raise InputError(f"{option} the candidates for one concept, not the pairs you give.")
    limit = fetch_limit(top)
    side = int(subject is None)
    with viewing(workspace, {"descendants": descendants}) as view:
        graph = view.graph
        trained = Model.open(workspace, model or _default_model(workspace))
        relation, snapshot = trained.settings.relation, view.snapshot
        notes = [f"Scores rank hypotheses of {relation} for research. They are not probabilities."]
        if trained.graph != graph.edition.build.fingerprint:
            notes.append(
                "The graph has changed since training. `sempath train` learns from it anew."
            )
        positives = _positives(graph, snapshot, trained)
        counter = trained.settings.counter(snapshot, positives)
        if pairs is not None:
            given = _checked_pairs(graph, snapshot, trained, pairs)
            candidates, notes = given.numbers, notes + given.notes
        else:
            wanted = TypeFilter.parse(graph.edition, type)
            others = concepts_in(snapshot, trained.roles[1 - side]) & (counter.degree > 0)
            others &= view.arcs.of_type([wanted])
            scope = view.widened(_fitting(graph, trained, (subject, object)[side] or "", side))
            fixed, notes = snapshot.numbers_of(scope.ids), notes + view.notes
            others[fixed] = False
            candidates = np.empty((others.sum() * len(fixed), 2), np.int64)
            candidates[:, side] = np.repeat(fixed, others.sum())
            candidates[:, 1 - side] = np.tile(np.flatnonzero(others), len(fixed))
        rejected = are_rejected(graph.edition, snapshot, relation, candidates)
        if rejected.any():
            notes.append(f"Pairs that a verdict rejects, and so left out: {rejected.sum():,}.")
            candidates = candidates[~rejected]
        held = known_pairs(snapshot, relation, positives)
        known = among(candidates, held, either_way=relation in SYMMETRIC)
        if descendants:
            known = np.isin(candidates[:, 1 - side], candidates[known, 1 - side])
        if new:
            candidates, known = candidates[~known], known[~known]
        log_odds, reasons = trained.score(counter, candidates)
    if unscored := sum(odds == trained.intercept for odds in log_odds):
        notes.append(
            f"{unscored:,} of {len(log_odds):,} pairs have none of the model's patterns, and tie."
        )
    if pairs is None and unscored == len(log_odds) > 0:
        but = ", but for those that a verdict rejects," * bool(rejected.any())
        raise InputError(
            f"No candidate{but} has any of the model's patterns with {subject or object}, so "
            "there is nothing to rank. The graph holds too little about it."
        )
    ids, names, rows = snapshot.ids, snapshot.names, []
    order = np.argsort(-log_odds, kind="stable")
    if descendants:
        order = order[np.sort(np.unique(candidates[order, 1 - side], return_index=True)[1])]
    for rank, at in enumerate(order[:limit], start=1):
        (s, o), score = candidates[at], float(log_odds[at])
        rows.append(
            Prediction(
                rank, ids[s], names[s], ids[o], names[o], score, bool(known[at]), reasons[at]
            )
        )
    return Result(Prediction, rows, top=top, notes=notes)


def _fitting(graph: Graph, model: Model, text: str, side: int) -> Concept:
    """A concept that the model can take as its subject (side 0) or object."""
    groups = model.groups[side]
    concept = resolve(graph, text, expected=groups)
    if concept.group not in groups:
        raise InputError(
            f"{concept} is in the group {concept.group}, and the model learnt "
            f"{model.settings.relation} for {('subjects', 'objects')[side]} in "
            f"{', '.join(sorted(groups))}. `sempath find` lists other concepts of that name."
        )
    return concept


def _checked_pairs(graph: Graph, snapshot: Snapshot, model: Model, pairs: PairsGiven) -> Pairs:
    """Resolve the pairs. Refuse them if most are the wrong way round, and count the misfits."""
    given = given_pairs(graph, snapshot, pairs, expected=model.groups)
    groups = np.array([group for group, _ in snapshot.kinds])[snapshot.kind[given.numbers]]
    subjects, objects = (np.isin(groups, sorted(side)) for side in model.groups)
    fit, fit_turned = subjects[:, 0] & objects[:, 1], subjects[:, 1] & objects[:, 0]
    learnt = " and objects in ".join(", ".join(sorted(side)) for side in model.groups)
    if fit_turned.sum() > fit.sum():
        raise InputError(f"Swap the subject and the object: the model has subjects in {learnt}.")
    if not fit.all():
        given.notes.append(
            f"{(~fit).sum():,} of the pairs are unlike those that the model learnt from, which "
            f"have subjects in {learnt}."
        )
    return given


def _default_model(workspace: Workspace) -> str:
    names = workspace.model_names()
    return names[0] if len(names) == 1 else "treats"


def _positives(graph: Graph, snapshot: Snapshot, model: Model) -> np.ndarray:
    """The model's training pairs that this build still has."""
    ids = resolve_aliases(graph.edition, {id_ for pair in model.positives for id_ in pair})
    kept = [pair for pair in model.positives if all(id_ in ids for id_ in pair)]
    numbers = [[snapshot.numbers[ids[id_]] for id_ in pair] for pair in kept]
    return np.array(numbers, np.int64).reshape(-1, 2)
