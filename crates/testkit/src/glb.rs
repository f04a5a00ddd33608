//! Builds binary glTF files.

use bevy::math::Vec3;
use serde_json::{Value, json};

const CUBE: [Vec3; 8] = [
    Vec3::new(-0.5, 0.0, -0.5),
    Vec3::new(0.5, 0.0, -0.5),
    Vec3::new(-0.5, 1.0, -0.5),
    Vec3::new(0.5, 1.0, -0.5),
    Vec3::new(-0.5, 0.0, 0.5),
    Vec3::new(0.5, 0.0, 0.5),
    Vec3::new(-0.5, 1.0, 0.5),
    Vec3::new(0.5, 1.0, 0.5),
];
#[rustfmt::skip]
const CUBE_TRIANGLES: [[u16; 3]; 12] = [
    [0, 4, 6], [0, 6, 2], [1, 3, 7], [1, 7, 5], [0, 1, 5], [0, 5, 4],
    [2, 6, 7], [2, 7, 3], [0, 2, 3], [0, 3, 1], [4, 5, 7], [4, 7, 6],
];

pub struct Glb {
    pub json: Value,
    pub data: Vec<u8>,
}

impl Glb {
    /// A file with one mesh, a cube from (−½, 0, −½) to (½, 1, ½), and these objects.
    pub fn of(nodes: Value) -> Self {
        let corners = CUBE.into_iter().flat_map(|it| it.to_array());
        let indices = CUBE_TRIANGLES.into_iter().flatten();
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

    /// One object with no name, whose one mesh has these triangles.
    pub fn in_one_piece(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let mut model = Self::of(json!([{ "mesh": 0 }]));
        let numbers: Vec<_> =
            triangles.into_iter().flatten().flat_map(|it| it.to_array()).collect();
        let positions = model.add_floats("VEC3", &numbers);
        model.json["meshes"][0]["primitives"][0] =
            json!({ "attributes": { "POSITION": positions }, "material": 0 });
        model
    }

    /// The index of a new view of these bytes.
    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        self.data.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.data.len().into();
        self.push("bufferViews", view)
    }

    /// The index of a new accessor.
    pub fn add_floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let view = self.add_view(&Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes())));
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap() };
        let mut accessor = json!({ "bufferView": view, "componentType": 5126, "type": kind, "count": numbers.len() / width });
        if kind == "VEC3" {
            (accessor["min"], accessor["max"]) = (json!([-99, -99, -99]), json!([99, 99, 99]));
        }
        self.push("accessors", accessor)
    }

    /// The index that it gets in this list.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    /// Gives its material this image as a texture.
    #[must_use]
    pub fn painted(mut self, image: Value) -> Self {
        self.json["images"] = json!([image]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["materials"][0]["pbrMetallicRoughness"] =
            json!({ "baseColorTexture": { "index": 0 } });
        self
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

/// The triangles of a box.
pub fn cuboid(foot: [f32; 3], size: [f32; 3]) -> [[Vec3; 3]; 12] {
    let corner = |index: u16| Vec3::from(foot) + CUBE[usize::from(index)] * Vec3::from(size);
    CUBE_TRIANGLES.map(|triangle| triangle.map(corner))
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
