//! Files as people really save them.

use std::fs;

use tempfile::TempDir;

use super::*;

fn exported() -> TempDir {
    let folder = TempDir::new().unwrap();
    built_in().export(folder.path()).unwrap();
    folder
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_spelling_of_a_file_loads_the_same() {
    let text = HIGH_PASS.replace("High Pass", "Col élevé 峠");
    let read = |path, bytes: Vec<u8>| {
        read_with(path, bytes).unwrap_or_else(|faults| panic!("{faults}")).atlas
    };
    let clean = read(HIGH_PASS_FILE, text.clone().into());
    assert_eq!(clean.destinations["high_pass"].name, "Col élevé 峠");

    let notepad = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        notepad.clone().into(),
        utf16(&notepad, u16::to_le_bytes),
        utf16(&notepad, u16::to_be_bytes),
        text.replace('\n', "\r").into(),
        text.replace('é', "e\u{301}").into(),
        text.replace("-616", "-616.0").replace("= 30", "= 30.0").into(),
        text.replace("\"icons/frostpeak.png\"", "'.\\icons\\frostpeak.png'").into(),
    ] {
        assert_eq!(read(HIGH_PASS_FILE, bytes), clean);
    }
    assert_eq!(read("destinations/high_pass.TOML", text.into()), clean);
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_its_cause() {
    let latin_1 = b"# pass\nname = \"Col \xe9lev\xe9\"".to_vec();
    for (path, bytes, line, cause) in [
        (HIGH_PASS_FILE, latin_1, 2, "save the file as UTF-8"),
        (HIGH_PASS_FILE, utf16(HIGH_PASS, u16::to_le_bytes), 1, "no byte-order mark"),
        (HIGH_PASS_FILE, utf16(HIGH_PASS, u16::to_be_bytes), 1, "no byte-order mark"),
        (HIGH_PASS_FILE, vec![b'#'; (1 << 20) + 1], 1, "larger than 1 MiB"),
        ("destinations/tidewatch - Copy.toml", HIGH_PASS.into(), 1, "no spaces"),
    ] {
        let fault = only_fault(read_with(path, bytes));
        assert!(
            fault.file == path && fault.line == line && fault.message.contains(cause),
            "{fault}"
        );
    }
}

#[test]
fn backups_are_passed_over_and_strays_are_pointed_out() {
    let folder = exported();
    fs::create_dir(folder.path().join("destination")).unwrap();
    let backups = [
        "tidewatch.toml~",
        "tidewatch.toml.bak",
        ".tidewatch.toml.swp",
        "#tidewatch.toml#",
        "Thumbs.db",
    ];
    for name in
        backups.into_iter().chain(["notes.txt", "pass.toml.txt", "../destination/pass.toml"])
    {
        fs::write(folder.path().join("destinations").join(name), "not [ toml").unwrap();
    }

    let content = Source::Folder(folder.path().into()).load().unwrap();

    let warned: Vec<_> = content
        .warnings
        .listed
        .iter()
        .map(|fault| (fault.file.as_str(), fault.help.as_deref()))
        .collect();
    assert_eq!(
        warned,
        [
            ("destination/pass.toml", Some("did you mean `destinations`?")),
            ("destinations/notes.txt", None),
            ("destinations/pass.toml.txt", Some("end its name with .toml")),
        ]
    );
    assert_eq!(content.atlas, content::read(&built_in()).unwrap().atlas);
}

#[test]
fn an_empty_folder_is_never_passed_in_silence() {
    let nothing = TempDir::new().unwrap();
    let faults = Source::Folder(nothing.path().into()).load().err().unwrap();
    assert!(faults.to_string().contains("world.toml") && faults.errors() == 2, "{faults}");

    let mut files = built_in();
    files.remove("zones/");
    assert_eq!(content::read(&files).unwrap().warnings.listed[0].file, "zones");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_in_circles_ends() {
    let folder = exported();
    std::os::unix::fs::symlink(".", folder.path().join("zones/again")).unwrap();
    let content = Source::Folder(folder.path().into()).load().unwrap();
    assert!(!content.warnings.listed.is_empty() && content.catalogue.zones.len() == 1);
}

#[test]
fn what_a_word_processor_or_windows_did_to_a_line_is_named() {
    for (good, bad, cause) in [
        ("\"High Pass\"", "“High Pass”", "curly quotes"),
        ("\"High Pass\"", "\"High Pass”", "curly quotes"),
        ("-616", "−616", "typeset minus"),
        ("-616", "–616", "typeset minus"),
        ("-616", "-616,5", "decimal point"),
        ("name = ", "name\u{a0}= ", "no-break"),
        ("icons/frostpeak", "icons\\frostpeak", "backslash"),
        ("icons/frostpeak", "icons\\magic", "backslash"),
    ] {
        let faults = read_with(HIGH_PASS_FILE, HIGH_PASS.replace(good, bad)).err().unwrap();
        assert!(faults.to_string().contains(cause), "{bad}:\n{faults}");
    }
    let quoted = HIGH_PASS.replace("High Pass", "“High” – Pass 1,5");
    assert!(read_with(HIGH_PASS_FILE, quoted).is_ok(), "inside quotes they are text");
}
