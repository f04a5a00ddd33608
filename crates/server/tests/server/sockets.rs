//! Over real loopback sockets, to servers that the tests start.

mod abuse;
mod lines;
mod logins;
mod refusals;
mod relay;
