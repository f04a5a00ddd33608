-- A character as schema 1 of a realm's database holds it. Never edit this.
INSERT INTO farstep.characters (name_key, likenesses, saved_at, record) VALUES (
    'zoë', '{zoë,zoë}', to_timestamp(1800000000.123),
    '{"name":"Zoë","credential":"d82420e1b2864be8214a8e3424c27b1e359851153d1b0bc64779157f5e42b7aa",
    "awaiting_claim":false,"banned":true,"stance":{"position":[700.5,2.25,-520.0],"facing":90.0},"health":17,
    "sheet":{"items":{"fur_cloak":1,"x''); DROP TABLE characters; --":2},"equipped":["fur_cloak"],"skills":{"magic":9041},"quests":{"keepers_errand":"done"},"home":"tidewatch","marks":[{"name":"''); -- \"旅\"","spot":{"position":[1.5,9.0,-2.0],"facing":45.0}}],"return_point":{"position":[1.5,9.0,-2.0],"facing":45.0},"discovered":["lark_stone"],"ignored":["bob"]},
    "teleblock_ms":41500,"cooldowns":{"home":{"secs":30,"nanos":0}},"muted":true,"mute_ms":90000,"saved_at_ms":7}'
)
