use farstep_shared::game::{inheritance::follow_renames, sheet::Sheet};

use super::*;

const COIN: &str = "name = 'Coin'\nicon = 'icons/sun_sigil.png'\n";

#[test]
fn a_former_id_that_is_in_use_or_claimed_twice_is_an_error() {
    for (formerly, words) in [
        ("'coin'", "own id"),
        ("['penny', 'law_rune']", "the item `law_rune` is still there"),
        ("['penny.toml']", "is no id"),
        ("[7]", "must be text"),
    ] {
        let fault =
            only_fault(read_with("items/coin.toml", format!("{COIN}formerly = {formerly}")));
        assert!(fault.line == 3 && fault.message.contains(words), "{fault}");
    }
    let mut files = built_in();
    ["coin", "token"].iter().for_each(|id| {
        files.insert(&format!("items/{id}.toml"), format!("{COIN}formerly = ['penny']"))
    });
    assert_eq!(only_fault(content::read(&files)).message, "`penny` has become `coin` already");
}

#[test]
fn two_stacks_merge_and_what_does_not_fit_waits() {
    let content =
        read_with("items/coin.toml", format!("{COIN}formerly = ['penny', 'groat']")).unwrap();
    let follow = |items: &[(&str, u32)]| {
        let items = items.iter().map(|&(id, count)| (id.into(), count)).collect();
        let sheet = follow_renames(Sheet { items, ..Sheet::default() }, &content.catalogue);
        ["coin", "groat", "penny", "stray"].map(|id| sheet.count(id))
    };
    assert_eq!(follow(&[("penny", 2), ("groat", 3), ("coin", 4), ("stray", 5)]), [9, 0, 0, 5]);
    assert_eq!(follow(&[("penny", 5), ("coin", u32::MAX - 1)]), [u32::MAX, 0, 4, 0]);
}
