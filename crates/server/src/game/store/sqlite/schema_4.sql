-- Rulings may now be invitations, bans of names, tombstones and erased ones.

-- Where a save comes from. It has one row.
CREATE TABLE origin (
    -- Random, and the same in a save and its backups. NULL in a realm's backup, and in a save from before this schema.
    lineage INTEGER,
    -- In a backup: when it was made.
    made_at_ms INTEGER,
    -- In a backup: the SHA-256, in hex, of the key file that its server had.
    key_digest TEXT,
    -- A backup that has only the characters whose saves were waiting, since the store could not be read.
    is_partial INTEGER NOT NULL
) STRICT;
INSERT INTO origin VALUES (NULL, NULL, NULL, 0);
