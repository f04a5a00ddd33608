use std::{collections::BTreeMap, io, net::SocketAddr};

use farstep_shared::game::net::{Connection, Terms, dial};
use quinn::Endpoint;

/// So that the largest swarm stays within a process's usual limit on open files.
const CONNECTIONS_PER_SOCKET: u32 = 64;

/// Opens bots' connections, many to a socket.
pub struct Dialler {
    terms: Terms,
    /// For each server, the socket in use and how many connections it has had.
    sockets: BTreeMap<SocketAddr, (Endpoint, u32)>,
}

impl Dialler {
    pub fn new(terms: Terms) -> Self {
        Self { terms, sockets: BTreeMap::new() }
    }

    pub fn dial(&mut self, server: SocketAddr) -> io::Result<Connection> {
        let (socket, connections) = match self.sockets.remove(&server) {
            Some((socket, connections)) if connections < CONNECTIONS_PER_SOCKET => {
                (socket, connections)
            }
            _ => (dial::endpoint_for(server)?, 0),
        };
        self.sockets.insert(server, (socket.clone(), connections + 1));
        Ok(dial::dial_from(socket, server, self.terms.clone()))
    }
}
