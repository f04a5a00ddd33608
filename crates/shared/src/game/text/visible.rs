//! Lines that show as what they are.

use unicode_normalization::char::{canonical_combining_class, is_combining_mark};

/// The most marks that one letter keeps, and the most of those that stack as accents do. Burmese and
/// pointed Hebrew need this many.
const MOST_MARKS: usize = 6;
const MOST_ACCENTS: usize = 4;
/// The tags that make a black flag a region's, with the one that ends them.
const MOST_TAGS: usize = 8;

/// Text as one line with single spaces, and no control or direction character. So it cannot forge a
/// second line, or turn round the name that stands before it.
pub fn one_line(text: &str) -> String {
    let is_dropped = |c: char| {
        let steers = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        steers || (c.is_control() && !c.is_whitespace())
    };
    text.replace(is_dropped, "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// [`one_line`], less what draws nothing and the marks that no script would pile on one letter. The joiners
/// and selectors that shape a letter or an emoji stay with it.
pub fn visible_line(text: &str) -> String {
    let line = one_line(&text.replace(is_blank, " "));
    let words = line.split(' ').map(visible_word).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

fn visible_word(word: &str) -> String {
    let (mut kept, mut base, mut attached) = (String::new(), None, Vec::new());
    for c in word.chars() {
        if !(is_ignorable(c) || is_combining_mark(c)) {
            base = Some(c);
            attached.clear();
            kept.push(c);
        } else if base.is_some_and(|base| may_attach(c, base, &attached)) {
            attached.push(c);
            kept.push(c);
        }
    }
    kept
}

fn may_attach(c: char, base: char, attached: &[char]) -> bool {
    let is_accent = |c: char| canonical_combining_class(c) != 0;
    let count = |wanted: &dyn Fn(char) -> bool| attached.iter().filter(|&&it| wanted(it)).count();
    match c {
        '\u{e0020}'..='\u{e007f}' => base == '\u{1f3f4}' && attached.len() < MOST_TAGS,
        _ if count(&|it| it == c) >= 2 || attached.len() >= MOST_MARKS => false,
        '\u{200c}' | '\u{200d}' | '\u{180b}'..='\u{180f}' => !base.is_ascii(),
        // A keycap is a digit, a selector and a mark.
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' => {
            attached.is_empty() && !base.is_ascii_alphabetic()
        }
        _ if is_ignorable(c) => false,
        _ => !is_accent(c) || count(&is_accent) < MOST_ACCENTS,
    }
}

/// It takes up room as a space does, and is no white space to Unicode.
fn is_blank(c: char) -> bool {
    matches!(c, '\u{2800}' | '\u{3164}' | '\u{ffa0}' | '\u{fffc}' | '\u{1d159}')
}

/// Unicode's default ignorable code points, and the controls for annotations and hieroglyphs.
fn is_ignorable(c: char) -> bool {
    matches!(c,
        '\u{ad}' | '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
        | '\u{fff0}'..='\u{fffb}' | '\u{13430}'..='\u{1343f}' | '\u{1bca0}'..='\u{1bca3}'
        | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}
