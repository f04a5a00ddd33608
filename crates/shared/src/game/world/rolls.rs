//! The random numbers that place props and shape models.
//!
//! Every client and server must draw the same ones for ever, which no library promises across its
//! versions. The generator is WyRand.

pub struct Rolls(u64);

impl Rolls {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// From 0 to just under 1.
    pub fn roll(&mut self) -> f32 {
        loop {
            let share = (self.bits() >> 1) as f32 / (1_u64 << 63) as f32;
            if share < 1.0 {
                return share;
            }
        }
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0x8bb8_4b93_962e_acc9);
        (product ^ (product >> 64)) as u64
    }
}
