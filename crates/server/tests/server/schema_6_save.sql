PRAGMA application_id = 1180791411;
PRAGMA user_version = 6;
CREATE TABLE characters (name_key TEXT PRIMARY KEY, saved_at_ms INTEGER NOT NULL, record TEXT NOT NULL) STRICT;
INSERT INTO characters VALUES (
    'zoë', 1800000000123,
    '{"name":"Zoë","credential":"d82420e1b2864be8214a8e3424c27b1e359851153d1b0bc64779157f5e42b7aa","awaiting_claim":false,"banned":true,"ban_reason":"''); -- \"spam\"","ban_ms":3600000,"stance":{"position":[700.5,2.25,-520.0],"facing":90.0},"health":17,"sheet":{"items":{"fur_cloak":1,"x''); DROP TABLE characters; --":2},"equipped":["fur_cloak"],"skills":{"magic":9041},"quests":{"keepers_errand":"done"},"home":"tidewatch","marks":[{"name":"''); -- \"旅\"","spot":{"position":[1.5,9.0,-2.0],"facing":45.0}}],"return_point":{"position":[1.5,9.0,-2.0],"facing":45.0},"discovered":["lark_stone"],"ignored":["bob"]},"teleblock_ms":41500,"cooldowns":{"home":{"secs":30,"nanos":0}},"muted":true,"mute_ms":90000,"saved_at_ms":1800000000123}'
);
INSERT INTO characters SELECT lower(column1), saved_at_ms, json_set(record, '$.name', column1)
FROM characters, (VALUES ('Ada'), ('Cy'));
CREATE TABLE rulings (number INTEGER PRIMARY KEY, made_at_ms INTEGER NOT NULL, ruling TEXT NOT NULL) STRICT;
CREATE TABLE origin (lineage INTEGER, made_at_ms INTEGER, key_digest TEXT, is_partial INTEGER NOT NULL) STRICT;
INSERT INTO origin VALUES (7, NULL, NULL, 0);
CREATE TABLE parties (id INTEGER PRIMARY KEY, revision INTEGER NOT NULL, party TEXT) STRICT;
CREATE INDEX parties_by_revision ON parties (revision);
INSERT INTO parties VALUES (1800000000000, 2, NULL), (1800000000100, 4, '{"members":["Zoë","Ada","Cy"]}');
CREATE TABLE history (
    name_key TEXT NOT NULL, number INTEGER NOT NULL, other TEXT, address TEXT, entry TEXT NOT NULL,
    PRIMARY KEY (name_key, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX history_by_other ON history (other) WHERE other IS NOT NULL;
CREATE INDEX history_by_address ON history (address) WHERE address IS NOT NULL;
INSERT INTO history VALUES
    ('ada', 1800000000000000, NULL, '203.0.113.7',
        '{"number":1800000000000000,"at":1800000000000,"kind":"login","address":"203.0.113.7","by":"itself"}'),
    ('ada', 1800000000100000, 'cy', NULL,
        '{"number":1800000000100000,"at":1800000000100,"kind":"gift","by":{"player":"Cy"},"items":{"fur_cloak":{"delta":1,"balance":1}}}');
INSERT INTO rulings VALUES
    (1, 1800000000000, '{"Role":["Ada","moderator"]}'),
    (2, 1800000000000, '{"Report":{"from":"Cy","about":"Zoë","text":"spam"}}'),
    (3, 1800000000000, '{"Registration":false}');
