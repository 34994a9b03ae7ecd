-- The concepts that each of `members`, the ids and names in verdicts, may mean.
-- A member is read as an id and as a name, so that a later source whose ids are names takes no
-- verdict away. Any source's name counts, not only the one on show: a rename loses none either.
CREATE TABLE verdict_meanings AS
WITH wanted AS MATERIALIZED (
    -- Text pasted from a document has curly apostrophes and no-break spaces.
    SELECT DISTINCT member, aliases.node AS own,
        unnest([lower(member), translate(lower(member), chr(8217) || chr(160), ''' ')]) AS spelling
    FROM verdict_members LEFT JOIN aliases ON alias = member
), spelled AS (
    SELECT lower(name) AS spelling, id AS alias, if(rank < $synonym, 0, 2) AS tier, name = id AS is_id
    FROM names
    UNION ALL
    SELECT lower(alias), alias, 0, true FROM aliases
    UNION ALL
    SELECT lower(xref), id, 1, true FROM xrefs
), named AS (
    SELECT member, node FROM spelled JOIN wanted USING (spelling) JOIN aliases USING (alias)
    WHERE own IS NULL OR (tier = 0 AND NOT is_id AND node <> own)
    QUALIFY tier = min(tier) OVER (PARTITION BY member)
)
SELECT member, false AS by_name, own AS node, 1 AS choices FROM wanted WHERE own IS NOT NULL
UNION ALL
SELECT member, true, node, count(*) OVER (PARTITION BY member) FROM (SELECT DISTINCT * FROM named)
