//! A bot with real connections: one to its world, and one to another while it looks into that or crosses to it.

use std::time::Duration;

use farstep_shared::game::{
    address::ServerAddress,
    net::{Connection, Ending},
    protocol::SILENCE_LIMIT,
    secret::Secret,
};

use super::{bot::Bot, dialler::Dialler, tally::Tally};

pub struct Player {
    pub bot: Bot,
    pub(super) connection: Connection,
    next: Option<Next>,
    /// The next world has had no place for it, so it calls there again only with its ticket.
    is_crowded_out: bool,
    age: Duration,
}

struct Next {
    address: ServerAddress,
    connection: Connection,
    shown_pass: Option<Secret>,
    has_shown_ticket: bool,
}

impl Player {
    pub fn new(bot: Bot, connection: Connection) -> Self {
        Self { bot, connection, next: None, is_crowded_out: false, age: Duration::ZERO }
    }

    /// Drops its connections, and logs in on this one.
    pub fn log_in_on(&mut self, connection: Connection) {
        self.bot.log_in_again();
        (self.connection, self.next, self.age) = (connection, None, Duration::ZERO);
    }

    pub fn step(
        &mut self,
        delta: Duration,
        dialler: &mut Dialler,
        tally: &mut Tally,
    ) -> Result<(), Ending> {
        self.watch_next();
        let (mut down, mut up) = (None, None);
        let received = self.connection.receive(|channel, bytes| {
            *down.get_or_insert(0) += bytes.len();
            self.bot.hear(channel, bytes, tally);
        });
        // The old world hangs up once the new one has the character.
        received.or_else(|ending| self.swap().ok_or(ending))?;
        if let Some(address) = self.bot.take_redirection() {
            self.log_in_on(dial(dialler, &address)?);
        }
        self.prepare_next(dialler)?;

        self.bot.log_in(|| self.connection.binding());
        self.bot.play(delta, tally);
        for (channel, bytes) in self.bot.take_messages() {
            *up.get_or_insert(0) += bytes.len();
            self.connection.send(channel, &bytes);
        }
        self.connection.flush();
        tally.down.add_step(down);
        tally.up.add_step(up);

        self.age += delta;
        let has_stalled = !self.bot.has_joined() && self.age > 2 * SILENCE_LIMIT;
        if has_stalled { Err(Ending::Lost) } else { Ok(()) }
    }

    fn watch_next(&mut self) {
        let Some(Next { connection, .. }) = &mut self.next else { return };
        let answer = loop {
            match connection.peek() {
                Ok(Some((channel, bytes))) if self.bot.glimpse(channel, bytes.clone()) => {
                    connection.skip()
                }
                other => break other,
            }
        };
        match answer {
            Ok(Some(_)) => _ = self.swap(),
            Err(ending) => {
                let has_shown_ticket = self.next.take().is_some_and(|it| it.has_shown_ticket);
                self.is_crowded_out = ending.is_crowded();
                if has_shown_ticket && !self.is_crowded_out {
                    self.bot.turn_back(ending.words().map(String::from));
                }
            }
            Ok(None) => (),
        }
    }

    fn swap(&mut self) -> Option<()> {
        self.connection = self.next.take_if(|next| next.has_shown_ticket)?.connection;
        self.bot.change_server();
        Some(())
    }

    fn prepare_next(&mut self, dialler: &mut Dialler) -> Result<(), Ending> {
        let Some(address) = self.bot.other_world() else {
            (self.next, self.is_crowded_out) = (None, false);
            return Ok(());
        };
        if self.is_crowded_out && !self.bot.has_ticket() {
            return Ok(());
        }
        let next = match &mut self.next {
            Some(next) if next.address == *address => next,
            other => {
                let (address, connection) = (address.clone(), dial(dialler, address)?);
                other.insert(Next {
                    address,
                    connection,
                    shown_pass: None,
                    has_shown_ticket: false,
                })
            }
        };
        if let Some(pass) = self.bot.pass().filter(|&it| next.shown_pass.as_ref() != Some(it)) {
            let (channel, look) = self.bot.show_pass(next.shown_pass.insert(pass.clone()).clone());
            next.connection.send(channel, &look);
            next.connection.flush();
        }
        if !next.has_shown_ticket
            && let Some((channel, login)) = self.bot.show_ticket(|| next.connection.binding())
        {
            next.connection.send(channel, &login);
            next.connection.flush();
            next.has_shown_ticket = true;
        }
        Ok(())
    }
}

fn dial(dialler: &mut Dialler, address: &ServerAddress) -> Result<Connection, Ending> {
    let first = address.resolve().ok().and_then(|found| found.first().copied());
    first.and_then(|address| dialler.dial(address).ok()).ok_or(Ending::Lost)
}
