//! Ids that are text in a content file and a type of their own in code.

macro_rules! id_type {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Eq, serde::Serialize, serde::Deserialize, bevy::reflect::Reflect)]
        pub struct $name(std::borrow::Cow<'static, str>);

        impl $name {
            /// An id that is known at compile time.
            pub const fn from_static(id: &'static str) -> Self {
                Self(std::borrow::Cow::Borrowed(id))
            }

            /// The id as it is written in files and consoles.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.0.len() == other.0.len() && self.cmp(other).is_eq()
            }
        }

        impl Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                $crate::id::compare(&self.0, &other.0)
            }
        }

        impl PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                self.as_str().hash(hasher);
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.to_owned().into())
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id.into())
            }
        }

        impl std::borrow::Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

pub(crate) use id_type;

/// The order of `str`. An empty one points at no memory, which makes `memcmp` with AVX-512 many times slower, and the
/// main space's id is both empty and the most compared.
#[inline]
pub(crate) fn compare(a: &str, b: &str) -> std::cmp::Ordering {
    if a.is_empty() || b.is_empty() { a.len().cmp(&b.len()) } else { a.cmp(b) }
}

/// An id as the first words of a sentence.
pub(crate) fn title(id: &str) -> String {
    let mut letters = id.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, RandomState};

    use crate::teleport::SpaceId;

    #[test]
    fn an_id_compares_and_hashes_as_its_text_does() {
        let (texts, hasher) = (["", "a", "ab", "b", "é"], RandomState::new());
        for (a, b) in texts.into_iter().flat_map(|a| texts.map(|b| (a, b))) {
            let ids = (SpaceId::from_static(a), SpaceId::from(b));
            assert_eq!((ids.0 == ids.1, ids.0.cmp(&ids.1)), (a == b, a.cmp(b)));
            assert_eq!(hasher.hash_one(ids.1), hasher.hash_one(b));
        }
    }
}
