PRAGMA application_id = 1180791411;
PRAGMA user_version = 3;
CREATE TABLE characters (
    name_key TEXT PRIMARY KEY, name TEXT NOT NULL, credential TEXT NOT NULL,
    awaiting_claim INTEGER NOT NULL, banned INTEGER NOT NULL,
    x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL, facing REAL NOT NULL,
    health INTEGER NOT NULL, sheet TEXT NOT NULL, teleblock_ms INTEGER NOT NULL,
    cooldowns TEXT NOT NULL, saved_at_ms INTEGER NOT NULL,
    muted INTEGER NOT NULL DEFAULT 0, mute_ms INTEGER, ban_reason TEXT, ban_ms INTEGER
) STRICT;
INSERT INTO characters VALUES (
    'zoë', 'Zoë', 'd82420e1b2864be8214a8e3424c27b1e359851153d1b0bc64779157f5e42b7aa', 0, 1,
    700.5, 2.25, -520.0, 90.0, 17,
    '{"items":{"fur_cloak":1,"x''); DROP TABLE characters; --":2},"equipped":["fur_cloak"],"skills":{"magic":9041},"quests":{"keepers_errand":"done"},"home":"tidewatch","marks":[{"name":"''); -- \"旅\"","spot":{"position":[1.5,9.0,-2.0],"facing":45.0}}],"return_point":{"position":[1.5,9.0,-2.0],"facing":45.0},"discovered":["lark_stone"],"ignored":["bob"]}',
    41500, '{"home":{"secs":30,"nanos":0}}', 1800000000123, 1, 90000, '''); -- "spam"', 3600000
);
CREATE TABLE rulings (number INTEGER PRIMARY KEY, made_at_ms INTEGER NOT NULL, ruling TEXT NOT NULL) STRICT;
INSERT INTO rulings (made_at_ms, ruling) VALUES
    (1800000000000, '{"BanAddress":["10.0.0.0/8",{"reason":"''); -- \"spam\"","left":{"secs":3600,"nanos":0}}]}'),
    (1800000000001, '{"UnbanAddress":"2001:db8::/64"}'),
    (1800000000002, '{"Allow":"Zoe"}'),
    (1800000000003, '{"Disallow":"Bob"}'),
    (1800000000004, '{"Rename":{"old":"Zoe","new":"Zoë"}}'),
    (1800000000005, '{"Delete":"Bob"}');
