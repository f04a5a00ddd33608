use std::io::Cursor;

use bevy::prelude::*;
use farstep_shared::game::world::Unfit;
use serde_json::{Value, json};

use super::{
    glb::{Glb, YARD, block},
    *,
};

pub fn yard(model: Vec<u8>, place: &str) -> Result<Content, Faults> {
    let mut files = built_in();
    files.insert("models/thing.glb", model);
    files.insert("places/yard.toml", place);
    content::read(&files)
}

/// The height at which a character would stand, this far from the yard's middle.
pub fn footing(content: &Content, x: f32, z: f32) -> Result<f32, Unfit> {
    let feet = content.grounds.island().footing(Vec3::new(300.0 + x, 10.0, 300.0 + z))?;
    Ok(((feet.y - 10.0) * 100.0).round() / 100.0)
}

#[test]
fn each_object_of_a_model_collides_as_it_is_turned_and_scaled() {
    let content = yard(Glb::arch().bytes(), YARD).unwrap();
    assert!(content.warnings.is_empty(), "{}", content.warnings);
    let along = [0.0, 1.0, 1.2, 2.0, 3.0].map(|x| footing(&content, x, 0.0).is_ok());
    assert_eq!(along, [true, true, false, false, true]);

    let turned =
        yard(Glb::arch().bytes(), &YARD.replace("z = 0 }]", "z = 0, facing = 90, scale = 2 }]"))
            .unwrap();
    let across = [(2.0, 0.0), (0.0, 2.0), (0.0, 4.0), (0.0, 5.3), (0.0, 5.5)];
    assert_eq!(
        across.map(|(x, z)| footing(&turned, x, z).is_ok()),
        [true, true, false, false, true]
    );
}

#[test]
fn an_objects_name_makes_it_a_floor_decor_or_an_unseen_collider() {
    let model = Glb::of(json!([
        block("Floor.002", [0.0, 0.0, 0.0], [2.0, 0.4, 2.0]),
        block("decor_flag", [5.0, 0.0, 0.0], [1.0, 3.0, 1.0]),
        block("Statue", [10.0, 0.0, 0.0], [1.0, 3.0, 1.0]),
        block("collider", [0.0, 0.0, 5.0], [1.0, 3.0, 0.0]),
    ]));
    let content = yard(model.bytes(), YARD).unwrap();
    // glTF's +z is the front, which looks north, to −z.
    let spots = [(0.0, 0.0), (-5.0, 0.0), (-10.0, 0.0), (0.0, -5.0), (0.0, 5.0)];
    let expected = [Ok(0.4), Ok(0.0), Ok(0.0), Err(Unfit::InsideCollider), Ok(0.0)];
    assert_eq!(spots.map(|(x, z)| footing(&content, x, z)), expected);
    assert_eq!(content.grounds.island().land.landscape().models[0].facets.len(), 3 * 12);
}

fn textured(side: u32) -> Glb {
    let (mut model, mut png) = (Glb::arch(), Cursor::new(Vec::new()));
    image::RgbImage::from_pixel(side, side, [255, 255, 0].into())
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let view =
        json!({ "buffer": 0, "byteOffset": model.data.len(), "byteLength": png.get_ref().len() });
    model.data.extend(png.into_inner());
    model.json["bufferViews"].as_array_mut().unwrap().push(view);
    model.json["images"] = json!([{ "bufferView": 2, "mimeType": "image/png" }]);
    model.json["textures"] = json!([{ "source": 0 }]);
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    model
}

#[test]
fn a_texture_tints_its_material() {
    let content = yard(textured(4).bytes(), YARD).unwrap();
    assert_eq!(content.grounds.island().land.landscape().models[0].facets[0].colour, Vec3::X);
}

/// Binds the cube of this object to one joint, as if it had been `bound_at` times its size.
fn rig(model: &mut Glb, object: usize, bound_at: f32) {
    let view = model.add_view(&[0; 32]);
    let joints = json!({ "bufferView": view, "componentType": 5121, "type": "VEC4", "count": 8 });
    let joints = model.push("accessors", joints);
    let weights = model.add_floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(8));
    let unbind =
        model.add_floats("MAT4", &Mat4::from_scale(Vec3::splat(1.0 / bound_at)).to_cols_array());
    let attributes = &mut model.json["meshes"][0]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
    model.json["skins"] = json!([{ "joints": [1], "inverseBindMatrices": unbind }]);
    model.json["nodes"][object]["skin"] = json!(0);
}

#[test]
fn a_rigged_model_takes_its_size_from_its_joints_and_not_from_its_object() {
    let joint = json!({ "scale": [0.5, 0.5, 0.5], "translation": [0, 0, 3] });
    let mut model = Glb::of(json!([block("Body", [9.0; 3], [0.01; 3]), joint]));
    rig(&mut model, 0, 0.25);
    let content = yard(model.bytes(), YARD).unwrap();
    let footprint = content.grounds.island().land.landscape().models[0].footprint;
    assert_eq!(footprint, Rect::new(-1.0, -4.0, 1.0, -2.0));
}

#[test]
fn only_a_model_in_use_is_sent_or_changes_the_landscape() {
    let (plain, unused) = (
        content::read(&built_in()).unwrap(),
        read_with("models/thing.glb", Glb::arch().bytes()).unwrap(),
    );
    assert_eq!(unused.edition.digest, plain.edition.digest);
    let [one, other] = [Glb::arch(), textured(4)].map(|model| yard(model.bytes(), YARD).unwrap());
    assert_ne!(one.grounds.island().land.fingerprint, other.grounds.island().land.fingerprint);
    assert_eq!(one.edition.count(), plain.edition.count() + 2);

    for (path, words) in [
        ("models/thing.glb", "not a binary glTF"),
        ("models/thing.gltf", "not valid glTF"),
        ("thing.glb", "belongs in models/"),
    ] {
        let warnings = read_with(path, "junk").unwrap().warnings.to_string();
        assert!(warnings.contains(words), "{warnings}");
    }
    let fault = only_fault(yard(Glb::arch().bytes(), &YARD.replace("'thing'", "'thign'")));
    assert_eq!(fault.help.unwrap(), "did you mean `thing`?");
}

#[test]
fn a_bad_model_is_refused_with_its_cause() {
    let with = |pointer: &str, value: Value| {
        let mut model = textured(4);
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        model.json.pointer_mut(parent).unwrap()[key] = value;
        model.bytes()
    };
    let many = |count| Glb::of(vec![block("Floor", [0.0; 3], [1.0; 3]); count].into()).bytes();
    for (bytes, words) in [
        (Vec::new(), "not a binary glTF"),
        (b"glTF\x02\0\0\0\0\0\0\0".to_vec(), "not a binary glTF"),
        (Glb::arch().json.to_string().into(), "not a binary glTF"),
        (Glb::arch().bytes()[..200].to_vec(), "not valid glTF"),
        (vec![0; (1 << 20) + 1], "larger than 1 MiB"),
        (many(1667), "more than 20000 triangles"),
        (many(65), "more than 64 of its objects"),
        (textured(2049).bytes(), "megapixels"),
        (with("/buffers/0/uri", json!("../../mesh.bin")), "`../../mesh.bin`: that is outside"),
        (with("/buffers/0/uri", json!("data:;base64,!")), "a data URI cannot be decoded"),
        (with("/images/0/bufferView", json!(0)), "texture 0 is not a whole PNG or JPEG"),
        (with("/images/0/uri", json!("bricks.png")), "there is no file models/bricks.png"),
        (with("/extensionsRequired", json!(["KHR_draco_mesh_compression"])), "needs the extension"),
        (with("/nodes/0/scale", json!([500, 500, 500])), "more than 100 m"),
        (with("/nodes/0/children", json!([0])), "inside itself"),
        (with("/accessors/0/count", json!(3)), "outside its own data"),
        (with("/accessors/1/count", json!(u64::MAX)), "outside its own data"),
        (with("/meshes/0/primitives/0/mode", json!(1)), "lines"),
        (with("/scenes/0/nodes", json!([])), "nothing in it"),
    ] {
        let fault = only_fault(yard(bytes, YARD));
        assert!(
            fault.file == "models/thing.glb" && fault.message.contains(words),
            "{words}: {fault}"
        );
    }
}

#[test]
fn no_wrong_value_anywhere_in_a_model_causes_a_panic() {
    fn leaves(value: &Value, pointer: String) -> Vec<String> {
        let below = match value {
            Value::Array(list) => {
                list.iter().enumerate().map(|(key, it)| (key.to_string(), it)).collect()
            }
            Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
            _ => Vec::new(),
        };
        below
            .into_iter()
            .flat_map(|(key, it)| leaves(it, format!("{pointer}/{key}")))
            .chain([pointer.clone()])
            .collect()
    }
    let mut sound = textured(2);
    rig(&mut sound, 0, 1.0);
    sound.json["materials"][0]["alphaMode"] = json!("MASK");
    sound.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": { "rotation": 1, "scale": [2, 2], "texCoord": 0 } });
    let wrong =
        json!([null, 0, 1, 2, 7, 5121, 5125, u32::MAX, u64::MAX, 1e38, "VEC2", "MAT4", [], {}]);
    let (mut files, mut count) = (Files::default(), 0);
    for pointer in leaves(&sound.json, String::new()) {
        for value in wrong.as_array().unwrap() {
            let mut model = Glb { json: sound.json.clone(), data: sound.data.clone() };
            *model.json.pointer_mut(&pointer).unwrap() = value.clone();
            count += 1;
            files.insert(&format!("models/{count}.glb"), model.bytes());
        }
    }
    let faults = content::survey(&files).faults;
    assert!(
        (count / 2..count).contains(&(faults.listed.len() + faults.unlisted())),
        "of {count}: {}",
        faults.unlisted()
    );
}
