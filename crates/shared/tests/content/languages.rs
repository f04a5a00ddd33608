//! Translations in `languages/`.

use farstep_shared::game::{
    content::{self, Content, Localised, Severity},
    language::parse_tag,
};

use super::{HIGH_PASS, HIGH_PASS_FILE, built_in, only_fault, read_with};

const FILE: &str = "languages/fr.ftl";
const FRENCH: &str = "language-name = Français
-rune = Rune
teleport-home = Foyer
items-law_rune = { -rune } de loi
    .hint =
        Les monstres
        en laissent tomber.
";

fn localised(content: &Content, tag: &str) -> Localised {
    content.localised(&parse_tag(tag).unwrap())
}

#[test]
fn german_names_the_content_and_knows_what_a_server_sends() {
    let content = content::read(&built_in()).unwrap();
    let Localised { language, atlas, catalogue } = localised(&content, "de-AT");
    assert_eq!(catalogue.items["law_rune"].name, "Gesetzesrune");
    assert_eq!(atlas.destinations["tidewatch"].name, "Flutwacht");
    assert_eq!(
        catalogue.spells["tidewatch"].level.text,
        format!("Magie Stufe {}", catalogue.spells["tidewatch"].level.amount)
    );
    let english = content.atlas.destinations.values().flat_map(|it| &it.requirements);
    for (english, german) in
        english.zip(atlas.destinations.values().flat_map(|it| &it.requirements))
    {
        assert!(
            english.text != german.text && (english.hint.is_empty() || english.hint != german.hint),
            "{german:?}"
        );
        assert_eq!(language.translate(&english.text), german.text);
    }
    for (english, german) in [
        ("3 × Law rune", "3 × Gesetzesrune"),
        ("North of Tidewatch", "Flutwacht"),
        ("Gate to Tidewatch", "Flutwacht"),
        ("Law rune is no teleport item.", "Gesetzesrune ist"),
        ("You have no mark called Tidewatch.", "namens Tidewatch"),
        ("There is no world called west.", "Es gibt keine Welt namens west."),
        ("You are not in a party.", "Gruppe"),
        ("Something new", "Something new"),
    ] {
        assert!(language.translate(english).contains(german), "{}", language.translate(english));
    }
}

#[test]
fn a_partial_translation_loads_however_it_was_saved_and_english_fills_its_gaps() {
    let utf16: Vec<_> =
        format!("\u{feff}{FRENCH}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", FRENCH.replace('\n', "\r\n"));
    for bytes in [FRENCH.into(), windows.into(), utf16, FRENCH.replace('ç', "c\u{327}").into()] {
        let content = read_with(FILE, bytes).unwrap();
        assert!(content.warnings.is_empty());
        assert_eq!(content.translations.offered().last().unwrap().1, "Français");
        let Localised { language, catalogue, .. } = localised(&content, "fr-CA");
        let rune = &catalogue.items["law_rune"];
        assert_eq!([&rune.name, &rune.hint], ["Rune de loi", "Les monstres en laissent tomber."]);
        assert_eq!(rune.description, content.catalogue.items["law_rune"].description);
        assert_eq!(
            ["teleport-home", "teleport-yes"].map(|id| language.say(id, None)),
            ["Foyer", "Yes"]
        );
    }
}

#[test]
fn a_region_outranks_its_language_and_falls_back_on_it() {
    let content = read_with("languages/de-CH.ftl", "teleport-close = Schliessen").unwrap();
    let say = |tag, id| localised(&content, tag).language.say(id, None);
    assert_eq!(
        [say("de-CH", "teleport-close"), say("de-CH", "teleport-yes")],
        ["Schliessen", "Ja"]
    );
    assert_eq!([say("de", "teleport-close"), say("de-AT", "teleport-close")], ["Schließen"; 2]);
}

#[test]
fn content_with_no_languages_keeps_its_names_and_has_the_games_german() {
    let mut files = built_in();
    files.remove("languages/");
    let content = content::read(&files).unwrap();
    assert!(content.warnings.is_empty());
    let Localised { language, catalogue, .. } = localised(&content, "de");
    assert_eq!(catalogue.items["law_rune"].name, "Law rune");
    assert_eq!(language.say("teleport-home", None), "Heim");
}

#[test]
fn what_is_taken_out_of_the_exported_assets_may_stay_in_the_german() {
    let mut files = built_in();
    files.remove("townsfolk/inn.toml");
    assert!(content::read(&files).unwrap().warnings.is_empty());
}

#[test]
fn the_list_of_words_is_a_translation_that_changes_nothing() {
    let mut files = built_in();
    files.insert(HIGH_PASS_FILE, HIGH_PASS);
    files.insert(
        "items/höhle.v2.toml",
        "name = '{Odd} [one]'\nicon = 'icons/magic.png'\nhint = '* . #'",
    );
    let words = content::survey(&files).words();
    assert!(words.contains("\nitems-h_uF6_hle_u2E_v2 = "));
    files.insert("languages/en.ftl", words);
    let content = content::read(&files).unwrap();
    let Localised { atlas, catalogue, .. } = localised(&content, "en");
    assert!(atlas == content.atlas && catalogue == content.catalogue);
}

#[test]
fn a_bad_translation_is_refused_with_its_line_and_its_cause() {
    let deep = format!("teleport-yes = {}", "{ \"}\" ->\n *[a] ".repeat(20_000));
    let calls = format!("teleport-yes = {{ {}", "F(\n".repeat(20_000));
    let long = format!("teleport-yes = {}", "oui ".repeat(2000));
    for (text, line, cause) in [
        ("teleport-yes Oui", 2, "not valid Fluent"),
        ("teleport-yes = { $name\nteleport-close = Fermer", 2, "not valid Fluent"),
        ("teleport-yes = { 1 ->\n [one] Oui\n }", 4, "default variant"),
        ("teleport-yez = Oui", 2, "did you mean `teleport-yes`?"),
        ("items-law_run = Rune", 2, "did you mean `items-law_rune`?"),
        ("items-law_rune = Rune\n  .hnit = Ici", 3, "has no attribute `.hnit`"),
        ("townsfolk-inn = Gens", 2, "attributes alone"),
        ("teleport-confirm = Vers { $nom } ?", 2, "it has `$name`"),
        ("items-law_rune = { $name }", 2, "has no variable `$name`"),
        ("teleport-no = Jamais", 2, "defined twice"),
        ("teleport-yes = { 1 ->\n [one] { teleport-yes }\n *[other] Oui\n }", 2, "in a circle"),
        ("teleport-yes = { -oui }", 2, "`-oui`, which is not in this file"),
        ("teleport-casting = { NUMBER($percent) }", 2, "unknown function"),
        ("teleport-yes = { 99999999999999999999999 ->\n *[one] Oui\n }", 2, "digits"),
        ("teleport-yes = \u{1b}[2J", 2, "control character"),
        (&deep, 102, "brackets"),
        (&calls, 101, "brackets"),
        (&long, 2, "longer than"),
    ] {
        let fault = only_fault(read_with(FILE, format!("teleport-no = Non\n{text}\n")));
        assert_eq!(
            (fault.severity, fault.file.as_str(), fault.line),
            (Severity::Error, FILE, line),
            "{fault}"
        );
        assert!(fault.to_string().contains(cause), "{fault}");
    }
}

#[test]
fn a_translation_is_named_by_its_tag_and_lies_in_its_folder() {
    for (path, cause) in [
        ("languages/french.ftl", "not a language's tag"),
        ("languages/fr (1).ftl", "not a language's tag"),
    ] {
        assert!(only_fault(read_with(path, FRENCH)).message.contains(cause), "{path}");
    }
    let twins = read_with("languages/DE.ftl", "").err().unwrap();
    assert!(twins.to_string().contains("the same tag as languages/DE.ftl"));
    for (path, cause) in
        [("fr.ftl", "belongs in languages/"), ("languages/fr.ftl.txt", "end its name")]
    {
        assert!(read_with(path, FRENCH).unwrap().warnings.to_string().contains(cause), "{path}");
    }
}
