//! What the tests, benchmarks and examples of several crates share. It does not depend on the client, so
//! the server's tests need no renderer.

#![cfg(feature = "game")]
#![allow(missing_docs, reason = "it is not published")]

pub mod cluster;
pub mod counts;
pub mod display;
pub mod gauges;
pub mod glb;
pub mod harness;
pub mod heavy_assets;
pub mod long_run;
pub mod programs;
pub mod realm_site;
pub mod relay;
pub mod scorecard;
pub mod sprawl;
pub mod stranger;
pub mod travellers;
pub mod verdict;
