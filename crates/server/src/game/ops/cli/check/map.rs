//! The island from above, for a designer: all that the content puts on it, and every finding.

mod canvas;
mod features;
mod land;
mod legend;

use std::path::Path;

use bevy::prelude::*;
use farstep_shared::game::content::{Severity, Survey};
use image::{ImageError, ImageFormat, RgbImage};
use thiserror::Error;

use canvas::{Canvas, MAP_SIZE, Symbol};
use features::Feature;

const LEGEND_WIDTH: u32 = 620;

#[derive(Debug, Error)]
pub enum MapError {
    #[error("its name must end in .png")]
    NotPng,
    #[error(transparent)]
    Image(#[from] ImageError),
}

pub(super) fn draw(survey: &Survey, path: &Path) -> Result<(), MapError> {
    if ImageFormat::from_path(path).ok() != Some(ImageFormat::Png) {
        return Err(MapError::NotPng);
    }
    let mut picture =
        RgbImage::from_pixel(MAP_SIZE + LEGEND_WIDTH, MAP_SIZE, [250, 248, 242].into());
    land::paint(&survey.ground, &mut picture);

    let mut canvas = Canvas::new(&mut picture);
    canvas.grid();
    features::draw_areas(survey, &mut canvas);
    let features = features::list(survey);
    for Feature { symbol, at, facing, .. } in &features {
        canvas.symbol(*symbol, canvas::pixel(*at), *facing);
    }
    for (fault, number) in survey.faults.listed.iter().zip(1..) {
        let symbol =
            if fault.severity == Severity::Error { Symbol::Error } else { Symbol::Warning };
        if let Some(at) = fault.spot.map(canvas::pixel) {
            canvas.symbol(symbol, at, None);
            canvas.label(&format!("#{number}"), at, symbol.colour(), 24.0);
        }
    }
    for Feature { symbol, at, label, .. } in features.iter().filter(|it| !it.label.is_empty()) {
        let size = if *symbol == Symbol::Place { 22.0 } else { 15.0 };
        canvas.label(label, canvas::pixel(*at), symbol.colour(), size);
    }
    legend::draw(&survey.faults, &mut canvas, IVec2::new(MAP_SIZE as i32 + 24, 24));
    drop(canvas);
    Ok(picture.save_with_format(path, ImageFormat::Png)?)
}
