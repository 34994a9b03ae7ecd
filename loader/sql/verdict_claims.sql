-- Match `rulings` with claims, and leave `struck`. An edge with a symmetric predicate is known by
-- its ends in order, as `one` and `other`. A PMID of 0 stands for the claims that name no paper.

-- Each edge that a reading of a verdict may mean.
CREATE TABLE verdict_options AS
WITH ends AS MATERIALIZED (
    FROM verdict_members JOIN verdict_meanings USING (member) WHERE choices <= $most_choices
)
SELECT DISTINCT position, (s.member, s.by_name, o.member, o.by_name) AS reading, predicate, pmid,
    if(is_symmetric, least(s.node, o.node), s.node) AS one,
    if(is_symmetric, greatest(s.node, o.node), o.node) AS other, is_symmetric
FROM rulings JOIN ends AS s ON s.text = subject JOIN ends AS o ON o.text = object;

CREATE TABLE verdict_edges AS
SELECT one AS subject, predicate, other AS object, one, other FROM verdict_options
UNION
SELECT other, predicate, one, one, other FROM verdict_options WHERE is_symmetric;

CREATE TABLE verdict_keys AS
SELECT DISTINCT part, key, node FROM arguments JOIN aliases ON alias = arguments.id
WHERE node IN (SELECT subject FROM verdict_edges UNION SELECT object FROM verdict_edges);

-- The only scan of the claims.
CREATE TABLE judged_claims AS
SELECT DISTINCT edges.*, coalesce(claims.pmid, 0) AS pmid
FROM claims
JOIN verdict_keys AS s ON s.part = claims.part AND s.key = claims.subject
JOIN verdict_keys AS o ON o.part = claims.part AND o.key = claims.object
JOIN verdict_edges AS edges
    ON edges.subject = s.node AND edges.predicate = claims.predicate AND edges.object = o.node;

-- Where concepts share a name, the verdict means the one pair of them that has its claim.
CREATE TABLE verdict_targets AS
WITH held AS (
    SELECT one, predicate, other, pmid FROM judged_claims
    UNION
    SELECT one, predicate, other, NULL FROM judged_claims
), tried AS (
    SELECT options.*, held.one IS NOT NULL AS matches
    FROM verdict_options AS options LEFT JOIN held
        ON held.one = options.one AND held.predicate = options.predicate
        AND held.other = options.other AND held.pmid IS NOT DISTINCT FROM options.pmid
)
SELECT position, one, predicate, other, pmid, matches,
    count(*) OVER alike = 1 OR (matches AND countif(matches) OVER alike = 1) AS meant
FROM tried WINDOW alike AS (PARTITION BY position, reading);

-- The last word on each edge as a whole (no PMID), and on each of its papers.
CREATE TABLE last_words AS
SELECT one, targets.predicate, other, targets.pmid, max(position) AS position,
    arg_max(rejected, position) AS rejected
FROM verdict_targets AS targets JOIN rulings USING (position) WHERE meant
GROUP BY one, targets.predicate, other, targets.pmid;

CREATE TABLE decided_claims AS
SELECT judged_claims.*, coalesce(
    if(paper.position > coalesce(whole.position, 0), paper.rejected, whole.rejected), false
) AS rejected
FROM judged_claims
LEFT JOIN last_words AS paper USING (one, predicate, other, pmid)
LEFT JOIN (SELECT * EXCLUDE (pmid) FROM last_words WHERE pmid IS NULL) AS whole
    USING (one, predicate, other);

INSERT INTO struck
SELECT subject, predicate, object, nullif(pmid, 0) FROM decided_claims WHERE rejected;

-- The build's tables. An edge that no source states can be rejected too, as a prediction.
CREATE VIEW struck_claims AS
SELECT s.id AS subject, predicate, o.id AS object, pmid
FROM struck JOIN traits AS s ON s.node = subject JOIN traits AS o ON o.node = object;

CREATE VIEW rejected_edges AS
WITH told AS (
    SELECT one, predicate, other, false AS outright FROM decided_claims WHERE rejected
    UNION ALL
    SELECT one, predicate, other, true FROM last_words WHERE rejected AND pmid IS NULL
)
SELECT s.id AS subject, predicate, o.id AS object, bool_or(outright) AS outright
FROM told ANTI JOIN (FROM decided_claims WHERE NOT rejected) USING (one, predicate, other)
JOIN traits AS s ON s.node = one JOIN traits AS o ON o.node = other
GROUP BY ALL
