from dataclasses import replace

import numpy as np
import pytest
import sempath
from samples import random_edges, write
from sempath.analysis.prediction.domain import role_pairs
from sempath.analysis.prediction.model import Model, Settings
from sempath.analysis.prediction.pairs import stated_pairs
from sempath.analysis.prediction.patterns import among
from sempath.analysis.prediction.train import fit
from sempath.graph.connection import connect
from sempath.graph.snapshot import snapshot_of
from sempath.workspace.errors import InputError

RAYNAUD = "Raynaud disease"


@pytest.fixture(scope="module")
def snapshot(demo):
    with connect(demo) as graph:
        return snapshot_of(graph)


def without_edges(snapshot, pairs, predicates):
    """The snapshot of a graph that never had these pairs' edges."""
    arcs, ends = snapshot.arcs_with(snapshot.steps_of(predicates, both_ways=True))
    keep = np.ones(len(snapshot.ends), bool)
    keep[arcs[among(ends, pairs)]] = False
    assert not keep.all()
    offsets = np.concatenate([[0], np.cumsum(keep)])[snapshot.offsets]
    arrays = {name: getattr(snapshot, name)[keep] for name in ("ends", "steps", "edges")}
    arrays["offsets"] = offsets
    for array in arrays.values():
        array.flags.writeable = False
    return replace(snapshot, **arrays)


@pytest.mark.parametrize("method", ["analogies", "patterns"])
def test_held_out_edges_reach_neither_the_model_nor_their_own_scores(random_snapshot, method):
    settings = Settings("TREATS", method, "groups", 3, 2, 0)
    positives = np.random.default_rng(0).permutation(stated_pairs(random_snapshot, ("TREATS",))[0])
    test = positives[:15]
    training = positives[~among(positives, test)]
    blind = without_edges(random_snapshot, test, ("TREATS", "NEG_TREATS", "MAY_TREAT"))
    results = []
    for graph in (random_snapshot, blind):
        model, negatives = fit(graph, settings, training, test=test)
        scores, _ = model.score(settings.counter(graph, training, test), test)
        results.append(
            (model.patterns, model.weights.tolist(), negatives.tolist(), scores.tolist())
        )
    assert results[0] == results[1]


def test_a_known_pair_scores_as_if_its_edge_were_not_there(demo, snapshot):
    [row] = sempath.predict(demo, subject="nifedipine", object=RAYNAUD, model="treats")
    pair = np.array([[snapshot.numbers["nifedipine"], snapshot.numbers[RAYNAUD]]])
    model = Model.open(demo, "treats")
    blind = model.settings.counter(without_edges(snapshot, pair, ("TREATS",)), pair[:0])
    assert row.known
    assert row.score == model.score(blind, pair)[0][0]


def test_negatives_fit_the_relation_and_lack_it(snapshot):
    positives = stated_pairs(snapshot, ("TREATS",))[0]
    settings = Settings("TREATS", "analogies", "predicates", 2, None, 0)
    _, negatives = fit(
        snapshot, settings, positives[:200], allowed={("phsu", "dsyn"), ("phsu", "neop")}
    )
    assert len(np.unique(negatives, axis=0)) == 200
    assert not among(negatives, positives).any()
    for (_, subject_types), (_, object_types) in np.array(snapshot.kinds, object)[
        snapshot.kind[negatives]
    ]:
        assert "phsu" in subject_types
        assert {"dsyn", "neop"} & set(object_types)
    assert role_pairs(snapshot, positives, {("bird", "fish")}) == role_pairs(
        snapshot, positives, ()
    )


def test_mechanisms_are_learnt_and_random_labels_are_not(demo, snapshot):
    model, degree = sempath.train(demo, name="checked")
    assert model.auroc > max(0.85, degree.auroc)
    rng = np.random.default_rng(0)
    pools = [np.unique(side) for side in stated_pairs(snapshot, ("TREATS",))[0].T]
    drawn = np.column_stack([rng.choice(pool, 600) for pool in pools])
    noise = [(snapshot.ids[s], snapshot.ids[o]) for s, o in drawn]
    model, _ = sempath.train(demo, positives=noise, name="noise")
    assert model.auroc < 0.65


def test_positives_come_from_mrrel_then_the_graph(random_graphs):
    def stated(wanted):
        edges = [edge for seed in range(4) for edge in random_edges(seed)]
        return {(s, o) for s, predicate, o, _ in edges if predicate == wanted and s != o}

    curated = sempath.train(random_graphs, check=False).model
    assert set(curated.positives) == stated("MAY_TREAT")
    assert not any("MAY_TREAT" in part for pattern in curated.patterns for part in pattern)
    own = sempath.train(random_graphs, from_graph=True, check=False).model
    specific = {pair for pair in stated("TREATS") if not any(c.endswith("000") for c in pair)}
    assert set(own.positives) == specific


def test_a_saved_model_scores_the_same(demo):
    trained = sempath.train(demo, level="types", method="patterns", name="Paper", check=False).model
    reopened = Model.open(demo, "paper")
    assert replace(reopened, weights=None) == replace(trained, weights=None)
    assert reopened.weights.tolist() == trained.weights.tolist()
    assert trained.patterns[0][0].startswith("{")


def test_predict_ranks_either_side_or_a_file(demo, tmp_path):
    drugs = sempath.predict(demo, object=RAYNAUD, model="treats", top=0)
    assert [row.score for row in drugs] == sorted((row.score for row in drugs), reverse=True)
    assert "TP53" not in {row.subject for row in drugs}
    new = sempath.predict(demo, object=RAYNAUD, model="treats", new=True, top=0)
    assert [row.subject for row in new] == [row.subject for row in drugs if not row.known]
    [score] = [row.score for row in drugs if row.subject == "fish oil"]
    diseases = sempath.predict(demo, subject="fish oil", model="treats", top=0)
    assert [row.score for row in diseases if row.object == RAYNAUD] == [score]
    for header in ("", "Drug;Disease\n"):
        file = write(tmp_path, "pairs.csv", f"{header}Fish Oil;{RAYNAUD}\nunobtainium;{RAYNAUD}\n")
        listed = sempath.predict(demo, pairs=file, model="treats")
        assert [row.score for row in listed] == [score]
        assert "1 of 2 pairs" in listed.notes[1]


def test_what_cannot_be_trained_or_predicted_says_why(demo, literature):
    with pytest.raises(InputError, match=r"no CURES edge.*TREATS"):
        sempath.train(demo, relation="cures")
    with pytest.raises(InputError, match="needs 10 positives"):
        sempath.train(literature)
    with pytest.raises(sempath.SempathError, match="sempath train"):
        sempath.predict(literature, object="Betitis")
    with pytest.raises(InputError, match="is in the group Gene"):
        sempath.predict(demo, object="TP53", model="treats")
    with pytest.raises(InputError, match="cannot name a model"):
        sempath.train(demo, name="../escape")
    with pytest.raises(InputError, match="Swap the subject and the object"):
        sempath.predict(demo, subject=RAYNAUD, object="nifedipine", model="treats")
