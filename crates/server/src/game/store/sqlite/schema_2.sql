-- A sheet may now hold marks, return_point, discovered and ignored. One that lacks them has none.

ALTER TABLE characters ADD COLUMN muted INTEGER NOT NULL DEFAULT 0;
-- What was left of the mute at saved_at_ms; NULL for one with no end.
ALTER TABLE characters ADD COLUMN mute_ms INTEGER;
