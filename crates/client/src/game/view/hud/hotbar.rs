//! What a fight calls for, each one key away: two attacks, a dodge, and two ways out.

use bevy::{ecs::system::SystemParam, prelude::*, ui::InteractionDisabled};
use farstep_shared::{
    game::{
        blink::{BLINK, Blink},
        catalogue::Catalogue,
        fighting::Attack,
        language::tr,
        protocol::Tone,
        routes,
        sheet::Sheet,
    },
    teleport::{IconId, Registry, Routes, TeleportRequest},
};

use crate::{
    game::{
        play::{
            log::MessageLog,
            player::{CharacterReport, GiveOrder},
            targeting,
        },
        session::Screen,
        view::{
            form_factor::{DesktopOnly, OnPhone, TOUCH_TARGET},
            frame::ViewSystems,
            icon::Icon,
            keys::{Control, Keys},
            open::Overlay,
            pointer,
            theme::{self, Glyphs, Style, column, key_cap, on_activate, row},
            tooltip::{Shortcut, Tooltip},
        },
    },
    teleport::{Icons, InputLocks, LocalTraveller, StationMenu, TeleportStatus},
};

/// A key picks a monster no farther off than its plate can be read, in metres.
const SIGHT: f32 = 28.0;

pub(super) fn plugin(app: &mut App) {
    let has_the_keys = in_state(Screen::Playing).and_then(in_state(Overlay::None));
    app.add_systems(
        Update,
        (
            read_keys.run_if(has_the_keys).in_set(ViewSystems::Control),
            (fill, cool_down).chain().in_set(ViewSystems::Draw),
        ),
    );
}

#[derive(Component, Default)]
#[require(Node { ..row(4.0) }, Pickable::IGNORE)]
pub(super) struct Hotbar;

#[derive(Component, Clone, PartialEq)]
struct Slot {
    control: Control,
    name: String,
    about: String,
    /// `None` while there is nothing to do it with.
    deed: Option<Deed>,
    uses: Option<u32>,
}

#[derive(Clone, PartialEq)]
enum Deed {
    Attack(Attack),
    Blink,
    Teleport(TeleportRequest, IconId),
}

/// Covers as much of a slot as is left of its cooldown.
#[derive(Component)]
enum Shade {
    Fireball,
    Blink,
}

impl Slot {
    fn act(&self, world: &mut World) {
        match &self.deed {
            Some(Deed::Teleport(request, _)) => world.trigger(request.clone()),
            Some(Deed::Blink) => _ = world.run_system_cached(pointer::blink),
            Some(Deed::Attack(attack)) => match targeting::aim(world, *attack, SIGHT) {
                Some(order) => world.trigger(GiveOrder(order)),
                None => {
                    world.resource_mut::<MessageLog>().add(Tone::Bad, tr!("hud-hotbar-no-target"))
                }
            },
            None => world.resource_mut::<MessageLog>().add(Tone::Bad, &self.about),
        }
    }
}

#[derive(SystemParam)]
struct Kit<'w, 's> {
    sheet: Single<'w, 's, Ref<'static, Sheet>, With<LocalTraveller>>,
    catalogue: Res<'w, Catalogue>,
    registry: Res<'w, Registry>,
}

impl Kit<'_, '_> {
    fn attack(&self, attack: Attack) -> Slot {
        let damage = attack.damage(self.sheet.magic(&self.catalogue));
        let (least, most, reach) = (damage.start(), damage.end(), attack.reach().to_string());
        let (control, name, about) = match attack {
            Attack::Fireball => {
                let seconds = Attack::FIREBALL_COOLDOWN.as_secs();
                (
                    Control::Fireball,
                    tr!("hud-hotbar-fireball"),
                    tr!("hud-hotbar-fireball-about", least, most, reach, seconds),
                )
            }
            Attack::Plain => (
                Control::Strike,
                tr!("hud-hotbar-strike"),
                tr!("hud-hotbar-strike-about", least, most, reach),
            ),
        };
        Slot { control, name, about, deed: Some(Deed::Attack(attack)), uses: None }
    }

    fn tablet(&self) -> Slot {
        let held = self
            .sheet
            .items
            .iter()
            .filter_map(|(id, count)| Some((id, self.catalogue.items.get(id)?, *count)));
        match held.into_iter().find(|(_, item, _)| item.teleport.is_some()) {
            Some((id, item, count)) => Slot {
                control: Control::Tablet,
                name: tr!("hud-hotbar-use", item = item.name),
                about: item.description.clone(),
                deed: Some(Deed::Teleport(routes::use_item(id), item.icon.clone())),
                uses: Some(count),
            },
            None => {
                Self::empty(Control::Tablet, tr!("hud-hotbar-tablet"), tr!("hud-hotbar-no-tablet"))
            }
        }
    }

    /// The slot of the quickest spell that the player can cast, and of those the easiest.
    fn spell(&self) -> Slot {
        let Self { sheet, catalogue, registry } = self;
        let castable = catalogue.spells.iter().filter_map(|(id, spell)| {
            let place = registry.destination(&spell.destination)?;
            sheet.can_cast(spell, registry.atlas(), catalogue).then_some((id, spell, place))
        });
        match castable.min_by_key(|(_, spell, _)| (spell.cast, spell.cooldown, spell.level.amount))
        {
            Some((id, spell, place)) => Slot {
                control: Control::Spell,
                name: tr!("hud-hotbar-escape-to", place = place.name),
                about: tr!(
                    "hud-hotbar-escape-about",
                    price = catalogue.describe(&spell.runes).join(", ")
                ),
                deed: Some(Deed::Teleport(TeleportRequest::Spell(id.clone()), spell.icon.clone())),
                uses: sheet.casts_left(&spell.runes),
            },
            None => {
                Self::empty(Control::Spell, tr!("hud-hotbar-escape"), tr!("hud-hotbar-no-runes"))
            }
        }
    }

    fn empty(control: Control, name: String, about: String) -> Slot {
        Slot { control, name, about, deed: None, uses: None }
    }
}

fn fill(
    mut commands: Commands,
    bar: Single<Entity, With<Hotbar>>,
    kit: Kit,
    (icons, glyphs, style): (Res<Icons>, Res<Glyphs>, Res<Style>),
    mut shown: Local<Vec<Slot>>,
) {
    if !(kit.sheet.is_changed()
        || kit.catalogue.is_changed()
        || kit.registry.is_changed()
        || icons.is_changed())
    {
        return;
    }
    let slots = vec![
        kit.attack(Attack::Fireball),
        kit.attack(Attack::Plain),
        Slot {
            control: Control::Blink,
            name: tr!("hud-hotbar-blink"),
            about: tr!("hud-hotbar-blink-about", range = f64::from(Blink::RANGE)),
            deed: Some(Deed::Blink),
            uses: None,
        },
        kit.tablet(),
        kit.spell(),
    ];
    if *shown != slots || icons.is_changed() {
        commands.entity(*bar).despawn_children().with_children(|bar| {
            slots.iter().for_each(|slot| spawn_slot(bar, slot.clone(), &icons, &glyphs, &style));
        });
        *shown = slots;
    }
}

fn spawn_slot(
    bar: &mut ChildSpawnerCommands,
    slot: Slot,
    icons: &Icons,
    glyphs: &Glyphs,
    style: &Style,
) {
    let mut button = bar.spawn((
        style.button(Node {
            width: px(48),
            height: px(52),
            justify_content: JustifyContent::Center,
            ..column(0.0)
        }),
        (
            AccessibleLabel::new(&slot.name),
            Tooltip(format!("{}\n{}", slot.name, slot.about)),
            Shortcut(slot.control),
        ),
        OnPhone(|node, _| Node { width: px(TOUCH_TARGET), height: px(48), ..node }),
        slot.clone(),
    ));
    let corner = Node { position_type: PositionType::Absolute, ..default() };
    let shade = |shade: Shade| {
        let node = Node {
            width: percent(100),
            bottom: px(0),
            border_radius: BorderRadius::all(px(5)),
            ..corner.clone()
        };
        (shade, node, BackgroundColor(Color::BLACK.with_alpha(0.85)), Pickable::IGNORE)
    };
    match &slot.deed {
        Some(Deed::Teleport(_, icon)) => button.with_child(icons.node(icon, 30.0)),
        // A phone has no room for it, and a tap on the monster does the same.
        Some(Deed::Attack(Attack::Plain)) => button.insert(DesktopOnly).with_child(glyphs.icon(
            Icon::WandSparkles,
            25.0,
            style.magic,
        )),
        Some(Deed::Attack(Attack::Fireball)) => button
            .with_child(glyphs.icon(Icon::Flame, 27.0, theme::RETURN_COLOUR))
            .with_child(shade(Shade::Fireball)),
        Some(Deed::Blink) => button
            .with_child(glyphs.icon(Icon::Zap, 25.0, theme::GATE_COLOUR))
            .with_child(shade(Shade::Blink)),
        None => button.insert(InteractionDisabled).with_child(glyphs.icon(
            Icon::CircleDashed,
            22.0,
            style.faint,
        )),
    };
    button.with_child((
        key_cap(style, slot.control, 10.0),
        Node { left: px(3), top: px(0), ..corner.clone() },
    ));
    if let Some(uses) = slot.uses {
        let uses = style.bold(format!("×{}", uses.min(999)), 10.0, style.text);
        button.with_child((uses, theme::shadow(), Node { right: px(3), bottom: px(0), ..corner }));
    }
    button.insert(on_activate(move |world| slot.act(world)));
}

fn read_keys(
    mut commands: Commands,
    keys: Keys,
    slots: Query<&Slot>,
    locks: InputLocks,
    menu: Res<StationMenu>,
) {
    for slot in slots
        .iter()
        .filter(|slot| keys.just_pressed(slot.control) && !locks.any() && !menu.is_open())
    {
        let slot = slot.clone();
        commands.queue(move |world: &mut World| slot.act(world));
    }
}

fn cool_down(
    shades: Query<(&Shade, &mut Node)>,
    (report, status, routes): (Res<CharacterReport>, Res<TeleportStatus>, Res<Routes>),
) {
    for (shade, node) in shades {
        let left = match shade {
            Shade::Fireball => {
                report.afflictions.fireball.div_duration_f32(Attack::FIREBALL_COOLDOWN)
            }
            Shade::Blink if !report.afflictions.teleblock.is_zero() => 1.0,
            Shade::Blink => status
                .cooldown(&routes, &BLINK)
                .map_or(0.0, |it| it.remaining.div_duration_f32(it.length)),
        };
        node.map_unchanged(|node| &mut node.height).set_if_neq(percent((100.0 * left).round()));
    }
}
