//! Models as their makers ship them: in several files, with textures of every sort.

use std::{fs, io::Cursor};

use bevy::prelude::*;
use farstep_shared::game::{
    content::Manifest,
    world::{Facet, Model, PropKind, Unfit},
};
use image::{DynamicImage, ImageFormat, RgbaImage};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{
    glb::{Glb, YARD},
    models::footing,
    *,
};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A picture with these colours side by side.
fn stripes(colours: &[[u8; 4]], format: ImageFormat) -> Vec<u8> {
    let picture =
        RgbaImage::from_fn(16 * colours.len() as u32, 16, |x, _| colours[x as usize / 16].into());
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(picture).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// An upright sheet, 4 m square, whose picture runs from left to right as seen from the north.
fn sheet(uri: &str) -> Glb {
    let uvs = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    let corners = uvs.map(|[u, v]| Vec3::new(4.0 * u - 2.0, 4.0 - 4.0 * v, 0.0));
    let mut model =
        Glb::in_one_piece(corners.as_chunks().0.to_vec()).painted(json!({ "uri": uri }));
    let uvs = model.add_floats("VEC2", uvs.as_flattened());
    model.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = uvs.into();
    model
}

fn yard(parts: &[(&str, &[u8])]) -> Result<Content, Faults> {
    let mut files = built_in();
    files.insert("places/yard.toml", YARD);
    parts.iter().for_each(|(path, bytes)| files.insert(path, *bytes));
    content::read(&files)
}

fn painted(model: &Glb, colours: &[[u8; 4]]) -> Content {
    let picture = stripes(colours, ImageFormat::Png);
    yard(&[("models/thing.glb", &model.bytes()), ("models/a.png", &picture)]).unwrap()
}

fn model_of(content: &Content) -> &Model {
    &content.grounds.island().land.landscape().models[0]
}

/// Of the facets that are picked, in square metres.
fn area(content: &Content, is_picked: impl Fn(&Facet) -> bool) -> f32 {
    let facets = model_of(content).facets.iter().filter(|it| is_picked(it));
    facets
        .map(|Facet { corners: [a, b, c], .. }| (b - a).cross(c - a).length() / 2.0)
        .sum::<f32>()
        .round()
}

#[test]
fn the_files_beside_a_model_reach_a_client_and_no_others_do() {
    let mut model = sheet("Textures/colour%20map.png");
    model.json["buffers"][0]["uri"] = json!("./thing.bin");
    model.push("images", json!({ "uri": "normals.png" }));
    let with = |colour| {
        let picture = stripes(&[colour], ImageFormat::Png);
        yard(&[
            ("models/thing.gltf", model.json.to_string().as_bytes()),
            ("models/thing.bin", &model.data),
            ("models/textures/colour map.png", &picture),
            ("models/normals.png", &picture),
        ])
        .unwrap()
    };
    let content = with(RED);
    assert!(content.warnings.is_empty(), "{}", content.warnings);

    let edition = &content.edition;
    let manifest = Manifest::decode(&edition.get(edition.digest).unwrap()).unwrap();
    let sent = manifest.0.iter().filter_map(|it| it.path.strip_prefix("models/"));
    assert_eq!(Vec::from_iter(sent), ["textures/colour map.png", "thing.bin", "thing.gltf"]);
    let fetched = content::read(&manifest.files(|it| edition.get(it)).unwrap()).unwrap();
    assert_eq!(area(&fetched, |it| it.colour == Vec3::X), 16.0);
    assert_eq!(fetched.grounds.fingerprint(), content.grounds.fingerprint());
    assert_ne!(with(BLUE).grounds.fingerprint(), content.grounds.fingerprint());
}

#[test]
fn a_gltf_may_hold_its_buffer_and_a_jpeg_however_it_is_saved() {
    let data = |bytes: &[u8]| {
        bytes.iter().fold("data:,".to_owned(), |uri, it| uri + &format!("%{it:02x}"))
    };
    let mut model = sheet(&data(&stripes(&[BLUE], ImageFormat::Jpeg)));
    model.json["buffers"][0]["uri"] = data(&model.data).into();
    // One more, in base 64: three zeros.
    model.push(
        "buffers",
        json!({ "byteLength": 3, "uri": "data:application/octet-stream;base64,AAAA" }),
    );
    let text = format!("{:#}", model.json);
    for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
        let content = yard(&[("models/thing.gltf", text.as_bytes())]).unwrap();
        assert_eq!(area(&content, |it| it.colour.distance(Vec3::Z) < 0.05), 16.0);
    }
}

#[test]
fn a_texture_shows_as_it_is_moved_turned_and_wrapped() {
    let red_area = |transform: Value, wrap: u32| {
        let mut model = sheet("a.png");
        model.json["extensionsRequired"] = json!(["KHR_texture_transform"]);
        model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            json!({ "KHR_texture_transform": transform });
        model.json["samplers"] = json!([{ "wrapS": wrap }]);
        model.json["textures"][0]["sampler"] = json!(0);
        let content = painted(&model, &[RED, BLUE, BLUE, BLUE]);
        let red = |it: &Facet| it.colour.x > 0.5;
        let corners =
            model_of(&content).facets.iter().filter(|it| red(it)).flat_map(|it| it.corners);
        (area(&content, red), corners.map(|it| it.y).reduce(f32::min).map(f32::round))
    };
    let [repeat, clamp, mirror] = [10497, 33071, 33648];
    // Each with the height at which the red begins.
    assert_eq!(red_area(json!({}), repeat), (4.0, Some(0.0)));
    assert_eq!(red_area(json!({ "scale": [0.25, 1] }), repeat), (16.0, Some(0.0)));
    let beyond = json!({ "offset": [1, 0], "scale": [0.5, 1] });
    assert_eq!(red_area(beyond.clone(), repeat), (8.0, Some(0.0)));
    assert_eq!(red_area(beyond, clamp), (0.0, None));
    assert_eq!(
        red_area(json!({ "offset": [1.5, 0], "scale": [0.5, 1] }), mirror),
        (8.0, Some(0.0))
    );
    // A quarter turn has the picture run from the top down.
    let turned = json!({ "rotation": std::f32::consts::FRAC_PI_2 });
    assert_eq!(red_area(turned, clamp), (4.0, Some(3.0)));
}

#[test]
fn what_is_cut_out_is_neither_seen_nor_in_the_way() {
    let with = |mode: &str, alpha| {
        let mut model = sheet("a.png");
        model.json["materials"][0]["alphaMode"] = mode.into();
        model.json["materials"][0]["doubleSided"] = true.into();
        let content = painted(&model, &[RED, [255, 0, 0, alpha]]);
        assert!(model_of(&content).facets.iter().all(|it| it.is_two_sided));
        assert_eq!(footing(&content, 1.0, 0.0), Err(Unfit::InsideCollider));
        let (seen, opaque) = (area(&content, |_| true), area(&content, |it| it.opacity > 0.75));
        (seen, opaque, footing(&content, -1.0, 0.0).is_ok())
    };
    assert_eq!(with("OPAQUE", 0), (16.0, 16.0, false));
    assert_eq!(with("MASK", 100), (8.0, 8.0, true));
    assert_eq!(with("MASK", 150), (16.0, 16.0, false));
    assert_eq!(with("BLEND", 0), (8.0, 8.0, true));
    assert_eq!(with("BLEND", 100), (16.0, 8.0, false));
}

#[test]
fn thin_regular_lines_show() {
    for count in [4, 8, 12] {
        let mortar = [vec![RED], vec![BLUE; 7]].concat().repeat(count);
        let content = painted(&sheet("a.png"), &mortar);
        assert_eq!(area(&content, |it| it.colour.x > it.colour.z), 2.0, "{count} lines");
    }
}

#[test]
fn a_busy_texture_adds_only_so_many_triangles() {
    let mut model = sheet("a.png");
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": { "scale": [997, 997] } });
    assert_eq!(model_of(&painted(&model, &[RED, BLUE])).facets.len(), 2 + 4096);
}

#[test]
fn each_kit_may_keep_its_folder_and_a_model_wins_over_a_built_in_prop() {
    let (model, place) = (sheet("../a.png").bytes(), |kind| YARD.replace("thing", kind));
    let picture = stripes(&[RED], ImageFormat::Png);
    for (path, kind) in
        [("models/kit/stairs.glb", "kit/stairs"), ("models/stairs.gltf.glb", "stairs")]
    {
        let place = place(kind);
        let parts = [
            (path, &*model),
            ("models/a.png", &picture),
            ("a.png", &picture),
            ("places/yard.toml", place.as_bytes()),
        ];
        let content = yard(&parts).unwrap_or_else(|faults| panic!("{faults}"));
        let props = &content.grounds.island().land.landscape().props;
        let prop = props.iter().find(|it| it.point == Vec2::splat(300.0)).unwrap();
        assert!(matches!(prop.kind, PropKind::Model(_)), "{path}");
    }
}

#[test]
fn a_model_that_points_outside_the_content_is_refused() {
    let home = TempDir::new().unwrap();
    let (folder, outside) = (home.path().join("mine"), home.path().join("a.png"));
    built_in().export(&folder).unwrap();
    fs::create_dir(folder.join("models")).unwrap();
    fs::write(folder.join("places/yard.toml"), YARD).unwrap();
    fs::write(&outside, stripes(&[RED], ImageFormat::Png)).unwrap();
    let load = |model: Glb| {
        fs::write(folder.join("models/thing.glb"), model.bytes()).unwrap();
        Source::Folder(folder.clone()).load()
    };
    let is_refused = |uri: &str| {
        let (mut buffer, mut spare) = (Glb::arch(), Glb::arch());
        buffer.json["buffers"][0]["uri"] = uri.into();
        spare.json["images"] = json!([{ "uri": uri }]);
        for model in [sheet(uri), buffer, spare] {
            let faults = load(model).err().expect(uri);
            let fault = faults.listed.iter().find(|it| it.file == "models/thing.glb").unwrap();
            assert!(
                fault.message.contains(uri)
                    && fault.message.contains("outside the content's folder"),
                "{fault}"
            );
        }
    };
    let (path, url) = (outside.display().to_string(), format!("file://{}", outside.display()));
    for uri in [
        "../../a.png",
        "x/../../../a.png",
        "%2e%2e%2F%2E%2E/a.png",
        r"..\..\a.png",
        &path,
        &url,
        r"C:\a.png",
        "%2Fa.png",
    ] {
        is_refused(uri);
    }

    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(&outside, folder.join("models/link.png")).unwrap();
        symlink(home.path(), folder.join("models/up")).unwrap();
        symlink("../icons", folder.join("models/within")).unwrap();
        ["link.png", "up/a.png"].into_iter().for_each(is_refused);
        assert!(load(sheet("within/inn.png")).is_ok());

        fs::rename(folder.join("zones"), home.path().join("zones")).unwrap();
        symlink("../zones", folder.join("zones")).unwrap();
        let faults = load(Glb::arch()).err().unwrap();
        assert!(faults.errors() == 1 && faults.to_string().contains("leads outside"), "{faults}");
    }
}
