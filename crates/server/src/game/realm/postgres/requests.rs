//! Each [`Request`] as SQL.

use std::{error::Error, str::FromStr, time::Duration};

use farstep_shared::{
    game::{
        duration::millis,
        name::{NameKey, PlayerName},
        realm::{WorldCard, WorldState},
    },
    teleport::Obstacle,
};

use super::{history_rows, session::Session};
use crate::game::{
    play::claim::HandoffState,
    realm::database::{
        Batch, Claim, Entry, Epoch, Hold, MESSAGE_LIFE, RETIREMENT, Reach, Reply, Request,
        Reservation, Row, RunId, Serial, Ticket, Version, WorldRow,
    },
    store::{Record, StoreError},
};

type Outcome = Result<Reply, StoreError>;

pub fn carry_out(session: &mut Session, request: &Request) -> Outcome {
    match request {
        Request::Join(entry) => join(session, entry),
        Request::Beat { run, heartbeat, state, players, known } => {
            let verdict = session.one(
                "WITH standing AS (SELECT is_rewound($1, $5, $6, $7)),
                 renewed AS (
                     UPDATE worlds SET heartbeat = $2, state = $3, players = $4, seen_at = clock_timestamp()
                     WHERE run = $1 AND heartbeat < $2 AND NOT (TABLE standing))
                 TABLE standing",
                &[
                    &run.0, &heartbeat.0, &state.word(), &i64::from(*players),
                    &known.heartbeat.0, &known.save.0, &known.action.0,
                ],
            )?;
            if verdict.try_get(0)? {
                return Ok(Reply::Rewound);
            }
            worlds(session.query(
                "SELECT * FROM worlds
                 WHERE state <> 'down' OR run = $1 OR seen_at > clock_timestamp() - $2::bigint * interval '1 ms'
                 ORDER BY name",
                &[&run.0, &ms(RETIREMENT)],
            )?)
        }
        Request::Mourn { run, heartbeat } => done(session.query(
            "UPDATE worlds SET state = 'down', lapses = lapses + 1, seen_at = clock_timestamp()
             WHERE run = $1 AND heartbeat = $2",
            &[&run.0, &heartbeat.0],
        )),
        Request::Read(name) => read(session, name),
        Request::Claim(Claim { run, name, from, epoch, reach }) => {
            let (read_epoch, read_save) = from.map(|it| (it.epoch.0, it.save.0)).unzip();
            let reach = match reach {
                Reach::Nobody => "nobody",
                Reach::TheLapsed => "lapsed",
                Reach::Anyone => "anyone",
            };
            verdict(session.one(
                "SELECT claim($1, $2, $3, $4, $5, $6, $7)",
                &[
                    &run.0,
                    &name.key().as_str(),
                    &likenesses(name),
                    &read_epoch,
                    &read_save,
                    &epoch.0,
                    &reach,
                ],
            )?)
        }
        Request::Save(batch) => save(session, batch),
        Request::Release { run, holds } => {
            let (names, epochs) = columns(holds);
            done(session.query(
                "WITH held AS (SELECT * FROM unnest($2::text[], $3::bigint[]) AS held (who, its_epoch)),
                 unsaved AS (
                     DELETE FROM characters USING held WHERE name_key = who AND record IS NULL
                         AND (owner, epoch) IS NOT DISTINCT FROM ($1::bigint, its_epoch))
                 UPDATE characters SET owner = NULL FROM held WHERE name_key = who AND record IS NOT NULL
                     AND (owner, epoch) IS NOT DISTINCT FROM ($1, its_epoch)",
                &[&run.0, &names, &epochs],
            ))
        }
        Request::Verify { run, holds } => {
            let (names, epochs) = columns(holds);
            let rows = session.query(
                "SELECT place FROM unnest($2::text[], $3::bigint[]) WITH ORDINALITY AS held (who, its_epoch, place)
                 LEFT JOIN characters ON name_key = who
                 WHERE (owner, epoch) IS DISTINCT FROM ($1::bigint, its_epoch)",
                &[&run.0, &names, &epochs],
            )?;
            Ok(lost(rows, |index| &holds[index].0))
        }
        Request::Reserve(Reservation { run, number, name, world, build, lifetime }) => {
            verdict(session.one(
                "SELECT reserve($1, $2, $3, $4, $5, $6)",
                &[
                    &run.0,
                    &number.0,
                    &name.as_str(),
                    &world.as_str(),
                    &build.to_string(),
                    &ms(*lifetime),
                ],
            )?)
        }
        Request::Unreserve { run, reservations } => {
            let (names, numbers): (Vec<_>, Vec<_>) =
                reservations.iter().map(|(name, number)| (name.as_str(), number.0)).unzip();
            done(session.query(
                "DELETE FROM seats USING unnest($2::text[], $3::bigint[]) AS unwanted (who, latest)
                 WHERE name_key = who AND holder = $1 AND number <= latest",
                &[&run.0, &names, &numbers],
            ))
        }
        Request::Mail { here, messages } => {
            let (worlds, messages): (Vec<_>, Vec<_>) =
                messages.iter().map(|(world, message)| (world.as_str(), message)).unzip();
            let rows = session.query(
                "WITH posted AS (INSERT INTO mail (world, letter) SELECT * FROM unnest($2::text[], $3::text[])),
                 taken AS (DELETE FROM mail WHERE world = $1 OR sent_at < now() - interval '1 minute' RETURNING *)
                 SELECT letter FROM taken
                 WHERE world = $1 AND sent_at > clock_timestamp() - $4::bigint * interval '1 ms' ORDER BY id",
                &[&here.as_str(), &worlds, &messages, &ms(MESSAGE_LIFE)],
            )?;
            Ok(Reply::Messages(rows.iter().map(|row| row.get(0)).collect()))
        }
    }
}

fn join(session: &mut Session, Entry { run, card, folder, key, build, lease }: &Entry) -> Outcome {
    let (name, address, capacity) =
        (card.name.as_str(), card.address.to_string(), i64::from(card.capacity));
    let [folder, key, build] = [folder, key, build].map(ToString::to_string);
    let web = card.web.as_ref().map(ToString::to_string);
    let row = session.one(
        "SELECT join_realm($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        &[&name, &run.0, &folder, &key, &build, &address, &capacity, &ms(*lease), &web],
    )?;
    match row.try_get(0)? {
        "done" => Ok(Reply::Done),
        "name" => worlds(session.query("SELECT * FROM worlds WHERE name = $1", &[&name])?),
        fingerprint => Ok(Reply::OtherKey(parse(fingerprint)?)),
    }
}

fn read(session: &mut Session, name: &PlayerName) -> Outcome {
    let rows = session.query(
        "SELECT *, (1000 * extract(epoch FROM clock_timestamp() - saved_at))::bigint AS age_ms
         FROM characters LEFT JOIN worlds ON run = owner WHERE name_key = $1",
        &[&name.key().as_str()],
    )?;
    let Some(row) = rows.first() else {
        let sql = "SELECT count(*) > 0 FROM characters WHERE likenesses && $1 AND name_key <> $2";
        let row = session.one(sql, &[&likenesses(name), &name.key().as_str()])?;
        return Ok(Reply::Nobody { has_look_alike: row.try_get(0)? });
    };
    let ticket = |digest| -> Result<_, StoreError> {
        let world = row.try_get::<_, &str>("ticket_world")?.into();
        Ok(Ticket { digest: parse(digest)?, world, handoff: HandoffState(row.try_get("luggage")?) })
    };
    Ok(Reply::Row(Box::new(Row {
        version: Version {
            epoch: Epoch(row.try_get("epoch")?),
            save: Serial(row.try_get("save_number")?),
        },
        owner: row.try_get::<_, Option<i64>>("run")?.map(|_| world(row)).transpose()?,
        record: row.try_get::<_, Option<&str>>("record")?.map(Record::decode).transpose(),
        age: duration(row.try_get("age_ms")?),
        ticket: row.try_get::<_, Option<&str>>("ticket")?.map(ticket).transpose()?,
    })))
}

fn save(session: &mut Session, Batch { run, number, known, saves }: &Batch) -> Outcome {
    let (names, epochs) = columns(saves.iter().map(|save| &save.hold));
    let records: Vec<_> = saves.iter().map(|it| it.record.encode()).collect::<Result<_, _>>()?;
    let ages: Vec<_> = saves.iter().map(|save| ms(save.age)).collect();
    let of_tickets = |part: fn(&Ticket) -> String| -> Vec<_> {
        saves.iter().map(|save| save.ticket.as_ref().map(part)).collect()
    };
    let tickets = of_tickets(|ticket| ticket.digest.to_string());
    let (worlds, handoff) =
        (of_tickets(|it| it.world.to_string()), of_tickets(|it| it.handoff.0.clone()));
    let pacts = || saves.iter().map(|save| save.pact.as_ref());
    let partners: Vec<_> = pacts().map(|pact| Some(pact?.partner.0.as_str())).collect();
    let (partner_epochs, firsts): (Vec<_>, Vec<_>) =
        pacts().map(|pact| pact.map(|it| (it.partner.1.0, it.since.0)).unzip()).unzip();
    let mut history = history_rows::Columns::default();
    saves.iter().flat_map(|save| save.record.history_rows()).for_each(|row| history.push(row));
    // A row that the statement has written can no longer be locked, so `partners` is a condition for the whole of it.
    let rows = session.query(
        "WITH standing AS (SELECT is_rewound($1, $10, $11, $12)),
         noted AS (
             UPDATE worlds SET latest_save = $2 WHERE run = $1 AND latest_save < $2 AND NOT (TABLE standing)),
         partners AS (
             SELECT ARRAY(SELECT name_key || ' ' || epoch FROM characters WHERE name_key = ANY ($13::text[]) AND owner = $1 FOR UPDATE)),
         written AS (
             UPDATE characters
             SET save_number = $2, record = new.record, saved_at = clock_timestamp() - new.age_ms * interval '1 ms',
                 ticket = new.ticket, ticket_world = new.world, luggage = new.luggage
             FROM unnest($3::text[], $4::bigint[], $5::text[], $6::bigint[], $7::text[], $8::text[], $9::text[],
                         $13::text[], $14::bigint[], $15::bigint[])
                 WITH ORDINALITY AS new (who, epoch, record, age_ms, ticket, world, luggage, partner, partner_epoch, since, place)
             WHERE name_key = who AND save_number < $2 AND NOT (TABLE standing)
                 AND (owner, characters.epoch) IS NOT DISTINCT FROM ($1::bigint, new.epoch)
                 AND (TABLE partners) IS NOT NULL
                 AND (partner IS NULL OR save_number >= since OR ARRAY[partner || ' ' || partner_epoch] <@ (TABLE partners))
             RETURNING place, who),
        chronicled AS (
            INSERT INTO history
            SELECT * FROM unnest($16::text[], $17::bigint[], $18::text[], $19::text[], $20::text[]) AS entry (whose)
            WHERE whose IN (SELECT who FROM written) ON CONFLICT DO NOTHING)
         SELECT generate_series(1, cardinality($3)::bigint) EXCEPT SELECT place FROM written
         UNION SELECT NULL WHERE (TABLE standing)",
        &[
            &run.0, &number.0, &names, &epochs, &records, &ages, &tickets, &worlds, &handoff,
            &known.heartbeat.0, &known.save.0, &known.action.0, &partners, &partner_epochs, &firsts,
&history.keys, &history.numbers, &history.others, &history.addresses, &history.entries,
        ],
    )?;
    if rows.iter().any(|row| row.get::<_, Option<i64>>(0).is_none()) {
        return Ok(Reply::Rewound);
    }
    Ok(lost(rows, |index| &saves[index].hold.0))
}

pub fn likenesses(name: &PlayerName) -> Vec<String> {
    name.likenesses().iter().map(|likeness| likeness.as_str().into()).collect()
}

fn columns<'a>(holds: impl IntoIterator<Item = &'a Hold>) -> (Vec<&'a str>, Vec<i64>) {
    holds.into_iter().map(|(name, epoch)| (name.as_str(), epoch.0)).unzip()
}

/// Each row has a place in the request, from 1.
fn lost<'a>(rows: Vec<tokio_postgres::Row>, name_at: impl Fn(usize) -> &'a NameKey) -> Reply {
    Reply::Lost(rows.iter().map(|row| name_at(row.get::<_, i64>(0) as usize - 1).clone()).collect())
}

fn done<T>(result: Result<T, StoreError>) -> Outcome {
    result.map(|_| Reply::Done)
}

fn verdict(row: tokio_postgres::Row) -> Outcome {
    Ok(match row.try_get(0)? {
        "done" => Reply::Done,
        "changed" => Reply::Changed,
        "full" => Reply::Refused(Obstacle::Full),
        "draining" => Reply::Refused(Obstacle::Draining),
        "incompatible" => Reply::Refused(Obstacle::Incompatible),
        _ => Reply::Refused(Obstacle::Down),
    })
}

fn worlds(rows: Vec<tokio_postgres::Row>) -> Outcome {
    rows.iter().map(world).collect::<Result<_, _>>().map(Reply::Worlds)
}

fn world(row: &tokio_postgres::Row) -> Result<WorldRow, StoreError> {
    let (text, number) =
        (|column| row.try_get::<_, &str>(column), |column| row.try_get::<_, i64>(column));
    let word = text("state")?;
    let state = WorldState::ALL.into_iter().find(|state| state.word() == word);
    Ok(WorldRow {
        run: RunId(number("run")?),
        card: WorldCard {
            name: text("name")?.into(),
            address: parse(text("address")?)?,
            web: row.try_get::<_, Option<&str>>("web")?.map(parse).transpose()?,
            state: state.unwrap_or(WorldState::Down),
            players: number("players")?.try_into().unwrap_or_default(),
            capacity: number("capacity")?.try_into().unwrap_or_default(),
            compatible: true,
        },
        build: parse(text("build")?)?,
        lease: duration(number("lease_ms")?),
        heartbeat: Serial(number("heartbeat")?),
        lapses: Serial(number("lapses")?),
    })
}

fn parse<T: FromStr<Err: Error + Send + Sync + 'static>>(text: &str) -> Result<T, StoreError> {
    text.parse().map_err(StoreError::failed)
}

pub fn ms(time: Duration) -> i64 {
    millis(time).try_into().unwrap_or(i64::MAX)
}

/// Zero if the database's clock has been set back.
pub fn duration(ms: i64) -> Duration {
    Duration::from_millis(ms.max(0).cast_unsigned())
}
