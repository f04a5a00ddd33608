//! Each space from above, for a designer: all that the content puts on it, and every finding.

mod canvas;
mod features;
mod legend;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use canvas::{Canvas, Frame, MAP_SIZE, Symbol};
use farstep_shared::game::{
    content::{Severity, Survey},
    world::Ground,
};
use features::Feature;
use image::{ImageError, ImageFormat, RgbImage};
use thiserror::Error;

use crate::game::ops::land_map;

const LEGEND_WIDTH: u32 = 620;

#[derive(Debug, Error)]
pub enum MapError {
    #[error("its name must end in .png")]
    NotPng,
    #[error(transparent)]
    Image(#[from] ImageError),
}

/// The island goes into this file. Each other space goes beside it, as `map.inn.png` beside `map.png`.
pub(super) fn draw(survey: &Survey, path: &Path) -> Result<(), MapError> {
    if ImageFormat::from_path(path).ok() != Some(ImageFormat::Png) {
        return Err(MapError::NotPng);
    }
    survey.grounds.iter().try_for_each(|ground| draw_space(survey, ground, &path_for(ground, path)))
}

pub(super) fn path_for(ground: &Ground, islands: &Path) -> PathBuf {
    match ground.space.is_main() {
        true => islands.into(),
        false => islands.with_extension(format!("{}.png", ground.space.id)),
    }
}

fn draw_space(survey: &Survey, ground: &Ground, path: &Path) -> Result<(), MapError> {
    let (space, frame) = (&ground.space, Frame(ground.land.landscape().map_area()));
    let mut picture =
        RgbImage::from_pixel(MAP_SIZE + LEGEND_WIDTH, MAP_SIZE, [250, 248, 242].into());
    land_map::paint(ground, &mut picture);

    let mut canvas = Canvas::new(&mut picture);
    canvas.grid(frame);
    features::draw_areas(survey, space, frame, &mut canvas);
    let features = features::list(survey, space);
    for Feature { symbol, at, facing, .. } in &features {
        canvas.symbol(*symbol, frame.pixel(*at), *facing);
    }
    for (fault, number) in survey.faults.listed.iter().zip(1..) {
        let symbol =
            if fault.severity == Severity::Error { Symbol::Error } else { Symbol::Warning };
        if let Some(at) =
            fault.spot.as_ref().filter(|it| it.0 == *space).map(|it| frame.pixel(it.1))
        {
            canvas.symbol(symbol, at, None);
            canvas.label(&format!("#{number}"), at, symbol.colour(), 24.0);
        }
    }
    for Feature { symbol, at, label, .. } in features.iter().filter(|it| !it.label.is_empty()) {
        let size = if *symbol == Symbol::Place { 22.0 } else { 15.0 };
        canvas.label(label, frame.pixel(*at), symbol.colour(), size);
    }
    legend::draw(&survey.faults, &mut canvas, IVec2::new(MAP_SIZE as i32 + 24, 24));
    drop(canvas);
    Ok(picture.save_with_format(path, ImageFormat::Png)?)
}
