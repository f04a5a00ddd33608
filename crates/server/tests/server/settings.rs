use std::time::Duration;

use farstep_server::game::ops::settings::{Override, Settings};

const SAMPLE: &str = include_str!("../../deploy/server.toml");

#[test]
fn the_sample_file_names_every_setting_with_its_default() {
    let mut settings = Settings::default();
    settings.apply_toml(SAMPLE.as_bytes()).unwrap();
    assert_eq!(settings, Settings::default());

    let table: toml::Table = SAMPLE.parse().unwrap();
    for key in Settings::keys() {
        let value =
            key.split_once('.').map_or(table.get(key), |(section, key)| table[section].get(key));
        assert!(value.is_some(), "{key} is not in the sample");
    }
}

#[test]
fn a_flag_overrides_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        "\u{feff}max_players = 7\r\n[home]\r\ncast = '3 ticks'\r\ncooldown = '1m 5s'",
    )
    .unwrap();

    let settings =
        Settings::load(Some(file.path()), &["home.cast=400ms".parse().unwrap()]).unwrap();

    assert_eq!(settings.limits.players, 7);
    assert_eq!(settings.timings.home_cast, Duration::from_millis(400));
    assert_eq!(settings.timings.home_cooldown, Duration::from_secs(65));
}

#[test]
fn a_wrong_setting_is_named() {
    let error = |text: &str| text.parse::<Override>().unwrap_err().to_string();
    assert_eq!(error("home.cst=1s"), "there is no setting \"home.cst\"; did you mean home.cast?");
    assert!(error("home.cast=10").starts_with("home.cast: \"10\" is not a duration"));
    assert_eq!(error("max_players=0"), "max_players: \"0\" is not a whole number above 0");
    assert!(error("home.cast").starts_with("expected KEY=VALUE"));
}

#[test]
fn a_value_keeps_the_quotes_that_are_a_part_of_it_and_marks_have_a_most() {
    let load = |text: &str| Settings::load(None, &[text.parse().unwrap()]).unwrap();
    for (text, greeting) in
        [(r#"greeting="Hello""#, "Hello"), (r#"greeting=Say "hi""#, r#"Say "hi""#)]
    {
        assert_eq!(load(text).admission.greeting.unwrap().as_str(), greeting);
    }
    assert_eq!(load("marks.most=100").marks.0, 100);
    let error = "marks.most=101".parse::<Override>().unwrap_err().to_string();
    assert_eq!(error, "marks.most: it can be 100 at most");
}
