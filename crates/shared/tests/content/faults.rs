use super::*;

#[test]
fn the_built_in_content_has_no_fault_or_warning() {
    let content = content::read(&built_in()).unwrap_or_else(|faults| panic!("{faults}"));
    assert!(content.warnings.listed.is_empty(), "{}", content.warnings);
}

#[test]
fn one_file_adds_a_destination_with_all_four_kinds_of_requirement() {
    let content = read_with(HIGH_PASS_FILE, HIGH_PASS).unwrap();

    let pass = &content.atlas.destinations["high_pass"];
    assert_eq!(
        (pass.arrival.position.to_array(), pass.arrival.facing.0),
        ([-616.0, 44.0, -636.0], 90.0)
    );
    let texts: Vec<_> =
        pass.requirements.iter().map(|requirement| requirement.text.as_str()).collect();
    assert_eq!(
        texts,
        ["Magic level 30", "The Keeper's Errand completed", "Sun sigil", "Warm clothing equipped"]
    );
    assert!(pass.requirements.iter().all(|requirement| !requirement.hint.is_empty()));
}

#[test]
fn each_fault_names_its_line_and_a_near_miss() {
    let arrival = "x = -616, z = -636";
    #[rustfmt::skip]
    let cases = [
        ("spirit_tree", "spirit_tre", 2, "unknown network `spirit_tre`", "`spirit_tree`"),
        ("magic", "magik", 7, "unknown skill `magik`", "`magic`"),
        ("keepers_errand", "keeper_errand", 8, "unknown quest `keeper_errand`", "`keepers_errand`"),
        ("sun_sigil", "Sun_Sigil", 9, "unknown item `Sun_Sigil`", "`sun_sigil`"),
        ("warm_clothing", "warm_cloths", 10, "unknown tag `warm_cloths`", "`warm_clothing`"),
        ("skills", "skils", 7, "unknown field `skils`", "`skills`"),
        ("facing", "facin", 4, "unknown field `facin`", "`facing`"),
        ("[requires]", "id = 'pass'\n[requires]", 6, "unknown field `id`", "name is its id"),
        ("High Pass", "  ", 1, "`name` is empty", ""),
        ("High Pass", "High\\u001b[2J", 1, "control character", ""),
        ("frostpeak.png", "frostpeek.png", 3, "is missing", "`icons/frostpeak.png`"),
        ("icons/frostpeak.png", "world.toml", 3, "not a PNG image", ""),
        ("icons/frostpeak.png", "../../secret.png", 3, "is missing", ""),
        ("arrival = {", "# {", 1, "`arrival` is missing", ""),
        (arrival, "x = 0, z = 0.0", 4, "all zero", "`here`"),
        (arrival, "x = nan, z = 1", 4, "`x` is not finite", ""),
        (arrival, "x = 1, z = 1, y = -inf", 4, "`y` is not finite", ""),
        (arrival, "x = 5000, z = 1", 4, "outside the world", "-1024 to 1024"),
        (arrival, "x = 1e300, z = 1", 4, "outside the world", ""),
        (arrival, "x = 1000, z = 1000", 4, "under water", ""),
        (arrival, "x = 730, z = 516", 4, "under water", "add `y = 2.3`"),
        (arrival, "x = -655, z = -725", 4, "too steep", ""),
        (arrival, "x = 8, z = -6", 4, "inside a collider", "free ground near"),
        (arrival, "x = 24, z = 18", 4, "inside a collider", ""),
        (arrival, "x = 698, z = -576", 4, "in lava", ""),
        (arrival, "x = '1', z = 1", 4, "`x` must be a number", ""),
        ("= 30", "= 100", 7, "from 1 to 99", ""),
        ("network = \"spirit_tree\"", "", 1, "nothing leads to this destination", "add a spell"),
        ("[requires]", "[requires", 6, "not valid TOML", ""),
    ];
    for (good, bad, line, message, help) in cases {
        let fault = only_fault(read_with(HIGH_PASS_FILE, HIGH_PASS.replace(good, bad)));
        let found = fault.message.contains(message)
            && fault.help.clone().unwrap_or_default().contains(help);
        assert!(
            found && (fault.file.as_str(), fault.line) == (HIGH_PASS_FILE, line),
            "{bad}:\n{fault}"
        );
    }
}

#[test]
fn an_arrival_can_be_on_a_pier() {
    let content = read_with(
        HIGH_PASS_FILE,
        HIGH_PASS.replace("x = -616, z = -636", "x = 730, y = 2.5, z = 516"),
    )
    .unwrap();
    assert!((content.atlas.destinations["high_pass"].arrival.position.y - 2.3).abs() < 1e-3);
}

#[test]
fn a_network_with_no_station_leads_nowhere() {
    let mut files = built_in();
    files.insert("networks/ferry.toml", "name = 'Ferries'\nemblem = 'icons/magic.png'");
    files.insert(HIGH_PASS_FILE, HIGH_PASS.replace("spirit_tree", "ferry"));
    assert_eq!(
        only_fault(content::read(&files)).help.unwrap(),
        "the network `ferry` has no station"
    );
}

#[test]
fn every_fault_is_reported_in_one_run() {
    let mut files = built_in();
    files.insert(
        HIGH_PASS_FILE,
        HIGH_PASS.replace("magic", "magik").replace("High Pass", "").replace("-616", "9e9"),
    );
    files.insert("items/law_rune.toml", "name = \"Law rune");
    files.insert(
        "spells/odd.toml",
        "name = 'Odd'\nicon = 'icons/magic.png'\ndestination = 'odd'\nrunes = { lav_rune = 1 }",
    );

    let faults = content::read(&files).err().unwrap();

    let places: Vec<_> =
        faults.listed.iter().map(|fault| format!("{}:{}", fault.file, fault.line)).collect();
    let pass = |line| format!("{HIGH_PASS_FILE}:{line}");
    assert_eq!(
        places,
        [
            &pass(1),
            &pass(4),
            &pass(7),
            "items/law_rune.toml:1",
            "spells/odd.toml:3",
            "spells/odd.toml:4"
        ]
    );
    assert!(
        faults.to_string().contains("7 | skills = { magik = 30 }\n  |            ^^^^^"),
        "{faults}"
    );
}

#[test]
fn a_flood_of_faults_is_counted_whole_and_listed_in_part() {
    let unknown: Vec<_> = (0..60_000).map(|number| format!("'q{number}'")).collect();
    let mut files = built_in();
    files.insert(HIGH_PASS_FILE, HIGH_PASS.replace("\"keepers_errand\"", &unknown.join(",")));
    files.insert("zones/later.toml", "");
    let report = content::read(&files).err().unwrap().to_string();
    assert!(report.len() < 50_000 && report.contains("zones/later.toml"), "{}", report.len());
    assert!(report.ends_with("60003 errors and 0 warnings; 59950 of them are not shown"));
}

#[test]
fn each_key_for_fares_scatter_items_and_companions_names_its_fault() {
    let [named, pictured] = ["name = 'N'\n", "name = 'N'\nicon = 'icons/magic.png'\n"];
    let network = format!("{named}emblem = 'icons/magic.png'\n");
    let place = format!("{pictured}arrival = {{ x = 96, z = 8 }}\n");
    let served = format!("{place}network = 'obelisk'\n");
    for (folder, start, line, words) in [
        ("networks", &*network, "fare = { item = 'air_run', base = 1 }", "unknown item `air_run`"),
        ("networks", &network, "fare = { base = 1 }", "`item` is missing"),
        (
            "networks",
            &network,
            "fare = { item = 'air_rune', per_km = -1 }",
            "`per_km` must be from 0",
        ),
        (
            "destinations",
            &place,
            "network = ['obelisk', 'waystones']",
            "unknown network `waystones`",
        ),
        ("destinations", &place, "network = []", "nothing leads to this destination"),
        ("destinations", &served, "scatter = 0", "`scatter` must be from 1"),
        ("destinations", &served, "world = 'far west'", "a world's name is 1 to 32"),
        ("destinations", &served, "discover = 'yes'", "`discover` must be true or false"),
        ("items", pictured, "teleport = { destination = 'haven' }", "unknown destination `haven`"),
        (
            "items",
            pictured,
            "teleport = { destination = 'tidewatch', cast = 1 }",
            "`cast` must be text",
        ),
        ("items", pictured, "slot = 'companion'", "`model` is missing"),
        ("items", pictured, "slot = 'companion'\nmodel = 'pupp'", "unknown model `pupp`"),
        ("items", pictured, "model = 'pup'", "only a companion has a `model`"),
    ] {
        let faults =
            read_with(&format!("{folder}/new.toml"), format!("{start}{line}")).err().expect(line);
        assert!(
            faults.listed.iter().any(|fault| fault.message.contains(words)),
            "{line}: {faults}"
        );
    }
}
