//! The land of each space: terrain and props made from a seed and the authored places, or a floor plan. And
//! walking on it.
//!
//! It is plain data with no entities, built a cell at a time on first use. So the server, the
//! client's prediction, its meshing threads and the validator all stand on the same ground.

mod biome;
mod cell;
mod easing;
mod enclosure;
mod extent;
mod floor_plan;
mod ground;
mod grounds;
mod landscape;
mod model;
mod path;
mod prop;
mod rolls;
mod shells;
mod solid;
mod stature;
mod terrain;
mod trimesh;
mod turn;
mod walk;

pub use biome::{Biome, Climate};
pub use cell::{CELL_SIZE, Cell, CellId, Land, QUAD_SIZE, QUADS, Surface};
pub use easing::smoothstep;
pub use enclosure::is_enclosed;
pub use extent::{EXTENT, coordinate};
pub use floor_plan::{CEILING, FloorPlan, Interior, Room, TILE_SIZE, Tile};
pub use ground::{Ground, Unfit};
pub use grounds::{Grounds, SpaceIndex};
pub use landscape::{Cover, Earthwork, Landscape, PlacedProp, Region};
pub use model::{Facet, Model, ModelIndex};
pub use path::{MOST_WAYPOINTS, find_path, find_path_to, walk_line, walk_towards};
pub use prop::{Prop, PropKind};
pub use rolls::Rolls;
pub use solid::Hull;
pub use terrain::{SEA_LEVEL, Terrain};
pub use trimesh::Trimesh;
pub use walk::{Intent, RUN_SPEED};
