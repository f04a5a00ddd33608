-- Bans of addresses, the allow-list, renames and deletions, in the order in which they were made.
CREATE TABLE rulings (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    made_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- JSON.
    ruling text NOT NULL
);

-- The lock makes numbers appear in order, so that a reader who has seen one has seen all before it.
CREATE FUNCTION log_rulings(these text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    LOCK rulings IN EXCLUSIVE MODE;
    INSERT INTO rulings (ruling) SELECT unnest(these);
END $$;

-- Renames `who`, or deletes it if there is no new name. Returns 'done', 'in use' or 'taken'.
-- A character keeps its old likenesses, so that a world which has yet to hear gives nobody its old name.
CREATE FUNCTION rule(
    its_ruling text, who text, new_key text, new_name text, new_likenesses text[]
) RETURNS text LANGUAGE plpgsql AS $$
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
