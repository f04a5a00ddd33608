//! Builds binary glTF files.

use bevy::math::Vec3;
use serde_json::{Value, json};

/// A file with one mesh, a cube from (−½, 0, −½) to (½, 1, ½), and these objects.
pub struct Glb {
    pub json: Value,
    pub data: Vec<u8>,
}

impl Glb {
    pub fn of(nodes: Value) -> Self {
        let corner = |bits: u8| [bits & 1, bits >> 1 & 1, bits >> 2].map(f32::from);
        let corners = (0..8)
            .flat_map(|bits| (Vec3::from(corner(bits)) - Vec3::new(0.5, 0.0, 0.5)).to_array());
        let sides =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let indices = sides.into_iter().flat_map(|[a, b, c, d]: [u16; 4]| [a, b, c, a, c, d]);
        let data: Vec<_> =
            corners.flat_map(f32::to_le_bytes).chain(indices.flat_map(u16::to_le_bytes)).collect();
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": Vec::from_iter(0..nodes.as_array().unwrap().len()) }],
            "nodes": nodes,
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1.0, 0.0, 1.0, 1.0] } }],
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 8, "min": [-0.5, 0, -0.5], "max": [0.5, 1, 0.5] },
                { "bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 36 },
            ],
            "bufferViews": [{ "buffer": 0, "byteLength": 96 }, { "buffer": 0, "byteOffset": 96, "byteLength": 72 }],
            "buffers": [{ "byteLength": data.len() }],
        });
        Self { json, data }
    }

    /// Two magenta pillars, 1 m thick and 4 m apart, under a beam.
    pub fn arch() -> Self {
        Self::of(json!([
            block("Pillar", [-2.0, 0.0, 0.0], [1.0, 3.0, 1.0]),
            block("Pillar.001", [2.0, 0.0, 0.0], [1.0, 3.0, 1.0]),
            block("Beam", [0.0, 3.0, 0.0], [5.0, 1.0, 1.0]),
        ]))
    }

    pub fn bytes(&self) -> Vec<u8> {
        let chunk = |kind: &[u8], mut bytes: Vec<u8>, padding| {
            bytes.resize(bytes.len().next_multiple_of(4), padding);
            [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
        };
        let body = [
            chunk(b"JSON", self.json.to_string().into(), b' '),
            chunk(b"BIN\0", self.data.clone(), 0),
        ]
        .concat();
        [&b"glTF"[..], &2_u32.to_le_bytes(), &(12 + body.len() as u32).to_le_bytes(), &body]
            .concat()
    }
}

pub fn block(name: &str, foot: [f32; 3], size: [f32; 3]) -> Value {
    json!({ "name": name, "mesh": 0, "translation": foot, "scale": size })
}

/// A place whose level yard, at (300, 300) and 10 m up, has one prop of the kind `thing`.
pub const YARD: &str = "name = 'Yard'
at = { x = 300, z = 300 }
clearing = 40
earthworks = [{ x = 0, z = 0, radius = 30, blend = 30, height = 10 }]
props = [{ kind = 'thing', x = 0, z = 0 }]
";
