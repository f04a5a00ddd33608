ALTER TABLE characters ADD COLUMN ban_reason TEXT;
-- What was left of the ban at saved_at_ms; NULL for one with no end.
ALTER TABLE characters ADD COLUMN ban_ms INTEGER;

-- Bans of addresses, the allow-list, renames and deletions, in the order in which they were made.
CREATE TABLE rulings (
    number INTEGER PRIMARY KEY,
    made_at_ms INTEGER NOT NULL,
    -- JSON.
    ruling TEXT NOT NULL
) STRICT;
