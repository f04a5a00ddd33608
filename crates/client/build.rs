//! Cuts the icon font down to the icons that the game shows. The whole font would be 400 kB of the page.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "game")]
    {
        macro_rules! icons {
            ($($name:ident,)*) => { [$(lucide_icons::Icon::$name.unicode(),)*] };
        }
        let glyphs = include!("src/game/view/icon/names.rs");
        let font = font_subset::Font::opentype(lucide_icons::LUCIDE_FONT_BYTES)?;
        let folder = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
        std::fs::write(folder.join("icons.ttf"), font.subset(&glyphs.into())?.to_opentype())?;
    }
    Ok(())
}
