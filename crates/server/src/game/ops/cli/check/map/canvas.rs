//! Symbols and words on a picture. A label keeps clear of all that was drawn before it.

use std::f32::consts::TAU;

use bevy::prelude::*;
use farstep_shared::{game::world::EXTENT, teleport::Facing};
use image::RgbImage;
use plotters::{
    coord::Shift,
    element::{Circle, PathElement, Polygon},
    prelude::{BitMapBackend, DrawingArea, IntoDrawingArea},
    style::{Color as _, FontStyle, IntoFont, RGBColor, TextStyle, WHITE, register_font},
};

pub(super) const MAP_SIZE: u32 = 2 * EXTENT as u32;
pub(super) const INK: RGBColor = RGBColor(40, 40, 48);
const FONT: &str = "map";
/// Labels past this many would hide the map.
const MOST_LABELS: usize = 1500;

/// The square of a space that a picture shows.
#[derive(Clone, Copy)]
pub(super) struct Frame(pub Rect);

impl Frame {
    pub fn pixels_per_metre(self) -> f32 {
        MAP_SIZE as f32 / self.0.width()
    }

    /// A point off the map is drawn at its edge.
    pub fn pixel(self, point: Vec2) -> IVec2 {
        let pixel = ((point - self.0.min) * self.pixels_per_metre()).as_ivec2();
        pixel.clamp(IVec2::ZERO, IVec2::splat(MAP_SIZE as i32 - 1))
    }
}

/// They differ in shape as well as in colour.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symbol {
    Place,
    Origin,
    Arrival,
    Station,
    Gate,
    Hearth,
    Giver,
    Camp,
    Zone,
    Warning,
    Error,
}

impl Symbol {
    pub fn colour(self) -> RGBColor {
        match self {
            Self::Place | Self::Origin => INK,
            Self::Arrival => RGBColor(16, 84, 200),
            Self::Station => RGBColor(0, 112, 72),
            Self::Gate | Self::Zone => RGBColor(128, 40, 176),
            Self::Hearth | Self::Giver => RGBColor(130, 76, 10),
            Self::Camp => RGBColor(140, 36, 56),
            Self::Warning => RGBColor(214, 110, 0),
            Self::Error => RGBColor(226, 0, 0),
        }
    }

    /// How many corners it has, how far they reach, how far its sides do between them, and its turn.
    fn outline(self) -> (u8, f32, f32, f32) {
        match self {
            Self::Place | Self::Zone => (4, 0.0, 0.0, 0.0),
            Self::Origin => (5, 9.0, 0.45, 0.0),
            Self::Arrival | Self::Warning | Self::Error => (8, 5.0, 1.0, 0.0),
            Self::Station => (4, 6.0, 0.71, 0.5),
            Self::Gate => (4, 7.0, 0.71, 0.0),
            Self::Hearth => (3, 7.0, 0.5, 0.0),
            Self::Giver => (3, 7.0, 0.5, 0.5),
            Self::Camp => (4, 8.0, 0.3, 0.5),
        }
    }
}

/// Drawing into memory cannot fail, so no result is looked at.
pub(super) struct Canvas<'a> {
    area: DrawingArea<BitMapBackend<'a>, Shift>,
    symbols: Vec<IRect>,
    labels: Vec<IRect>,
}

impl<'a> Canvas<'a> {
    pub fn new(picture: &'a mut RgbImage) -> Self {
        _ = register_font(FONT, FontStyle::Normal, notosans::BOLD_TTF);
        let size = picture.dimensions();
        let area = BitMapBackend::with_buffer(picture, size).into_drawing_area();
        Self { area, symbols: Vec::new(), labels: Vec::new() }
    }

    pub fn grid(&mut self, frame: Frame) {
        let edge = MAP_SIZE as i32 - 1;
        let mut spacings = [2.0, 4.0, 10.0, 20.0, 50.0, 100.0].into_iter();
        let spacing = spacings.find(|it| it * frame.pixels_per_metre() >= 150.0).unwrap_or(200.0);
        let [first, last] = [frame.0.min, frame.0.max].map(|corner| (corner / spacing).as_ivec2());
        for metres in (first.x..=last.x).map(|line| line as f32 * spacing) {
            let at = frame.pixel(Vec2::splat(metres)).x;
            self.line(&[IVec2::new(at, 0), IVec2::new(at, edge)], INK, 0.14);
            self.text(&format!("x {metres}"), IVec2::new(at.min(edge - 50) + 4, 2), INK, 15.0);
        }
        for metres in (first.y..=last.y).map(|line| line as f32 * spacing) {
            let at = frame.pixel(Vec2::splat(metres)).y;
            self.line(&[IVec2::new(0, at), IVec2::new(edge, at)], INK, 0.14);
            self.text(&format!("z {metres}"), IVec2::new(3, at + 2), INK, 15.0);
        }
    }

    pub fn line(&self, points: &[IVec2], colour: RGBColor, opacity: f64) {
        let points: Vec<_> = points.iter().map(|&point| point.into()).collect();
        _ = self.area.draw(&PathElement::new(points, colour.mix(opacity)));
    }

    pub fn ring(&self, centre: IVec2, radius: f32, colour: RGBColor, fill: f64) {
        if fill > 0.0 {
            _ = self.area.draw(&Circle::new(centre.into(), radius, colour.mix(fill).filled()));
        }
        _ = self.area.draw(&Circle::new(centre.into(), radius, colour.mix(0.6)));
    }

    pub fn patch(&self, IRect { min, max }: IRect, colour: RGBColor, fill: f64) {
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min];
        _ = self.area.draw(&Polygon::new(corners.map(Into::into), colour.mix(fill)));
        self.line(&corners, colour, 1.0);
    }

    pub fn symbol(&mut self, symbol: Symbol, at: IVec2, facing: Option<Facing>) {
        let (corners, reach, waist, turn) = symbol.outline();
        if let Symbol::Warning | Symbol::Error = symbol {
            _ = self.area.draw(&Circle::new(at.into(), 15, symbol.colour().stroke_width(4)));
            return self.symbols.push(IRect::from_center_half_size(at, IVec2::splat(15)));
        }
        let shape = |reach: f32| -> Vec<(i32, i32)> {
            let corner = |index: u8| {
                let angle = (f32::from(index) / 2.0 + turn) * TAU / f32::from(corners);
                let length = if index.is_multiple_of(2) { reach } else { reach * waist };
                (at + (Vec2::new(angle.sin(), -angle.cos()) * length).round().as_ivec2()).into()
            };
            (0..2 * corners).map(corner).collect()
        };
        if let Some(facing) = facing {
            let ahead = (facing.rotation() * Vec3::NEG_Z).xz() * 14.0;
            self.line(&[at, at + ahead.as_ivec2()], symbol.colour(), 1.0);
        }
        if reach > 0.0 {
            _ = self.area.draw(&Polygon::new(shape(reach + 1.5), WHITE));
            _ = self.area.draw(&Polygon::new(shape(reach), symbol.colour()));
            self.symbols.push(IRect::from_center_half_size(at, IVec2::splat(reach as i32)));
        }
    }

    /// Puts a label as near to its point as there is room, with a line to the point. With no room, it is left out.
    pub fn label(&mut self, text: &str, at: IVec2, colour: RGBColor, size: f32) {
        let half = IVec2::new(self.width(text, size) / 2 + 2, size as i32 / 2);
        let place = |(distance, turn): (u8, u8)| {
            let way = Vec2::from_angle(f32::from(turn) * TAU / 16.0);
            let offset = way * (half.as_vec2() + 12.0 * f32::from(distance));
            IRect::from_center_half_size(at + offset.as_ivec2(), half)
        };
        let is_free = |area: &IRect| {
            let is_on_the_map =
                area.min.min_element() >= 0 && area.max.max_element() < MAP_SIZE as i32;
            is_on_the_map
                && self.labels.iter().chain(&self.symbols).all(|it| it.intersect(*area).is_empty())
        };
        let reach = if self.labels.len() < MOST_LABELS { 10 } else { 0 };
        let tries = (1..=reach).flat_map(|distance| (0..16).map(move |turn| (distance, turn)));
        let Some(area) = tries.map(place).find(is_free) else { return };
        self.line(&[at, at.clamp(area.min, area.max)], colour, 0.55);
        for halo in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
            self.text(text, area.min + 2 * IVec2::X + halo, WHITE, size);
        }
        self.text(text, area.min + 2 * IVec2::X, colour, size);
        self.labels.push(area);
    }

    /// From its top left corner.
    pub fn text(&self, text: &str, at: IVec2, colour: RGBColor, size: f32) {
        _ = self.area.draw_text(text, &style(size).color(&colour), at.into());
    }

    pub fn width(&self, text: &str, size: f32) -> i32 {
        self.area.estimate_text_size(text, &style(size)).unwrap_or_default().0 as i32
    }
}

fn style(size: f32) -> TextStyle<'static> {
    (FONT, size * 1.2).into_font().into()
}
