//! What a message can take as an argument.

use std::borrow::Cow;

use fluent_bundle::FluentValue;

use crate::teleport::WorldId;

/// A number stays a number, so that a message can choose a plural by it. Text is never read as Fluent.
pub trait Argument {
    fn value(&self) -> FluentValue<'static>;
}

impl<T: Argument + ?Sized> Argument for &T {
    fn value(&self) -> FluentValue<'static> {
        T::value(self)
    }
}

macro_rules! arguments {
    ($convert:expr; $($kind:ty),+) => {
        $(impl Argument for $kind {
            fn value(&self) -> FluentValue<'static> {
                $convert(self)
            }
        })+
    };
}

arguments!(FluentValue::from; u8, u16, u32, u64, usize, i32, i64, f64);
arguments!(|it: &Self| it.to_string().into(); str, String, Cow<'_, str>, WorldId);
