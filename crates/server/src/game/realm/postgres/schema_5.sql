-- It follows its character through a rename or a deletion, whichever version of a world makes that.
CREATE TABLE history (
    name_key text COLLATE "C" NOT NULL REFERENCES characters ON UPDATE CASCADE ON DELETE CASCADE,
    -- It orders a character's entries, and is about the time in microseconds.
    number bigint NOT NULL,
    -- The name_key of another player whom the entry names.
    other text COLLATE "C",
    -- That of a login.
    address text,
    -- JSON.
    entry text NOT NULL,
    PRIMARY KEY (name_key, number)
);

CREATE INDEX ON history (other) WHERE other IS NOT NULL;
CREATE INDEX ON history (address, name_key, number) WHERE address IS NOT NULL;
