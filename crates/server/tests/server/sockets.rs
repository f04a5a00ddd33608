//! Over real loopback sockets, to servers that the tests start.

mod abuse;
mod connections;
mod logins;
mod refusals;
mod web;
