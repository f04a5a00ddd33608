-- Rulings may now be invitations, bans of names, tombstones and erased ones.

-- A character is one JSON document, the same as in a realm.
ALTER TABLE characters RENAME TO columnar;
CREATE TABLE characters (
    -- The name, case-folded and normalised.
    name_key TEXT PRIMARY KEY,
    -- The document has it too. It dates the ban of a character whose document is damaged.
    saved_at_ms INTEGER NOT NULL,
    record TEXT NOT NULL
) STRICT;
-- JSON that is damaged is carried as a string, and the character stays damaged.
INSERT INTO characters SELECT name_key, saved_at_ms, json_object(
    'name', name,
    'credential', credential,
    'awaiting_claim', json(iif(awaiting_claim, 'true', 'false')),
    'banned', json(iif(banned, 'true', 'false')),
    'ban_reason', ban_reason,
    'ban_ms', max(ban_ms, 0),
    'stance', json_object('position', json_array(x, y, z), 'facing', facing),
    'health', health,
    'sheet', json(iif(json_valid(sheet), sheet, json_quote(sheet))),
    'teleblock_ms', max(teleblock_ms, 0),
    'cooldowns', json(iif(json_valid(cooldowns), cooldowns, json_quote(cooldowns))),
    'muted', json(iif(muted, 'true', 'false')),
    'mute_ms', max(mute_ms, 0),
    'saved_at_ms', max(saved_at_ms, 0)
) FROM columnar;
DROP TABLE columnar;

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
