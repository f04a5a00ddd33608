//! Lists that are encoded once, however many clients are sent parts of them.

use std::{marker::PhantomData, ops::Range};

use bevy::prelude::*;
use bevy_replicon::postcard_utils;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

/// Values end to end, as they travel.
#[derive(Clone, Debug)]
pub struct Encoded<T>(Vec<u8>, PhantomData<T>);

/// Where one value lies in the list that it was pushed onto.
#[derive(Clone, Debug)]
pub struct Span(Range<usize>);

impl<T> Encoded<T> {
    pub fn push(&mut self, value: &T) -> Result<Span>
    where
        T: Serialize,
    {
        let start = self.0.len();
        postcard_utils::to_extend_mut(value, &mut self.0)?;
        Ok(Span(start..self.0.len()))
    }

    /// Appends one of another list's values.
    pub fn copy(&mut self, other: &Self, span: &Span) {
        self.0.extend_from_slice(&other.0[span.0.clone()]);
    }

    /// Moves the values to a list of just their size. This one keeps its room.
    pub fn take(&mut self) -> Self {
        let taken = Self(self.0.clone(), PhantomData);
        self.0.clear();
        taken
    }

    /// It ends early at bytes that make no sense.
    pub fn iter(&self) -> impl Iterator<Item = T>
    where
        T: DeserializeOwned,
    {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || postcard_utils::from_buf(&mut rest).ok())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

impl Span {
    /// In bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

impl<T> Default for Encoded<T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

// A derive would visit the bytes one by one.
impl<T> Serialize for Encoded<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de, T> Deserialize<'de> for Encoded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(bytes.to_vec(), PhantomData))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn travel(list: &Encoded<String>) -> Vec<u8> {
        let mut bytes = Vec::new();
        postcard_utils::to_extend_mut(list, &mut bytes).unwrap();
        bytes
    }

    fn arrive(mut bytes: &[u8]) -> Option<Vec<String>> {
        Some(postcard_utils::from_buf::<Encoded<_>, _>(&mut bytes).ok()?.iter().collect())
    }

    #[test]
    fn copies_arrive_as_the_values_that_were_pushed() {
        let (mut all, mut some) = (Encoded::default(), Encoded::default());
        let spans = ["one", "", "three"].map(|word| all.push(&String::from(word)).unwrap());
        [2, 1, 2].into_iter().for_each(|index| some.copy(&all, &spans[index]));
        assert_eq!(arrive(&travel(&some.take())).unwrap(), ["three", "", "three"]);
        assert!(some.is_empty());
    }

    #[test]
    fn no_length_is_trusted() {
        assert_eq!(arrive(&[0xff, 0xff, 0xff, 0xff, 0x7f, 1, b'a']), None);
        assert_eq!(arrive(&[4, 1, b'a', 9, b'b']).unwrap(), ["a"]);
    }
}
