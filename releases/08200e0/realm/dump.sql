--
-- PostgreSQL database dump
--

\restrict WGGLbUAwK4v8e1N5h7de4o9V733UJztEZ9JJs6ipTiiUnHbK0ZWFubvYHU6U5UR

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: farstep; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA farstep;


--
-- Name: claim(bigint, text, text[], bigint, bigint, bigint, text); Type: FUNCTION; Schema: farstep; Owner: -
--

CREATE FUNCTION farstep.claim(claimant bigint, who text, its_likenesses text[], read_epoch bigint, read_save bigint, new_epoch bigint, reach text) RETURNS text
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: has_room(bigint, text); Type: FUNCTION; Schema: farstep; Owner: -
--

CREATE FUNCTION farstep.has_room(its_run bigint, who text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(its_run);
    RETURN EXISTS (
        SELECT FROM worlds WHERE run = its_run AND capacity >
            (SELECT count(*) FROM characters WHERE owner = its_run AND name_key <> who)
            + (SELECT count(*) FROM seats
                WHERE world = worlds.name AND until > clock_timestamp() AND name_key <> who)
    );
END $$;


--
-- Name: join_realm(text, bigint, text, text, text, text, bigint, bigint); Type: FUNCTION; Schema: farstep; Owner: -
--

CREATE FUNCTION farstep.join_realm(its_name text, its_run bigint, its_folder text, its_key text, its_build text, its_address text, its_capacity bigint, its_lease_ms bigint) RETURNS text
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: log_rulings(text[]); Type: FUNCTION; Schema: farstep; Owner: -
--

CREATE FUNCTION farstep.log_rulings(these text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    LOCK rulings IN EXCLUSIVE MODE;
    INSERT INTO rulings (ruling) SELECT unnest(these);
END $$;


--
-- Name: reserve(bigint, bigint, text, text, text, bigint); Type: FUNCTION; Schema: farstep; Owner: -
--

CREATE FUNCTION farstep.reserve(asker bigint, its_number bigint, who text, its_world text, its_build text, lifetime_ms bigint) RETURNS text
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: rule(text, text, text, text, text[]); Type: FUNCTION; Schema: farstep; Owner: -
--

CREATE FUNCTION farstep.rule(its_ruling text, who text, new_key text, new_name text, new_likenesses text[]) RETURNS text
    LANGUAGE plpgsql
    AS $$
BEGIN
    LOCK rulings IN EXCLUSIVE MODE;
    IF who IS NOT NULL THEN
        PERFORM FROM characters WHERE name_key = who AND owner IS NULL FOR UPDATE;
        IF NOT FOUND THEN
            RETURN 'in use';
        ELSIF new_key IS NULL THEN
            DELETE FROM characters WHERE name_key = who;
        ELSIF EXISTS (
            SELECT FROM characters
            WHERE name_key <> who AND (name_key = new_key OR likenesses && new_likenesses)
        ) THEN
            RETURN 'taken';
        ELSE
            UPDATE characters
                SET name_key = new_key, likenesses = likenesses || new_likenesses, epoch = epoch + 1,
                    record = jsonb_set(record::jsonb, '{name}', to_jsonb(new_name))::text,
                    ticket = NULL, ticket_world = NULL, luggage = NULL
                WHERE name_key = who;
        END IF;
    END IF;
    PERFORM log_rulings(ARRAY[its_ruling]);
    RETURN 'done';
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: characters; Type: TABLE; Schema: farstep; Owner: -
--

CREATE TABLE farstep.characters (
    name_key text NOT NULL COLLATE pg_catalog."C",
    likenesses text[] NOT NULL,
    owner bigint,
    epoch bigint DEFAULT 0 NOT NULL,
    save_number bigint DEFAULT 0 NOT NULL,
    record text,
    saved_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    ticket text,
    ticket_world text,
    luggage text
)
WITH (fillfactor='50');


--
-- Name: mail; Type: TABLE; Schema: farstep; Owner: -
--

CREATE UNLOGGED TABLE farstep.mail (
    id bigint NOT NULL,
    world text NOT NULL,
    sent_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    letter text NOT NULL
);


--
-- Name: mail_id_seq; Type: SEQUENCE; Schema: farstep; Owner: -
--

ALTER TABLE farstep.mail ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME farstep.mail_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: migrations; Type: TABLE; Schema: farstep; Owner: -
--

CREATE TABLE farstep.migrations (
    version integer NOT NULL
);


--
-- Name: realm; Type: TABLE; Schema: farstep; Owner: -
--

CREATE TABLE farstep.realm (
    is_the_only boolean DEFAULT true NOT NULL,
    fingerprint text,
    CONSTRAINT realm_is_the_only_check CHECK (is_the_only)
);


--
-- Name: rulings; Type: TABLE; Schema: farstep; Owner: -
--

CREATE TABLE farstep.rulings (
    number bigint NOT NULL,
    made_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    ruling text NOT NULL
);


--
-- Name: rulings_number_seq; Type: SEQUENCE; Schema: farstep; Owner: -
--

ALTER TABLE farstep.rulings ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME farstep.rulings_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: seats; Type: TABLE; Schema: farstep; Owner: -
--

CREATE UNLOGGED TABLE farstep.seats (
    name_key text NOT NULL COLLATE pg_catalog."C",
    world text NOT NULL,
    holder bigint NOT NULL,
    number bigint NOT NULL,
    until timestamp with time zone NOT NULL
);


--
-- Name: worlds; Type: TABLE; Schema: farstep; Owner: -
--

CREATE TABLE farstep.worlds (
    name text NOT NULL,
    run bigint NOT NULL,
    folder text NOT NULL,
    build text NOT NULL,
    address text NOT NULL,
    capacity bigint NOT NULL,
    lease_ms bigint NOT NULL,
    state text DEFAULT 'up'::text NOT NULL,
    players bigint DEFAULT 0 NOT NULL,
    heartbeat bigint DEFAULT 0 NOT NULL,
    lapses bigint DEFAULT 0 NOT NULL,
    CONSTRAINT worlds_state_check CHECK ((state = ANY (ARRAY['up'::text, 'draining'::text, 'down'::text])))
)
WITH (fillfactor='10');


--
-- Data for Name: characters; Type: TABLE DATA; Schema: farstep; Owner: -
--

INSERT INTO farstep.characters VALUES ('zoë', '{zoe,zoe,zoë,zoë}', NULL, 8, 20, '{"name": "Zoë", "muted": false, "sheet": {"home": "tidewatch", "items": {"air_rune": 57, "law_rune": 19, "wolf_pup": 1, "fire_rune": 19, "sun_sigil": 2, "earth_rune": 20, "water_rune": 20}, "marks": [{"name": "Old Oak", "spot": {"facing": 170.0, "position": [22.0, 9.0, 16.0]}}, {"name": "港", "spot": {"facing": 90.0, "position": [700.0, 2.2, 520.0]}}], "quests": {"keepers_errand": "done"}, "skills": {"magic": 9035}, "ignored": ["bob"], "equipped": ["wolf_pup"], "discovered": [], "return_point": {"facing": 170.0, "position": [22.0, 9.0, 16.0]}}, "ban_ms": null, "banned": false, "health": 30, "stance": {"facing": 90.0, "position": [700.0, 2.2, 520.0]}, "mute_ms": null, "cooldowns": {}, "ban_reason": null, "credential": "77bb81cfa4abf583085633bd36529eb0865d3e76de5f6d3898c79314fe20067a", "saved_at_ms": 1798793808134, "teleblock_ms": 0, "awaiting_claim": false}', '2027-01-01 08:56:48.085383+00', NULL, NULL, NULL);
INSERT INTO farstep.characters VALUES ('bob', '{bob,bob}', NULL, 8, 22, '{"name":"Bob","credential":"0933d4a106b42e98f635aed5e7e478ae7a1c4c650122f396f0be8a66474a069d","awaiting_claim":false,"banned":false,"ban_reason":null,"ban_ms":null,"stance":{"position":[22.0,9.0,16.0],"facing":170.0},"health":30,"sheet":{"items":{"air_rune":60,"earth_rune":20,"fire_rune":20,"law_rune":20,"water_rune":20,"wolf_pup":1},"equipped":[],"skills":{"magic":9000},"quests":{},"home":null,"marks":[],"return_point":null,"discovered":[],"ignored":[]},"teleblock_ms":0,"cooldowns":{},"muted":true,"mute_ms":null,"saved_at_ms":1798793808288}', '2027-01-01 08:56:48.28734+00', NULL, NULL, NULL);
INSERT INTO farstep.characters VALUES ('mallory', '{rnallory,rnallory}', NULL, 9, 24, '{"name":"Mallory","credential":"cbb01363557df277adaac110cdef3b7d73f41916676c879c855cd832ba608465","awaiting_claim":false,"banned":true,"ban_reason":"Selling runes for money","ban_ms":null,"stance":{"position":[22.0,9.0,16.0],"facing":170.0},"health":30,"sheet":{"items":{"air_rune":60,"earth_rune":20,"fire_rune":20,"law_rune":20,"water_rune":20,"wolf_pup":1},"equipped":[],"skills":{"magic":9000},"quests":{},"home":null,"marks":[],"return_point":null,"discovered":[],"ignored":[]},"teleblock_ms":0,"cooldowns":{},"muted":false,"mute_ms":null,"saved_at_ms":1798793808385}', '2027-01-01 08:56:48.390951+00', NULL, NULL, NULL);


--
-- Data for Name: mail; Type: TABLE DATA; Schema: farstep; Owner: -
--



--
-- Data for Name: migrations; Type: TABLE DATA; Schema: farstep; Owner: -
--

INSERT INTO farstep.migrations VALUES (1);
INSERT INTO farstep.migrations VALUES (2);


--
-- Data for Name: realm; Type: TABLE DATA; Schema: farstep; Owner: -
--

INSERT INTO farstep.realm VALUES (true, '32179c90a4f49e102469713c07247cb96633f41af3b6b4171985734cbf05e0c4');


--
-- Data for Name: rulings; Type: TABLE DATA; Schema: farstep; Owner: -
--

INSERT INTO farstep.rulings OVERRIDING SYSTEM VALUE VALUES (1, '2027-01-01 08:56:48.036449+00', '{"Allow":"Zoe"}');
INSERT INTO farstep.rulings OVERRIDING SYSTEM VALUE VALUES (2, '2027-01-01 08:56:48.188338+00', '{"Rename":{"old":"Zoe","new":"Zoë"}}');
INSERT INTO farstep.rulings OVERRIDING SYSTEM VALUE VALUES (3, '2027-01-01 08:56:48.486833+00', '{"BanAddress":["203.0.113.0/24",{"reason":"bots","left":null}]}');
INSERT INTO farstep.rulings OVERRIDING SYSTEM VALUE VALUES (4, '2027-01-01 08:56:48.635056+00', '{"Delete":"Gone"}');


--
-- Data for Name: seats; Type: TABLE DATA; Schema: farstep; Owner: -
--



--
-- Data for Name: worlds; Type: TABLE DATA; Schema: farstep; Owner: -
--

INSERT INTO farstep.worlds VALUES ('east', 2352566277298445708, '49c446b464b17505a83dd8f909914d1354d193b580d40c80790c7eb0e1f985cb', '705be42c1bbec90c691ec6cc8fd77a2229bdd86a84996964862fb45adee994ba', '127.0.0.1:5751', 1000, 10000, 'down', 0, 28, 0);


--
-- Name: mail_id_seq; Type: SEQUENCE SET; Schema: farstep; Owner: -
--

SELECT pg_catalog.setval('farstep.mail_id_seq', 1, false);


--
-- Name: rulings_number_seq; Type: SEQUENCE SET; Schema: farstep; Owner: -
--

SELECT pg_catalog.setval('farstep.rulings_number_seq', 4, true);


--
-- Name: characters characters_pkey; Type: CONSTRAINT; Schema: farstep; Owner: -
--

ALTER TABLE ONLY farstep.characters
    ADD CONSTRAINT characters_pkey PRIMARY KEY (name_key);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: farstep; Owner: -
--

ALTER TABLE ONLY farstep.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);


--
-- Name: realm realm_pkey; Type: CONSTRAINT; Schema: farstep; Owner: -
--

ALTER TABLE ONLY farstep.realm
    ADD CONSTRAINT realm_pkey PRIMARY KEY (is_the_only);


--
-- Name: rulings rulings_pkey; Type: CONSTRAINT; Schema: farstep; Owner: -
--

ALTER TABLE ONLY farstep.rulings
    ADD CONSTRAINT rulings_pkey PRIMARY KEY (number);


--
-- Name: seats seats_pkey; Type: CONSTRAINT; Schema: farstep; Owner: -
--

ALTER TABLE ONLY farstep.seats
    ADD CONSTRAINT seats_pkey PRIMARY KEY (name_key);


--
-- Name: worlds worlds_pkey; Type: CONSTRAINT; Schema: farstep; Owner: -
--

ALTER TABLE ONLY farstep.worlds
    ADD CONSTRAINT worlds_pkey PRIMARY KEY (name);


--
-- Name: worlds worlds_run_key; Type: CONSTRAINT; Schema: farstep; Owner: -
--

ALTER TABLE ONLY farstep.worlds
    ADD CONSTRAINT worlds_run_key UNIQUE (run);


--
-- Name: characters_likenesses_idx; Type: INDEX; Schema: farstep; Owner: -
--

CREATE INDEX characters_likenesses_idx ON farstep.characters USING gin (likenesses) WITH (fastupdate=off);


--
-- Name: characters_owner_idx; Type: INDEX; Schema: farstep; Owner: -
--

CREATE INDEX characters_owner_idx ON farstep.characters USING btree (owner) WHERE (owner IS NOT NULL);


--
-- PostgreSQL database dump complete
--

\unrestrict WGGLbUAwK4v8e1N5h7de4o9V733UJztEZ9JJs6ipTiiUnHbK0ZWFubvYHU6U5UR

