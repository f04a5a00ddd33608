CREATE TABLE parties (
    id INTEGER PRIMARY KEY,
    -- That of the write which changed it last.
    revision INTEGER NOT NULL,
    -- JSON; NULL once the party has ended.
    party TEXT
) STRICT;

CREATE INDEX parties_by_revision ON parties (revision);
