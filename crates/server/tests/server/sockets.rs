//! Over real loopback sockets, to servers that the tests start.

mod abuse;
mod lines;
mod refusals;
mod relay;
