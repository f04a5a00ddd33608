//! Chooses the scene's scale by trial. Frame times are all that every platform tells, and they show neither how much
//! room a frame has under vsync, nor whether pixels are what makes it slow.

use std::time::Duration;

/// From the sharpest.
const SCALES: [f32; 5] = [1.0, 0.85, 0.7, 0.6, 0.5];
const COARSEST: usize = SCALES.len() - 1;
/// A scale is judged by the median of at least this long, and this many frames.
const SAMPLE: (Duration, usize) = (Duration::from_millis(400), 5);
/// Blur is kept only if it makes frames quick, or takes at least this share off them.
const LEAST_GAIN: f32 = 0.1;
/// A sharper scale is kept if it adds no more than this share to a frame that was slow anyway.
const NOISE: f32 = 0.02;
/// The pause after a trial. It doubles with each that fails, up to the second.
const PAUSES: (Duration, Duration) = (Duration::from_secs(8), Duration::from_secs(128));

#[derive(Default)]
pub struct Governor {
    /// Into `SCALES`.
    step: usize,
    frames: Vec<Duration>,
    trial: Option<Trial>,
    lowering: Pause,
    raising: Pause,
}

/// The step that was left, and a frame's time there.
#[derive(Clone, Copy)]
struct Trial {
    from: usize,
    before: Duration,
}

#[derive(Default)]
struct Pause {
    length: Duration,
    left: Duration,
}

impl Pause {
    fn lengthen(&mut self) {
        self.length = (2 * self.length).clamp(PAUSES.0, PAUSES.1);
        self.left = self.length;
    }
}

impl Governor {
    pub fn scale(&self) -> f32 {
        SCALES[self.step]
    }

    /// A frame is slow if it takes longer than `budget`.
    pub fn note(&mut self, frame: Duration, budget: Duration) {
        for pause in [&mut self.lowering, &mut self.raising] {
            pause.left = pause.left.saturating_sub(frame);
        }
        self.frames.push(frame);
        if self.frames.len() >= SAMPLE.1 && self.frames.iter().sum::<Duration>() >= SAMPLE.0 {
            let middle = self.frames.len() / 2;
            let median = *self.frames.select_nth_unstable(middle).1;
            self.frames.clear();
            self.judge(median, median > budget);
        }
    }

    fn judge(&mut self, frame: Duration, is_slow: bool) {
        let here = Some(Trial { from: self.step, before: frame });
        match self.trial.take() {
            Some(Trial { from, before }) if from > self.step => {
                if is_slow && frame > before.mul_f32(1.0 + NOISE) {
                    self.step = from;
                    self.raising.lengthen();
                } else {
                    self.raising = Pause::default();
                }
            }
            // Under vsync, one step down may gain nothing where two would.
            trial @ Some(_) if is_slow && self.step < COARSEST => {
                (self.trial, self.step) = (trial, self.step + 1);
            }
            Some(Trial { from, before }) if is_slow && frame > before.mul_f32(1.0 - LEAST_GAIN) => {
                self.step = from;
                self.lowering.lengthen();
            }
            Some(_) => {
                self.lowering = Pause::default();
                self.raising.lengthen();
            }
            None if is_slow && self.step < COARSEST && self.lowering.left.is_zero() => {
                (self.trial, self.step) = (here, self.step + 1);
            }
            None if self.step > 0 && self.raising.left.is_zero() => {
                (self.trial, self.step) = (here, self.step - 1);
            }
            None => (),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: Duration = Duration::from_millis(22);

    /// The scale of each frame in so many seconds, on a machine whose frames take `millis` at each scale.
    fn play(governor: &mut Governor, seconds: f32, millis: impl Fn(f32) -> f32) -> Vec<f32> {
        let (mut scales, mut clock) = (Vec::new(), 0.0);
        while clock < seconds {
            let frame = millis(governor.scale()) / 1000.0;
            scales.push(governor.scale());
            governor.note(Duration::from_secs_f32(frame), BUDGET);
            clock += frame;
        }
        scales
    }

    fn share_at(scales: &[f32], scale: f32) -> f32 {
        scales.iter().filter(|&&it| it == scale).count() as f32 / scales.len() as f32
    }

    fn under_vsync(millis: f32) -> f32 {
        (millis / 16.7).ceil() * 16.7
    }

    #[test]
    fn a_quick_machine_is_never_blurred_by_its_hitches() {
        let mut governor = Governor::default();
        for _ in 0..100 {
            assert_eq!(share_at(&play(&mut governor, 0.3, |_| 16.7), 1.0), 1.0);
            governor.note(Duration::from_millis(900), BUDGET);
        }
    }

    #[test]
    fn a_slow_gpu_gets_the_sharpest_scale_that_keeps_up_and_seldom_stutters() {
        let machine = |scale: f32| under_vsync(30.0 * scale * scale);
        let mut governor = Governor::default();
        play(&mut governor, 2.0, machine);
        assert_eq!(governor.scale(), 0.7);
        assert!(share_at(&play(&mut governor, 600.0, machine), 0.7) > 0.99);
    }

    #[test]
    fn a_software_renderer_gets_the_coarsest() {
        let machine = |scale: f32| 30.0 + 90.0 * scale * scale;
        let mut governor = Governor::default();
        play(&mut governor, 4.0, machine);
        assert!(share_at(&play(&mut governor, 600.0, machine), 0.5) > 0.98);
    }

    #[test]
    fn frames_that_fewer_pixels_do_not_shorten_stay_sharp() {
        assert!(share_at(&play(&mut Governor::default(), 600.0, |_| 33.3), 1.0) > 0.97);
    }

    #[test]
    fn the_scene_sharpens_again_when_pixels_no_longer_slow_it() {
        for millis in [16.7, 33.3] {
            let mut governor = Governor::default();
            play(&mut governor, 600.0, |scale| 100.0 * scale * scale);
            assert_eq!(governor.scale(), 0.5);
            play(&mut governor, 140.0, |_| millis);
            assert!(share_at(&play(&mut governor, 600.0, |_| millis), 1.0) > 0.97, "{millis}");
        }
    }
}
