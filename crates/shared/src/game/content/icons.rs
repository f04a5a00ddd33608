use std::{cell::Cell, io::Cursor};

use image::{ImageFormat, ImageReader, Limits};
use thiserror::Error;

use super::files::Unreadable;

/// Every client fetches every icon.
pub(super) const MOST_ICON_BYTES: usize = 8 << 20;

/// A client holds them decoded, at four bytes a pixel, however well they were compressed.
pub(super) const MOST_PIXELS: u64 = 256 << 20;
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

/// Decodes the whole picture, as a client will, and adds it to the `pixels` of those before it.
pub(super) fn check(bytes: &[u8], pixels: &Cell<u64>) -> Result<(), BadIcon> {
    // The content is refused for the sum, which is the fault of no one icon.
    if pixels.get() > MOST_PIXELS {
        return Ok(());
    }
    let mut limits = Limits::default();
    limits.max_image_width = Some(WIDEST_ICON);
    limits.max_image_height = Some(WIDEST_ICON);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    reader.limits(limits);
    match reader.decode() {
        Ok(icon) => {
            pixels.update(|pixels| pixels + u64::from(icon.width() * icon.height()));
            Ok(())
        }
        Err(image::ImageError::Limits(_)) => Err(BadIcon::TooWide),
        Err(_) => Err(BadIcon::NotPng),
    }
}
