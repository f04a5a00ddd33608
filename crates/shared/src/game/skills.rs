use serde::{Deserialize, Serialize};

use crate::id::id_type;

id_type!(SkillId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Level(pub u32);

impl Level {
    pub const HIGHEST: Self = Self(99);

    /// The experience at which this level is reached.
    pub fn threshold(self) -> Experience {
        Experience(10 * self.0.saturating_sub(1).pow(2))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Experience(pub u32);

impl Experience {
    pub fn level(self) -> Level {
        Level((self.0 / 10).isqrt() + 1).min(Level::HIGHEST)
    }

    /// The experience still needed for the next level, and the share of the way already come.
    pub fn to_next_level(self) -> Option<(Experience, f32)> {
        let level = self.level();
        let (from, to) = (level.threshold().0, Level(level.0 + 1).threshold().0);
        (level < Level::HIGHEST)
            .then(|| (Self(to - self.0), (self.0 - from) as f32 / (to - from) as f32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_begins_at_its_threshold() {
        for level in (2..=99).map(Level) {
            assert_eq!(level.threshold().level(), level);
            assert_eq!(Experience(level.threshold().0 - 1).level(), Level(level.0 - 1));
        }
        assert_eq!(Experience(u32::MAX).level(), Level::HIGHEST);
    }
}
