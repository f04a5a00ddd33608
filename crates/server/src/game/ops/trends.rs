//! The last hour of teleports and step times, for the dashboard.

use std::{collections::VecDeque, time::Duration};

use serde::Serialize;

/// The time that one sample covers.
pub(super) const PERIOD: Duration = Duration::from_secs(30);
const SAMPLES: usize = 120;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(super) struct Sample {
    pub teleports: u32,
    pub refusals: u32,
    pub mean_step_ms: f32,
    pub longest_step_ms: f32,
    #[serde(skip)]
    steps: u32,
}

#[derive(Default)]
pub(super) struct Trends {
    /// The oldest is first, and the last is still filling.
    samples: VecDeque<Sample>,
    /// How many periods have begun.
    periods: u64,
}

impl Trends {
    /// `uptime` is the real time since the server started, so a stall shows as samples with nothing in them.
    pub fn sample(&mut self, uptime: Duration) -> &mut Sample {
        let periods = self.periods.max(uptime.as_secs() / PERIOD.as_secs() + 1);
        let begun = (periods - self.periods).min(SAMPLES as u64) as usize;
        self.periods = periods;
        self.samples.extend(std::iter::repeat_n(Sample::default(), begun));
        self.samples.drain(..self.samples.len().saturating_sub(SAMPLES));
        self.samples.back_mut().expect("a period has begun")
    }

    pub fn samples(&self) -> Vec<Sample> {
        self.samples.iter().copied().collect()
    }
}

impl Sample {
    pub fn count_step(&mut self, time: Duration) {
        let ms = time.as_secs_f32() * 1000.0;
        self.steps += 1;
        self.mean_step_ms += (ms - self.mean_step_ms) / self.steps as f32;
        self.longest_step_ms = self.longest_step_ms.max(ms);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_an_hour_and_shows_a_stall_as_a_gap() {
        let mut trends = Trends::default();
        [2, 4]
            .into_iter()
            .for_each(|ms| trends.sample(Duration::ZERO).count_step(Duration::from_millis(ms)));
        trends.sample(2 * PERIOD).teleports += 1;
        let [first, gap, last] = trends.samples()[..] else { panic!("{:?}", trends.samples()) };
        assert_eq!(
            (first.mean_step_ms, first.longest_step_ms, gap, last.teleports),
            (3.0, 4.0, Sample::default(), 1)
        );

        trends.sample(Duration::from_secs(3600) + PERIOD);
        assert_eq!((trends.samples().len(), trends.samples()[0]), (SAMPLES, last));
    }
}
