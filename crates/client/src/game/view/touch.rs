//! Tells a tap, a hold, a swipe and a pinch apart.
//!
//! Bevy presses a pointer as soon as a finger lands, which would walk or cast at the start of every
//! swipe. So the game has a pointer of its own, [`FINGER`]. It moves to where a gesture starts, and is
//! pressed only once that has turned out to be a tap. Whatever a click does, a tap then does too.

use std::{collections::VecDeque, time::Duration};

use bevy::{
    camera::RenderTarget,
    input::touch::TouchPhase,
    picking::{
        PickingSystems,
        hover::HoverMap,
        input::PointerInputSettings,
        pointer::{Location, PointerAction, PointerId, PointerInput},
    },
    prelude::*,
    window::WindowRef,
};

/// Rests where the latest gesture started.
pub(super) const FINGER: PointerId = PointerId::Touch(0);
/// A finger that strays no farther than this has not moved, in logical pixels.
const SLOP: f32 = 10.0;
const HOLD: Duration = Duration::from_millis(450);
/// Touches carry no time, so a slow frame counts for no more than this. Otherwise a tap that spans two
/// frames would pass for a hold.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
/// Fingers that have been still for this long give way to a new one. Their lifting may never have been
/// reported.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    app.world_mut().spawn(FINGER);
    app.insert_resource(PointerInputSettings { is_touch_enabled: false, ..default() })
        .init_resource::<Gesture>()
        .add_observer(scroll)
        .add_systems(First, recognise.in_set(PickingSystems::Input))
        .add_systems(PreUpdate, deliver.in_set(PickingSystems::PostHover));
}

/// One finger has moved. It bubbles up from the node that the gesture started on. On the world, its
/// entity is the window.
#[derive(EntityEvent)]
#[entity_event(propagate, auto_propagate)]
pub(super) struct Swiped {
    pub entity: Entity,
    pub from: Vec2,
    pub to: Vec2,
    /// Whether the gesture set out more across the screen than up or down it.
    pub is_sideways: bool,
}

/// Two fingers have moved. It bubbles as [`Swiped`] does.
#[derive(EntityEvent)]
#[entity_event(propagate, auto_propagate)]
pub(super) struct Pinched {
    pub entity: Entity,
    /// The point midway between the fingers, before the move.
    pub from: Vec2,
    pub to: Vec2,
    /// How many times farther apart they now are.
    pub spread: f32,
}

/// On a button that floats in the world: a swipe or a pinch that starts on it is the world's.
#[derive(Component)]
pub(super) struct InTheWorld;

/// All that happens from the first finger's landing to the last one's lifting.
#[derive(Resource, Default)]
pub(super) struct Gesture {
    /// The id and the position of each finger that is down. A third is ignored.
    fingers: Vec<(u64, Vec2)>,
    phase: Phase,
    /// The time since a finger last landed or swiped.
    stillness: Duration,
    /// What the gesture started on.
    target: Option<Entity>,
    /// This frame's, until the target is known.
    motions: Vec<Motion>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Resting,
    Moving {
        is_sideways: bool,
    },
}

enum Motion {
    Swipe { from: Vec2, to: Vec2, is_sideways: bool },
    Pinch { from: Vec2, to: Vec2, spread: f32 },
}

impl Gesture {
    /// Whether a finger has rested for long enough to ask for a tooltip.
    pub fn is_hold(&self) -> bool {
        !self.fingers.is_empty() && self.phase == Phase::Resting && self.stillness >= HOLD
    }

    /// Returns whether this starts a new gesture.
    fn land(&mut self, id: u64, at: Vec2) -> bool {
        let is_new = self.fingers.is_empty()
            || self.stillness >= FORGOTTEN_AFTER
            || self.fingers.iter().any(|finger| finger.0 == id);
        if is_new {
            *self = Self { fingers: vec![(id, at)], ..default() };
        } else if self.fingers.len() == 1 {
            self.fingers.push((id, at));
            (self.phase, self.stillness) = (Phase::Moving { is_sideways: false }, Duration::ZERO);
        }
        is_new
    }

    fn slide(&mut self, id: u64, to: Vec2) {
        let Some(index) = self.fingers.iter().position(|finger| finger.0 == id) else { return };
        let from = self.fingers[index].1;
        let is_sideways = match self.phase {
            Phase::Resting if from.distance(to) <= SLOP => return,
            Phase::Resting => (to.x - from.x).abs() > (to.y - from.y).abs(),
            Phase::Moving { is_sideways } => is_sideways,
        };
        (self.phase, self.stillness) = (Phase::Moving { is_sideways }, Duration::ZERO);
        self.fingers[index].1 = to;
        self.motions.push(match self.fingers.get(1 - index) {
            None => Motion::Swipe { from, to, is_sideways },
            Some(&(_, other)) => Motion::Pinch {
                from: from.midpoint(other),
                to: to.midpoint(other),
                spread: to.distance(other).max(SLOP) / from.distance(other).max(SLOP),
            },
        });
    }

    /// Returns where the finger tapped, if it did.
    fn lift(&mut self, id: u64) -> Option<Vec2> {
        let is_tap = self.phase == Phase::Resting && !self.is_hold();
        let index = self.fingers.iter().position(|finger| finger.0 == id)?;
        Some(self.fingers.remove(index).1).filter(|_| is_tap)
    }
}

/// Bevy finds what is under a pointer once a frame, so a second gesture waits for the next frame.
fn recognise(
    time: Res<Time<Real>>,
    mut touches: MessageReader<TouchInput>,
    mut waiting: Local<VecDeque<TouchInput>>,
    mut gesture: ResMut<Gesture>,
    mut inputs: MessageWriter<PointerInput>,
) {
    waiting.extend(touches.read());
    while let Some(TouchInput { phase, position, window, id, .. }) = waiting.pop_front() {
        let mut send = |position, action| {
            if let Some(target) = RenderTarget::Window(WindowRef::Entity(window)).normalize(None) {
                inputs.write(PointerInput::new(FINGER, Location { target, position }, action));
            }
        };
        let was_touching = !gesture.fingers.is_empty();
        match phase {
            TouchPhase::Started => {
                if gesture.land(id, position) {
                    send(position, PointerAction::Move { delta: Vec2::ZERO });
                }
            }
            TouchPhase::Moved => gesture.slide(id, position),
            TouchPhase::Ended => {
                if let Some(tap) = gesture.lift(id) {
                    send(tap, PointerAction::Press(PointerButton::Primary));
                    send(tap, PointerAction::Release(PointerButton::Primary));
                }
            }
            TouchPhase::Canceled => _ = gesture.lift(id),
        }
        if was_touching && gesture.fingers.is_empty() {
            return;
        }
    }
    if !gesture.fingers.is_empty() {
        gesture.stillness += time.delta().min(LONGEST_FRAME);
    }
}

fn deliver(
    mut commands: Commands,
    mut gesture: ResMut<Gesture>,
    hover: Res<HoverMap>,
    window: Single<Entity, With<Window>>,
    nodes: Query<Has<InTheWorld>, With<Node>>,
) {
    if gesture.fingers.is_empty() && gesture.motions.is_empty() {
        return;
    }
    let under_the_finger = || {
        let hits = hover.get(&FINGER).filter(|hits| !hits.contains_key(&*window))?;
        hits.keys().copied().find(|&hit| nodes.get(hit) == Ok(false))
    };
    // A panel may be drawn again in the middle of a gesture.
    let kept = gesture.target.filter(|&target| target == *window || nodes.contains(target));
    let entity = kept.or_else(under_the_finger).unwrap_or(*window);
    gesture.target = Some(entity);
    for motion in gesture.motions.drain(..) {
        match motion {
            Motion::Swipe { from, to, is_sideways } => {
                commands.trigger(Swiped { entity, from, to, is_sideways })
            }
            Motion::Pinch { from, to, spread } => {
                commands.trigger(Pinched { entity, from, to, spread })
            }
        }
    }
}

/// The innermost list that has more than it shows follows the finger.
fn scroll(
    mut swipe: On<Swiped>,
    mut lists: Query<(&Node, &ComputedNode, &mut ScrollPosition)>,
    scale: Res<UiScale>,
) {
    let Ok((node, list, mut position)) = lists.get_mut(swipe.entity) else { return };
    let end = (list.content_size().y - list.size().y) * list.inverse_scale_factor();
    if node.overflow.y == OverflowAxis::Scroll && end > 0.0 {
        let rise = (swipe.from.y - swipe.to.y) / scale.0;
        position.y = (position.y.min(end) + rise).clamp(0.0, end);
        swipe.propagate(false);
    }
}
