-- The types of each concept in `members`, from the best origin that gives any. Needs `type_lists`.
-- Those that `lead` decide the group: the declared types, or else those most often stated in claims.
CREATE TABLE votes AS
WITH told AS (
    SELECT id AS alias, types AS text, origin, 0 AS rows, true AS declared FROM concepts
    UNION ALL
    SELECT id, type, Origin.MENTION, rows, false FROM arguments
), counted AS MATERIALIZED (
    SELECT concept, code, origin, sum(rows)::BIGINT AS rows, bool_or(declared) AS declared
    FROM told JOIN type_lists USING (text) JOIN members USING (alias)
    GROUP BY concept, code, origin
), best AS (
    SELECT concept, min(origin) AS origin,
        arg_min(rows, (origin::BIGINT << 56) - rows) AS most
    FROM counted GROUP BY concept
)
SELECT concept, code, origin, rows = most AS leads, declared,
    origin <> Origin.MENTION OR rows > 0 AS attested
FROM counted JOIN best USING (concept, origin);

-- Millions of concepts share a few thousand kinds of votes. Lists cannot spill to disk while they
-- are gathered, so a kind is known by a hash of its votes, and listed once.
CREATE OR REPLACE TABLE typed AS
SELECT concept,
    bit_xor(hash(code::BIGINT * 64 + origin * 8 + leads::INT * 4 + declared::INT * 2 + attested::INT)) AS kind
FROM votes GROUP BY concept;

CREATE OR REPLACE TABLE ballots AS
SELECT kind, min(origin) AS origin, list_sort(list(type)) AS types,
    list(type) FILTER (leads) AS leading_types,
    coalesce(list(type) FILTER (declared), []) AS declared_types,
    bool_or(type = 'gngm' AND attested) AS is_gene
FROM votes
JOIN (SELECT kind, min(concept) AS concept FROM typed GROUP BY kind) USING (concept)
JOIN (SELECT DISTINCT code, type FROM type_lists) USING (code)
GROUP BY kind;

DROP TABLE votes;
