use bevy::{ecs::system::SystemParam, prelude::*, ui::InteractionDisabled, ui_widgets::Activate};
use farstep_shared::teleport::{Cooldown, RouteId, Routes, TeleportRequest};

use super::{
    input_lock::InputLocks, phrase::Phrase, sets::TeleportClientSystems, status::TeleportStatus,
    style::TeleportStyle, widget, wording::TeleportWording,
};

/// Fills in every [`HomeButton`].
pub struct HomeButtonPlugin;

impl Plugin for HomeButtonPlugin {
    fn build(&self, app: &mut App) {
        widget::require(app);
        app.register_type::<HomeButton>()
            .add_observer(build)
            .add_systems(Update, refresh.in_set(TeleportClientSystems::Draw));
    }
}

/// Spawn this where the Home button belongs in your layout.
#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
pub struct HomeButton;

impl HomeButton {
    /// The size of its caption.
    pub const TEXT_SIZE: f32 = 16.0;
    /// The size of its cooldown's countdown.
    pub const COUNTDOWN_SIZE: f32 = 12.0;
}

/// The one state that the button and the orb both show.
#[derive(SystemParam)]
pub(super) struct Home<'w, 's> {
    status: Res<'w, TeleportStatus>,
    routes: Res<'w, Routes>,
    locks: InputLocks<'w, 's>,
}

impl Home<'_, '_> {
    fn cast_progress(&self) -> Option<f32> {
        self.status
            .cast()
            .filter(|(route, _)| route.id == RouteId::HOME)
            .map(|(_, progress)| progress)
    }

    pub(super) fn cooldown(&self) -> Option<Cooldown> {
        self.status.cooldown(&self.routes, &RouteId::HOME)
    }

    pub(super) fn is_disabled(&self) -> bool {
        self.status.is_under_way() || self.locks.any() || self.cooldown().is_some()
    }
}

pub(super) fn go_home(_: On<Activate>, mut commands: Commands) {
    commands.trigger(TeleportRequest::Home);
}

/// Sends the request when the button is clicked on cooldown, though a disabled button is never activated.
/// The server's refusal tells the player why, and corrects the countdown.
pub(super) fn ask_about_cooldown(
    press: On<Pointer<Press>>,
    mut commands: Commands,
    disabled: Query<(), With<InteractionDisabled>>,
    home: Home,
) {
    let on_cooldown = disabled.contains(press.entity) && home.cooldown().is_some();
    if on_cooldown && !home.locks.any() && press.button == PointerButton::Primary {
        commands.trigger(TeleportRequest::Home);
    }
}

#[derive(Component)]
struct Parts {
    overlay: Entity,
    caption: Entity,
    countdown: Entity,
}

fn build(add: On<Add, HomeButton>, mut commands: Commands, style: Res<TeleportStyle>) {
    let overlay = Node {
        position_type: PositionType::Absolute,
        bottom: px(0),
        left: px(0),
        width: percent(100),
        border_radius: BorderRadius::all(px(6)),
        ..default()
    };
    let child = ChildOf(add.entity);
    let tint = BackgroundColor(style.magic.with_alpha(0.16));
    let parts = Parts {
        overlay: commands.spawn((overlay, tint, Pickable::IGNORE, child.clone())).id(),
        caption: commands
            .spawn((style.bold("", HomeButton::TEXT_SIZE, style.text), child.clone()))
            .id(),
        countdown: commands
            .spawn((style.text("", HomeButton::COUNTDOWN_SIZE, style.text), child))
            .id(),
    };
    let layout = Node {
        min_width: px(138),
        padding: UiRect::horizontal(px(6)),
        height: px(52),
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::Center,
        ..default()
    };
    commands
        .entity(add.entity)
        .insert((style.button(layout), parts))
        .observe(go_home)
        .observe(ask_about_cooldown);
}

fn refresh(
    mut commands: Commands,
    home: Home,
    style: Res<TeleportStyle>,
    wording: Res<TeleportWording>,
    buttons: Query<(Entity, &Parts, Has<InteractionDisabled>)>,
    mut nodes: Query<&mut Node>,
    mut texts: Query<(&mut Text, &mut TextColor)>,
) -> Result {
    let caption = wording.say(match home.cast_progress().filter(|_| !style.touch) {
        Some(progress) => Phrase::Casting((100.0 * progress) as u8),
        None => Phrase::Home,
    });
    let cooldown = home.cooldown();
    for (entity, parts, disabled) in buttons {
        widget::set_disabled(commands.entity(entity), disabled, home.is_disabled());

        let (mut text, mut colour) = texts.get_mut(parts.caption)?;
        colour.set_if_neq(TextColor(if cooldown.is_some() { style.faint } else { style.text }));
        if text.set_if_neq(Text(caption.clone())) {
            commands.entity(entity).insert(AccessibleLabel::new(&caption));
        }

        let left = cooldown.map_or(0.0, |cooldown| 1.0 - cooldown.progress());
        // In steps, since Bevy lays the UI out again at each.
        nodes
            .get_mut(parts.overlay)?
            .map_unchanged(|node| &mut node.height)
            .set_if_neq(percent((100.0 * left).round()));
        widget::show(nodes.get_mut(parts.countdown)?, cooldown.is_some());
        let words = wording.say(Phrase::Countdown(cooldown.unwrap_or_default().remaining));
        texts.get_mut(parts.countdown)?.0.set_if_neq(Text(words));
    }
    Ok(())
}
