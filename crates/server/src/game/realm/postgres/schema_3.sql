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
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    UPDATE rulings SET ruling = stand_in WHERE number = ANY(erased);
    PERFORM log_rulings(its_rulings);
    RETURN true;
END $$;
