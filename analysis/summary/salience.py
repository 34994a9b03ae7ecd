"""KM salience: which pairs of predicate and type are characteristic of a seed (Wu et al. 2015)."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from math import log2

from ...workspace.folder import Edition
from ...workspace.rejections import attach_rejections
from ...workspace.semantic_types import parse_types
from ...workspace.tables import argument_keys, open_tables
from ..lookup import Concept

MIN_KLD = 0.01
_ROUNDING = 1e-12  # independent types and predicates must not pass for a tiny positive MI

# A row that states no type for the far end has the types of that concept.
_SEED_ROWS = """
WITH seed AS MATERIALIZED (
    SELECT DISTINCT part, key FROM arguments JOIN aliases ON alias = arguments.id
    WHERE aliases.id IN $seed
), struck AS MATERIALIZED (
    -- By the far end's key. A row of several genes stands while one of them does.
    WITH members AS (
        SELECT DISTINCT part, key, aliases.id FROM arguments JOIN aliases ON alias = arguments.id
    ), hit AS (
        SELECT part, key, predicate, pmid, subject IN $seed AS forward, count(*) AS members
        FROM struck_claims JOIN members ON id = if(subject IN $seed, object, subject)
        WHERE subject IN $seed OR object IN $seed GROUP BY ALL
    )
    FROM hit SEMI JOIN (
        SELECT part, key, count(*) AS members FROM members SEMI JOIN hit USING (part, key)
        GROUP BY ALL
    ) USING (part, key, members)
), far AS MATERIALIZED (
    SELECT near.part, near.predicate, near.key, sum("count") AS rows FROM (
        SELECT part, predicate, subject AS own, object AS key, "count", pmid, true AS forward
        FROM claims WHERE subject IN {keys}
        UNION ALL
        SELECT part, predicate, object, subject, "count", pmid, false
        FROM claims WHERE object IN {keys}
    ) AS near SEMI JOIN seed ON seed.part = near.part AND seed.key = own
    ANTI JOIN struck ON struck.part = near.part AND struck.key = near.key
        AND struck.predicate = near.predicate AND struck.forward = near.forward
        AND struck.pmid IS NOT DISTINCT FROM near.pmid
    GROUP BY ALL
), ends AS (
    SELECT part, key, any_value(type) AS type, min(aliases.id) AS id
    FROM arguments SEMI JOIN far USING (part, key) ANTI JOIN seed USING (part, key)
    JOIN aliases ON alias = arguments.id GROUP BY part, key
)
SELECT predicate, type, if(type IS NULL, types, []), sum(rows)
FROM far JOIN ends USING (part, key) JOIN concept_totals USING (id)
GROUP BY ALL ORDER BY ALL
"""


@dataclass(frozen=True)
class SalientPair:
    predicate: str
    type: str
    kld: float
    mi: float
    km: float


def salient_pairs(
    seed_rows: Mapping[tuple[str, str], float], background_rows: Mapping[str, float]
) -> list[SalientPair]:
    """Score each (predicate, far type) of the seed's rows, and keep the salient ones, best first.

    KLD = P log2(P / Q), for the predicate's share P of the seed's rows and Q of the background.
    MI = p(t, r) log2(p(t, r) / (p(t) p(r))), within the seed's rows. KM = KLD × MI.
    """
    total, background_total = sum(seed_rows.values()), sum(background_rows.values())
    of_predicate: dict[str, float] = defaultdict(float)
    of_type: dict[str, float] = defaultdict(float)
    for (predicate, type_), rows in seed_rows.items():
        of_predicate[predicate] += rows / total
        of_type[type_] += rows / total
    pairs = []
    for (predicate, type_), rows in seed_rows.items():
        share, joint = of_predicate[predicate], rows / total
        # A row with several genes counts in the background under the first one's group alone.
        expected = (background_rows.get(predicate) or 1) / (background_total or total)
        kld = share * log2(share / expected)
        mi = joint * log2(joint / (of_type[type_] * share))
        if kld > MIN_KLD and mi > _ROUNDING and type_:
            pairs.append(SalientPair(predicate, type_, kld, mi, kld * mi))
    return sorted(pairs, key=lambda pair: (-pair.km, pair.predicate, pair.type))


def salience_of(edition: Edition, seed: Concept, *descendants: str) -> list[SalientPair]:
    """Set the seed's rows, with its descendants', against those of every concept in its group."""
    tables = ("aliases", "arguments", "claims", "concept_totals", "predicate_rows")
    ids = [seed.id, *descendants]
    with open_tables(edition, *tables) as db:
        attach_rejections(db, edition)
        stated = db.execute(
            _SEED_ROWS.format(keys=argument_keys(db, *ids)), {"seed": ids}
        ).fetchall()
        query = "SELECT predicate, rows FROM predicate_rows WHERE label = $1"
        background = dict(db.execute(query, [seed.group]).fetchall())
    seed_rows: dict[tuple[str, str], float] = defaultdict(float)
    for predicate, own_type, concept_types, rows in stated:
        types = (parse_types(own_type) if own_type else concept_types) or [""]
        for type_ in types:
            seed_rows[predicate, type_] += rows / len(types)
    return salient_pairs(seed_rows, background)
