//! The key to the map, and the findings by number.

use bevy::prelude::*;
use farstep_shared::game::{
    content::{Faults, Severity},
    text::one_line,
};
use plotters::style::RGBColor;

use super::canvas::{Canvas, INK, MAP_SIZE, Symbol};
use crate::game::ops::land_map::{BLOCKED, TOO_STEEP};

const TEXT: f32 = 19.0;
const LINE: i32 = 28;
const WIDTH: i32 = 560;

pub(super) fn draw(faults: &Faults, canvas: &mut Canvas, corner: IVec2) {
    let bottom = draw_key(canvas, corner);
    let mut at = corner.with_y(bottom + LINE);
    let count = faults.listed.len() + faults.unlisted();
    canvas.text(&format!("Findings: {count}"), at, INK, 26.0);
    at.y += 3 * LINE / 2;
    for (fault, number) in faults.listed.iter().zip(1..) {
        let lines = wrap(canvas, &one_line(&fault.message));
        if at.y + LINE * (lines.len() as i32 + 3) > MAP_SIZE as i32 {
            return canvas.text(&format!("and {} more", count + 1 - number), at, INK, TEXT);
        }
        let (symbol, word) = match fault.severity {
            Severity::Error => (Symbol::Error, "error"),
            Severity::Warning => (Symbol::Warning, "warning"),
        };
        let heading = format!("#{number} {word}: {}:{}", one_line(&fault.file), fault.line);
        canvas.text(&heading, at, symbol.colour(), TEXT);
        for line in lines {
            at.y += LINE - 4;
            canvas.text(&line, at, INK, TEXT);
        }
        at.y += LINE + 8;
    }
}

/// Returns where it ends.
fn draw_key(canvas: &mut Canvas, corner: IVec2) -> i32 {
    let mut rows = (0..).map(|row| corner + IVec2::new(12, 10 + row * LINE));
    let mut row = |canvas: &Canvas, words: &str| {
        let at = rows.next().unwrap_or_default();
        canvas.text(words, at + IVec2::new(26, -10), INK, TEXT);
        at
    };
    for (symbol, words) in [
        (Symbol::Arrival, "arrival, with a tick the way it faces"),
        (Symbol::Station, "station"),
        (Symbol::Gate, "gate, with a line to where it leads"),
        (Symbol::Origin, "start, home, respawn"),
        (Symbol::Hearth, "hearth"),
        (Symbol::Giver, "quest giver"),
        (Symbol::Camp, "camp"),
    ] {
        let at = row(canvas, words);
        canvas.symbol(symbol, at, None);
    }
    for (symbol, fill, words) in [
        (Symbol::Camp, 0.25, "where its monsters attack unprovoked"),
        (Symbol::Station, 0.0, "safe from monsters"),
        (Symbol::Arrival, 0.0, "scatter"),
    ] {
        canvas.ring(row(canvas, words), 10.0, symbol.colour(), fill);
    }
    let solid = |[red, green, blue]: [u8; 3]| (RGBColor(red, green, blue), 1.0);
    let mut bottom = 0;
    for ((colour, fill), words) in [
        ((Symbol::Zone.colour(), 0.18), "zone that no teleport leaves"),
        (solid(TOO_STEEP), "too steep to stand on"),
        (solid(BLOCKED), "props"),
    ] {
        let area = IRect::from_center_half_size(row(canvas, words), IVec2::splat(9));
        canvas.patch(area, colour, fill);
        bottom = area.max.y;
    }
    bottom
}

fn wrap(canvas: &Canvas, text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| canvas.width(&format!("{line} {word}"), TEXT) <= WIDTH)
        {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}
