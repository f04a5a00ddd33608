-- Whose turn it is to make the scheduled backup.
ALTER TABLE realm ADD COLUMN backup_begun timestamptz, ADD COLUMN backup_made timestamptz;

-- Takes these names off every ignore list. It leaves each row's version alone, since a world that has the character
-- makes the same change when it hears of the deletion.
CREATE FUNCTION clear_ignore_lists(names text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    who text;
BEGIN
    FOR who IN
        SELECT name_key FROM characters
        WHERE EXISTS (SELECT FROM unnest(names) AS name WHERE strpos(record, to_json(name)::text) > 0)
        ORDER BY name_key
    LOOP
        BEGIN
            UPDATE characters
                SET record = jsonb_set(record::jsonb, '{sheet,ignored}', (record::jsonb #> '{sheet,ignored}') - names)::text
                WHERE name_key = who AND record::jsonb #> '{sheet,ignored}' ?| names;
        EXCEPTION WHEN data_exception THEN
            -- A damaged row stays as it is.
        END;
    END LOOP;
END $$;

-- Returns whether it is done, which it is not while a world has the character.
CREATE FUNCTION delete_character(who text, erased bigint[], stand_in text, its_rulings text[])
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    LOCK rulings IN EXCLUSIVE MODE;
    DELETE FROM characters WHERE name_key = who AND NOT EXISTS (SELECT FROM worlds WHERE run = owner);
    IF EXISTS (SELECT FROM characters WHERE name_key = who) THEN
        RETURN false;
    END IF;
    DELETE FROM seats WHERE name_key = who;
    UPDATE rulings SET ruling = stand_in WHERE number = ANY(erased);
    PERFORM log_rulings(its_rulings);
    RETURN true;
END $$;

ALTER TABLE worlds
    -- Of its latest heartbeat, or of its being found down.
    ADD COLUMN seen_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- The number of the run's latest batch of saves.
    ADD COLUMN latest_save bigint NOT NULL DEFAULT 0,
    -- Where browsers reach it.
    ADD COLUMN web text,
    -- The runs that had this name before, the latest first.
    ADD COLUMN former_runs bigint[] NOT NULL DEFAULT '{}';

-- Whether something is missing that a run has been told was written. A run whose name has since gone to
-- another has no row to tell by.
CREATE FUNCTION is_rewound(its_run bigint, its_heartbeat bigint, its_save bigint, its_ruling bigint)
RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN its_ruling > (SELECT coalesce(max(number), 0) FROM rulings)
        OR NOT EXISTS (
            SELECT FROM worlds WHERE run = its_run AND heartbeat >= its_heartbeat AND latest_save >= its_save)
        AND NOT EXISTS (SELECT FROM worlds WHERE its_run = ANY (former_runs));
END $$;

DROP FUNCTION join_realm;

-- Returns 'done', 'name', or the realm's fingerprint if that is another.
CREATE FUNCTION join_realm(
    its_name text, its_run bigint, its_folder text, its_key text, its_build text, its_address text,
    its_capacity bigint, its_lease_ms bigint, its_web text DEFAULT NULL
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    pinned text;
    earlier bigint[];
BEGIN
    SELECT fingerprint INTO pinned FROM realm FOR UPDATE;
    IF pinned <> its_key THEN
        RETURN pinned;
    END IF;
    DELETE FROM worlds WHERE name = its_name AND (folder = its_folder OR state = 'down')
        RETURNING (array_remove(run || former_runs, its_run))[1:32] INTO earlier;
    INSERT INTO worlds (name, run, folder, build, address, capacity, lease_ms, web, former_runs)
        VALUES (its_name, its_run, its_folder, its_build, its_address, its_capacity, its_lease_ms, its_web,
            coalesce(earlier, '{}'))
        ON CONFLICT (name) DO NOTHING;
    IF NOT FOUND THEN
        RETURN 'name';
    END IF;
    UPDATE realm SET fingerprint = its_key;
    -- A world that still owns characters may be playing them, or have their saves in its folder.
    DELETE FROM worlds WHERE state = 'down' AND seen_at < clock_timestamp() - interval '30 days'
        AND NOT EXISTS (SELECT FROM characters WHERE owner = worlds.run);
    RETURN 'done';
END $$;

-- An unlogged table's own sequence is unlogged too, and a promoted standby may find that corrupt.
ALTER TABLE mail ALTER id DROP IDENTITY;
CREATE SEQUENCE mail_order;
ALTER TABLE mail ALTER id SET DEFAULT nextval('mail_order');
