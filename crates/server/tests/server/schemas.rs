//! The JSON Schemas that an editor is given.

use std::{fs, path::Path};

use farstep_shared::game::content::Source;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::run;

const SETTINGS: &str = include_str!("../../deploy/server.toml");

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// As an editor does, it gives a date to the schema as text.
fn as_json(value: toml::Value) -> Value {
    match value {
        toml::Value::Datetime(date) => date.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(as_json).collect(),
        toml::Value::Table(table) => {
            table.into_iter().map(|(key, it)| (key, as_json(it))).collect()
        }
        plain => json!(plain),
    }
}

fn validate(schema: &Path, text: &str) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", read_json(schema)).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    let document = as_json(toml::Value::Table(text.parse().unwrap()));
    schemas.validate(&document, index).map_err(|why| format!("{why:#}"))
}

#[test]
fn each_exported_file_has_a_schema_that_takes_it_and_refuses_a_wrong_key() {
    let folder = TempDir::new().unwrap();
    assert_eq!(run(folder.path(), "export-assets .").0, 0);
    let rules: toml::Table =
        fs::read_to_string(folder.path().join(".taplo.toml")).unwrap().parse().unwrap();
    let files = Source::BuiltIn.files().unwrap();
    let documents =
        files.iter().filter(|(path, _)| path.ends_with(".toml")).map(|(path, bytes)| {
            let glob =
                path.split_once('/').map_or(path.into(), |(folder, _)| format!("{folder}/*.toml"));
            let rule = rules["rule"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["include"][0].as_str() == Some(&glob));
            (
                path,
                rule.expect(path)["schema"]["path"].as_str().unwrap(),
                str::from_utf8(bytes).unwrap(),
            )
        });
    for (path, schema, text) in
        documents.chain([("server.toml", ".schemas/server.schema.json", SETTINGS)])
    {
        let schema = folder.path().join(schema);
        assert_eq!(validate(&schema, text), Ok(()), "{path}");
        let refusal = validate(&schema, &format!("nmae = 'x'\n{text}")).expect_err(path);
        assert!(refusal.contains("nmae"), "{refusal}");
    }
}

#[test]
fn a_schema_has_the_readers_types_ranges_and_words() {
    let folder = TempDir::new().unwrap();
    assert_eq!(run(folder.path(), "schemas new/folder").0, 0);
    let spell = "name = 'S'\nicon = 'a.png'\ndestination = 'a'\n";
    let place = "name = 'P'\nicon = 'a.png'\narrival = { x = 1, z = 2 }\n";
    let gate = "name = 'G'\ndestination = 'a'\nat = { x = 1, z = 2 }\n";
    let zone = "name = 'Z'\nfrom = { x = 1, z = 2 }\nto = { x = 3, z = 4 }\n";
    let quest = "name = 'Q'\ngiver = 'G'\nat = { x = 1, z = 2 }\n";
    for (kind, start, right, wrong) in [
        ("spells", spell, "cast = '1m 5s'", "cast = 'soon'"),
        ("spells", spell, "cooldown = '3 ticks'", "cooldown = 3"),
        ("spells", spell, "colour = '#ff8800'", "colour = 'orange'"),
        ("destinations", place, "open = { from = 2027-12-20 }", "open = { from = '20.12.2027' }"),
        ("destinations", place, "open = { until = 2028-01-02 }", "open = { to = 2028-01-02 }"),
        ("destinations", place, "lock_radius = 0.5", "lock_radius = -1"),
        ("destinations", place, "network = 'a'", "network = 1"),
        ("gates", gate, "toll = { law_rune = 1 }", "toll = { law_rune = 0 }"),
        ("gates", gate, "size = { width = 6, height = 5 }", "size = { width = 60 }"),
        ("zones", zone, "bars = { leaving = ['home'] }", "bars = { leaving = ['hoem'] }"),
        ("quests", quest, "defeat = { wolf = 5 }", "defeat = { wolf = 1.5 }"),
        ("monsters", "name = 'M'\nhealth = 1\n", "model = 'wolf'", "model = 'dragon'"),
        ("monsters", "name = 'M'\nmodel = 'wolf'\n", "health = 1", ""),
        (
            "places",
            "name = 'P'\nat = { x = 1, z = 2 }\n",
            "props = [{ kind = 'my_own', x = 0, z = 0, scale = 0.2 }]",
            "props = [{ x = 0, z = 0 }]",
        ),
        ("server", "", "home.cast = '5s'", "home.cats = '5s'"),
        ("server", "", "marks.most = 100", "marks.most = 101"),
        ("server", "", "new_characters = false", "new_characters = 'no'"),
    ] {
        let schema = folder.path().join(format!("new/folder/{kind}.schema.json"));
        assert_eq!(validate(&schema, &format!("{start}{right}")), Ok(()), "{right}");
        assert!(validate(&schema, &format!("{start}{wrong}")).is_err(), "{wrong}");
    }

    fs::write(folder.path().join("file"), "").unwrap();
    let (status, _, error) = run(folder.path(), "schemas file");
    assert!(status == 1 && error.contains("cannot export to file"), "{error}");
}

/// A key that the reader has learned, and that its specimen lacks, has neither.
#[test]
fn every_key_has_a_type_and_a_description() {
    fn check(schema: &Value, at: &str) {
        assert!(
            ["type", "anyOf", "enum"].iter().any(|it| schema.get(it).is_some()),
            "{at} has no type"
        );
        for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
            let is_described = inner["description"].as_str().is_some_and(|it| !it.is_empty());
            let is_a_section = at == "server.schema.json" && inner["type"] == "object";
            assert!(is_described || is_a_section, "{at}.{key} has no description");
            check(inner, &format!("{at}.{key}"));
        }
        let inner = schema["anyOf"].as_array().into_iter().flatten();
        let inner = inner.chain([&schema["items"], &schema["additionalProperties"]]);
        inner.filter(|it| it.is_object()).for_each(|it| check(it, at));
    }
    let folder = TempDir::new().unwrap();
    run(folder.path(), "schemas .");
    let files: Vec<_> = fs::read_dir(folder.path()).unwrap().map(Result::unwrap).collect();
    assert_eq!(files.len(), 17);
    files.iter().for_each(|it| check(&read_json(&it.path()), &it.file_name().to_string_lossy()));
}
