CREATE TABLE realm (
    is_the_only boolean PRIMARY KEY DEFAULT true CHECK (is_the_only),
    -- Of the TLS key that every world must have. The first world to start sets it.
    fingerprint text
);
INSERT INTO realm DEFAULT VALUES;

CREATE TABLE worlds (
    name text PRIMARY KEY,
    -- New at each start. A character whose owner is not here is free.
    run bigint NOT NULL UNIQUE,
    folder text NOT NULL,
    build text NOT NULL,
    address text NOT NULL,
    capacity bigint NOT NULL,
    lease_ms bigint NOT NULL,
    state text NOT NULL DEFAULT 'up' CHECK (state IN ('up', 'draining', 'down')),
    players bigint NOT NULL DEFAULT 0,
    heartbeat bigint NOT NULL DEFAULT 0,
    lapses bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 10);

-- A save changes no indexed column, and half of each page is free, so that it stays in its page.
CREATE TABLE characters (
    -- The name, case-folded and normalised.
    name_key text COLLATE "C" PRIMARY KEY,
    likenesses text[] NOT NULL,
    owner bigint,
    epoch bigint NOT NULL DEFAULT 0,
    save_number bigint NOT NULL DEFAULT 0,
    -- JSON. It is NULL from a new name's claim until its first save.
    record text,
    saved_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- While it is crossing: the SHA-256 of its ticket, where to, and JSON of what it carries.
    ticket text,
    ticket_world text,
    luggage text
) WITH (fillfactor = 50);
CREATE INDEX ON characters (owner) WHERE owner IS NOT NULL;
CREATE INDEX ON characters USING gin (likenesses) WITH (fastupdate = off);

-- These two last for seconds, so they are not worth a write to the log.
CREATE UNLOGGED TABLE seats (
    name_key text COLLATE "C" PRIMARY KEY,
    world text NOT NULL,
    holder bigint NOT NULL,
    number bigint NOT NULL,
    until timestamptz NOT NULL
);
CREATE UNLOGGED TABLE mail (
    id bigint GENERATED ALWAYS AS IDENTITY,
    world text NOT NULL,
    sent_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    letter text NOT NULL
);

-- A transaction of several steps is a function, so that none stays open while it waits for a world.

-- Returns 'done', 'name', or the realm's fingerprint if that is another.
CREATE FUNCTION join_realm(
    its_name text, its_run bigint, its_folder text, its_key text, its_build text, its_address text,
    its_capacity bigint, its_lease_ms bigint
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    pinned text;
BEGIN
    SELECT fingerprint INTO pinned FROM realm FOR UPDATE;
    IF pinned <> its_key THEN
        RETURN pinned;
    END IF;
    DELETE FROM worlds WHERE name = its_name AND (folder = its_folder OR state = 'down');
    INSERT INTO worlds (name, run, folder, build, address, capacity, lease_ms)
        VALUES (its_name, its_run, its_folder, its_build, its_address, its_capacity, its_lease_ms)
        ON CONFLICT (name) DO NOTHING;
    IF NOT FOUND THEN
        RETURN 'name';
    END IF;
    UPDATE realm SET fingerprint = its_key;
    RETURN 'done';
END $$;

-- It stays true until the transaction ends.
CREATE FUNCTION has_room(its_run bigint, who text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(its_run);
    RETURN EXISTS (
        SELECT FROM worlds WHERE run = its_run AND capacity >
            (SELECT count(*) FROM characters WHERE owner = its_run AND name_key <> who)
            + (SELECT count(*) FROM seats
                WHERE world = worlds.name AND until > clock_timestamp() AND name_key <> who)
    );
END $$;

-- Returns 'done', 'changed' or 'full'.
CREATE FUNCTION claim(
    claimant bigint, who text, its_likenesses text[], read_epoch bigint, read_save bigint,
    new_epoch bigint, reach text
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    held characters;
BEGIN
    SELECT * INTO held FROM characters WHERE name_key = who FOR UPDATE;
    IF held.owner = claimant AND held.epoch = new_epoch THEN
        RETURN 'done';
    ELSIF (held.epoch, held.save_number) IS DISTINCT FROM (read_epoch, read_save) THEN
        RETURN 'changed';
    END IF;
    IF reach <> 'anyone' AND EXISTS (SELECT FROM worlds WHERE run = held.owner) THEN
        -- The lock holds back the owner's next heartbeat, so that the check after it sees this claim.
        PERFORM FROM worlds WHERE run = held.owner AND state = 'down' AND reach = 'lapsed' FOR SHARE;
        IF NOT FOUND THEN
            RETURN 'changed';
        END IF;
    END IF;
    IF reach = 'lapsed' AND NOT has_room(claimant, who) THEN
        RETURN 'full';
    END IF;

    IF read_epoch IS NULL THEN
        INSERT INTO characters (name_key, likenesses, owner, epoch)
            VALUES (who, its_likenesses, claimant, new_epoch) ON CONFLICT DO NOTHING;
        RETURN CASE WHEN FOUND THEN 'done' ELSE 'changed' END;
    END IF;
    UPDATE characters
        SET owner = claimant, epoch = new_epoch, save_number = 0,
            ticket = NULL, ticket_world = NULL, luggage = NULL
        WHERE name_key = who;
    DELETE FROM seats WHERE name_key = who;
    RETURN 'done';
END $$;

-- Returns 'done', 'down', 'draining', 'incompatible' or 'full'.
CREATE FUNCTION reserve(
    asker bigint, its_number bigint, who text, its_world text, its_build text, lifetime_ms bigint
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    target worlds;
BEGIN
    SELECT * INTO target FROM worlds WHERE name = its_world;
    IF target.state IS DISTINCT FROM 'up' THEN
        RETURN coalesce(target.state, 'down');
    ELSIF target.build <> its_build THEN
        RETURN 'incompatible';
    ELSIF NOT has_room(target.run, who) THEN
        RETURN 'full';
    END IF;
    INSERT INTO seats
        VALUES (who, its_world, asker, its_number, clock_timestamp() + lifetime_ms * interval '1 ms')
        ON CONFLICT (name_key) DO UPDATE
        SET world = excluded.world, holder = asker, number = its_number, until = excluded.until
        WHERE seats.holder <> asker OR seats.number <= its_number;
    RETURN 'done';
END $$;
