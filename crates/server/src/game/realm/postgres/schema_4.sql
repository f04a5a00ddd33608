CREATE TABLE parties (
    id bigint PRIMARY KEY,
    -- That of the write which changed it last.
    revision bigint NOT NULL,
    -- JSON; NULL once the party has ended.
    party text
);

CREATE INDEX ON parties (revision);

-- Writes these as the next revision, if the latest is `seen` or that is NULL. Returns whether it has.
-- The lock makes revisions appear in order, so that a reader who has seen one has seen all before it.
CREATE FUNCTION write_parties(seen bigint, ids bigint[], documents text[])
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    latest bigint;
BEGIN
    LOCK parties IN EXCLUSIVE MODE;
    SELECT coalesce(max(revision), 0) INTO latest FROM parties;
    IF latest <> seen THEN
        RETURN false;
    END IF;
    INSERT INTO parties SELECT its_id, latest + 1, its_party FROM unnest(ids, documents) AS given (its_id, its_party)
    ON CONFLICT (id) DO UPDATE SET revision = excluded.revision, party = excluded.party;
    RETURN true;
END $$;
