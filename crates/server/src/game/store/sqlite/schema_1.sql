-- "Fars" in ASCII, so that another program's database is never mistaken for a save.
PRAGMA application_id = 1180791411;

CREATE TABLE characters (
    -- The name, case-folded and normalised.
    name_key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- SHA-256 in hex: of the player's key, or of a one-time code while awaiting_claim is set.
    credential TEXT NOT NULL,
    awaiting_claim INTEGER NOT NULL,
    banned INTEGER NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    z REAL NOT NULL,
    facing REAL NOT NULL,
    health INTEGER NOT NULL,
    -- JSON: items, equipped, skills, quests and home.
    sheet TEXT NOT NULL,
    teleblock_ms INTEGER NOT NULL,
    -- JSON: the time left on each route at saved_at_ms.
    cooldowns TEXT NOT NULL,
    saved_at_ms INTEGER NOT NULL
) STRICT;
