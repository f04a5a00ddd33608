use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits};
use thiserror::Error;

use super::files::Unreadable;

/// Every client downloads every icon at login.
pub const MOST_ICON_BYTES: usize = 8 << 20;

const WIDEST_ICON: u32 = 1024;

#[derive(Debug, Error)]
pub(super) enum BadIcon {
    #[error(transparent)]
    Unreadable(Unreadable),
    #[error("it is over {WIDEST_ICON} pixels on a side")]
    TooWide,
    #[error("it is not a PNG image")]
    NotPng,
}

/// Decodes the whole picture, as a client will.
pub(super) fn check(bytes: &[u8]) -> Result<(), BadIcon> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(WIDEST_ICON);
    limits.max_image_height = Some(WIDEST_ICON);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    reader.limits(limits);
    match reader.decode() {
        Ok(_) => Ok(()),
        Err(image::ImageError::Limits(_)) => Err(BadIcon::TooWide),
        Err(_) => Err(BadIcon::NotPng),
    }
}
