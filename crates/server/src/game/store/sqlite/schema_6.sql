-- Rulings may now be roles, reports and the closing of registration.

CREATE TABLE history (
    name_key TEXT NOT NULL,
    -- It orders a character's entries, and is about the time in microseconds.
    number INTEGER NOT NULL,
    -- The name_key of another player whom the entry names.
    other TEXT,
    -- That of a login.
    address TEXT,
    -- JSON.
    entry TEXT NOT NULL,
    PRIMARY KEY (name_key, number)
) STRICT, WITHOUT ROWID;

CREATE INDEX history_by_other ON history (other) WHERE other IS NOT NULL;
CREATE INDEX history_by_address ON history (address) WHERE address IS NOT NULL;
