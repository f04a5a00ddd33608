//! What a teleport costs.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::requirement::Requirement;

/// Amounts of any number of currencies. A currency is a [`Requirement`] for one of it, so
/// [`CheckRequirement`](super::CheckRequirement) says who can afford a price, on the server and on clients.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Price(Vec<(Requirement, u32)>);

impl Price {
    /// So much of one currency.
    pub fn of(currency: Requirement, amount: u32) -> Self {
        let mut price = Self::default();
        price.add(currency, amount);
        price
    }

    /// Adds to the price. Two amounts of one currency become one, so that their sum is what is checked.
    pub fn add(&mut self, currency: Requirement, amount: u32) {
        let is_same = |it: &Requirement| it.kind == currency.kind && it.key == currency.key;
        match self.0.iter_mut().find(|(it, _)| is_same(it)) {
            Some((_, total)) => *total = total.saturating_add(amount),
            None if amount > 0 => self.0.push((currency, amount)),
            None => (),
        }
    }

    /// Whether it comes to nothing.
    pub fn is_free(&self) -> bool {
        self.0.is_empty()
    }

    /// Each currency, as a requirement for its whole amount.
    pub fn parts(&self) -> impl Iterator<Item = Requirement> {
        self.0.iter().map(|(currency, amount)| currency.times(*amount))
    }

    /// What a character lacks, in words; empty if it can pay.
    pub fn shortfall(&self, world: &mut World, character: Entity) -> Vec<String> {
        let lacking = self.0.iter().filter_map(|(currency, amount)| {
            let missing = currency.times(*amount).missing(world, character)?;
            Some(currency.times(missing).text)
        });
        lacking.collect()
    }
}

impl FromIterator<(Requirement, u32)> for Price {
    fn from_iter<I: IntoIterator<Item = (Requirement, u32)>>(parts: I) -> Self {
        let mut price = Self::default();
        for (currency, amount) in parts {
            price.add(currency, amount);
        }
        price
    }
}

/// What a network charges for a trip. The station menu shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Fare {
    /// One of what it is paid in.
    pub currency: Requirement,
    /// The price of any trip.
    #[serde(default)]
    pub base: u32,
    /// What each kilometre on the map adds.
    #[serde(default)]
    pub per_km: f32,
}

impl Fare {
    /// A fare of `base` and `per_km` of this currency.
    pub fn new(currency: Requirement, base: u32, per_km: f32) -> Self {
        Self { currency, base, per_km }
    }

    /// The price of a trip of this length, rounded up.
    pub fn for_distance(&self, metres: f32) -> Price {
        let for_distance = (self.per_km * metres / 1000.0).ceil() as u32;
        Price::of(self.currency.clone(), self.base.saturating_add(for_distance))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coin() -> Requirement {
        Requirement::new("items", "coin", "Coin")
    }

    #[test]
    fn a_fare_is_rounded_up() {
        let fare = |base, metres| {
            Fare::new(coin(), base, 3.0).for_distance(metres).parts().next().map(|it| it.amount)
        };
        let prices = [fare(2, 0.0), fare(2, 1.0), fare(2, 1000.0), fare(2, 1001.0), fare(0, 0.0)];
        assert_eq!(prices, [Some(2), Some(3), Some(5), Some(6), None]);
    }

    #[test]
    fn amounts_of_one_currency_add_up() {
        let price = Price::from_iter([(coin(), 2), (coin(), 3)]);
        assert_eq!(price.parts().map(|it| it.text).collect::<Vec<_>>(), ["5 × Coin"]);
    }
}
