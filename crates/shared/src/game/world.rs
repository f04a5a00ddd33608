//! The island: terrain and props made from a seed and the authored places, and walking on them.
//!
//! It is plain data with no entities, built a cell at a time on first use. So the server, the
//! client's prediction, its meshing threads and the validator all stand on the same ground.

mod biome;
mod cell;
mod ground;
mod landscape;
mod path;
mod prop;
mod solid;
mod terrain;
mod walk;

pub use biome::{Biome, Climate};
pub use cell::{CELL_SIZE, Cell, CellId, Island, QUAD_SIZE, QUADS};
pub use ground::{Ground, Surface, Unfit};
pub use landscape::{Cover, Earthwork, Landscape, PlacedProp, Region};
pub use path::{MOST_WAYPOINTS, find_path};
pub use prop::{Prop, PropKind};
pub use terrain::{SEA_LEVEL, Terrain};
pub use walk::{Intent, RUN_SPEED};

/// The map runs from −`EXTENT` to `EXTENT` metres in x and z.
pub const EXTENT: f32 = 1024.0;

/// 0 at `from`, 1 at `to` and smooth between, whichever is the greater.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
