//! What a restore keeps of the time after its backup: sanctions, pardons, voided and linked keys, and deletions.

use std::{
    collections::{BTreeSet, HashMap},
    fmt,
    path::Path,
    time::Duration,
};

use farstep_shared::game::{moderation::Role, name::PlayerName};
use rusqlite::Connection;

use super::{
    checked::CheckedCopy,
    file::{self, SAVE_FILE},
    origin::Origin,
    rows,
    unsaved_files::UnsavedFiles,
};
use crate::game::{
    play::{
        account::Credential,
        admin_actions::{ActionNumber, AdminAction, AdminActions, Tombstone},
        ban::{AddressRange, Ban},
        chat::Mute,
    },
    store::{
        clock::Timestamp,
        deletion::Deletion,
        export::Exported,
        record::{Record, StoreError},
    },
};

/// A mute runs down by the simulation's steps, so two saves of one sanction may end this far apart.
const DRIFT: Duration = Duration::from_secs(5);

/// Something that has not gone back with the backup.
#[derive(Clone, Debug, PartialEq)]
pub enum Kept {
    Ban(PlayerName, Ban),
    Unban(PlayerName),
    Mute(PlayerName),
    Unmute(PlayerName),
    Key(PlayerName),
    Devices(PlayerName),
    Deletion(PlayerName),
    AddressBan(AddressRange, Ban),
    AddressUnban(AddressRange),
    Allowed(PlayerName),
    Disallowed(PlayerName),
    Role(PlayerName, Option<Role>),
    Registration(bool),
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ban(name, ban) => write!(f, "{name} is banned{ban}"),
            Self::Unban(name) => write!(f, "{name} is no longer banned."),
            Self::Mute(name) => write!(f, "{name} is muted."),
            Self::Unmute(name) => write!(f, "{name} is no longer muted."),
            Self::Key(name) => write!(f, "{name}'s key from the backup is void."),
            Self::Devices(name) => write!(f, "{name} keeps the devices that were linked since."),
            Self::Deletion(name) => write!(f, "{name} is deleted."),
            Self::AddressBan(range, ban) => write!(f, "{range} is banned{ban}"),
            Self::AddressUnban(range) => write!(f, "{range} is no longer banned."),
            Self::Allowed(name) => write!(f, "{name} is on the allow-list."),
            Self::Disallowed(name) => write!(f, "{name} is off the allow-list."),
            Self::Role(name, Some(role)) => write!(f, "{name} has the role {}.", role.word()),
            Self::Role(name, None) => write!(f, "{name} has no role."),
            Self::Registration(true) => f.write_str("Registration is open."),
            Self::Registration(false) => f.write_str("Registration is closed."),
        }
    }
}

/// A save that may know of things which a backup does not. It need not be sound: what can be read of it counts.
pub struct LaterSave {
    connection: Connection,
    pub origin: Origin,
    /// Why it cannot all be read.
    pub damage: Option<StoreError>,
}

impl LaterSave {
    pub fn of(path: &Path) -> Result<Self, StoreError> {
        let mut connection = file::scratch_copy(&file::open_at_rest(path)?)?;
        let damage = file::check(&connection, "quick_check").err();
        file::migrate(&mut connection)?;
        Ok(Self { origin: Origin::read(&connection)?, connection, damage })
    }

    /// The save in a data folder, with any play that its server left unsaved.
    pub fn in_folder(folder: &Path) -> Result<Self, StoreError> {
        let mut save = Self::of(&folder.join(SAVE_FILE))?;
        let unapplied = UnsavedFiles::of(folder)?.apply(&mut save.connection).err();
        save.damage = save.damage.or(unapplied);
        Ok(save)
    }

    /// Changes the backup, and lists the changes. Of a save from another world, only its sanctions count.
    pub fn carry_into(
        &self,
        backup: &mut CheckedCopy,
        now: Timestamp,
    ) -> Result<Vec<Kept>, StoreError> {
        let is_same_world = self.origin.lineage == backup.origin.lineage;
        let transaction = backup.get_mut().transaction()?;
        let mut carry = Carry { backup: &transaction, now, is_same_world, kept: Vec::new() };
        let log = rows::dated_actions(&self.connection).unwrap_or_default();
        let later = in_force(&self.connection, now).unwrap_or_default();
        carry.deletions(&self.connection, &log)?;
        let before = in_force(&transaction, now)?;
        carry.admin_actions(&log, &later)?;

        let mut failure = None;
        // The rows before any damage count.
        _ = rows::export_characters(&self.connection, now, &mut |item| match item {
            Exported::Character(record, _) => {
                carry.character(*record, &later).inspect_err(|cause| failure = Some(cause.clone()))
            }
            _ => Ok(()),
        });
        failure.map_or(Ok(()), Err)?;
        let kept = [carry.kept, differences(&before, &in_force(&transaction, now)?)].concat();
        transaction.commit()?;
        Ok(kept)
    }
}

struct Carry<'a> {
    backup: &'a Connection,
    now: Timestamp,
    is_same_world: bool,
    kept: Vec<Kept>,
}

impl Carry<'_> {
    /// The entries of a log that the backup's log lacks, each with its place in that log.
    fn news<'a>(
        &self,
        log: &'a [(AdminAction, Timestamp)],
    ) -> Result<impl Iterator<Item = (usize, &'a AdminAction, Timestamp)> + use<'a>, StoreError>
    {
        let identity =
            |(action, made_at): &(AdminAction, Timestamp)| (*made_at, format!("{action:?}"));
        let known: BTreeSet<_> = rows::dated_actions(self.backup)?.iter().map(identity).collect();
        let news = log.iter().enumerate().filter(move |(_, it)| !known.contains(&identity(it)));
        Ok(news.map(|(place, (action, made_at))| (place, action, *made_at)))
    }

    fn deletions(
        &mut self,
        later: &Connection,
        log: &[(AdminAction, Timestamp)],
    ) -> Result<(), StoreError> {
        if !self.is_same_world {
            return Ok(());
        }
        let numbered =
            rows::admin_actions(later, ActionNumber::default(), self.now).unwrap_or_default();
        let mut tombstones = Vec::new();
        for (place, action, made_at) in self.news(log)? {
            let tombstone = match action {
                AdminAction::Deleted(tombstone) => tombstone.clone(),
                AdminAction::Delete(name) => {
                    Tombstone::of(&Deletion::plan(name, None, &numbered[..place]).names)
                }
                _ => continue,
            };
            tombstones.push((tombstone, made_at));
        }
        let mut doomed: HashMap<_, Option<PlayerName>> =
            tombstones.iter().flat_map(|(it, _)| it.digests()).map(|it| (*it, None)).collect();
        for name in rows::names(self.backup)? {
            if let Some(place) = doomed.get_mut(&Tombstone::digest(&name.key())) {
                *place = Some(name);
            }
        }
        let own = rows::admin_actions(self.backup, ActionNumber::default(), self.now)?;
        for (tombstone, made_at) in tombstones {
            for name in tombstone.digests().iter().filter_map(|it| doomed.remove(it).flatten()) {
                rows::delete(self.backup, &Deletion::plan(&name, None, &own))?;
                self.kept.push(Kept::Deletion(name));
            }
            rows::log(self.backup, &AdminAction::Deleted(tombstone), made_at)?;
        }
        Ok(())
    }

    /// Bans of addresses and names, the allow-list, roles and registration.
    fn admin_actions(
        &self,
        log: &[(AdminAction, Timestamp)],
        later: &AdminActions,
    ) -> Result<(), StoreError> {
        let own = rows::dated_actions(self.backup)?;
        // Of a save that is older than the backup, the admin actions that the backup lacks are those that it has erased.
        let is_erased = |action: &AdminAction, made_at| {
            own.iter().any(|(it, then)| match (it, action.subject()) {
                (AdminAction::Deleted(tombstone), Some(name)) => {
                    *then > made_at && tombstone.covers(&name.key())
                }
                _ => false,
            })
        };
        for (_, action, made_at) in self.news(log)?.filter(|it| !is_erased(it.1, it.2)) {
            let in_backup = |name: &PlayerName| -> Result<_, StoreError> {
                let today = later.today(name);
                Ok(self.find(today, later)?.map_or(name.clone(), |record| record.account.name))
            };
            let action = match action {
                AdminAction::BanAddress(..) | AdminAction::BanName(..) => action.clone(),
                _ if !self.is_same_world => continue,
                AdminAction::UnbanAddress(_)
                | AdminAction::UnbanName(_)
                | AdminAction::Invite(..)
                | AdminAction::Report(_)
                | AdminAction::CloseReport(_)
                | AdminAction::Registration(_) => action.clone(),
                // A name whose character is gone with the restore would be anyone's.
                AdminAction::Allow(name) if self.find(&in_backup(name)?, later)?.is_some() => {
                    AdminAction::Allow(in_backup(name)?)
                }
                AdminAction::Role(name, role) if self.find(&in_backup(name)?, later)?.is_some() => {
                    AdminAction::Role(in_backup(name)?, *role)
                }
                AdminAction::Disallow(name) => AdminAction::Disallow(in_backup(name)?),
                _ => continue,
            };
            rows::log(self.backup, &action, made_at)?;
        }
        Ok(())
    }

    /// The backup's save of a character, which may have had another name then.
    fn find(&self, name: &PlayerName, later: &AdminActions) -> Result<Option<Record>, StoreError> {
        for name in [name].into_iter().chain(later.former_names(name)) {
            match rows::find(self.backup, name.key().as_str()) {
                Ok(None) | Err(StoreError::Damaged(_)) => (),
                found => return found,
            }
        }
        Ok(None)
    }

    fn character(&mut self, later: Record, admin_actions: &AdminActions) -> Result<(), StoreError> {
        let Some(mut own) = self.find(&later.account.name, admin_actions)? else {
            // It is gone with the restore, and its ban is not.
            let (name, age) = (later.account.name, self.now.since(later.saved_at));
            let ban = later.account.ban.filter(|ban| ban.clone().after(age).is_some());
            return ban.map_or(Ok(()), |ban| {
                rows::log(self.backup, &AdminAction::BanName(name, ban), later.saved_at)
            });
        };
        let is_later = self.is_same_world && later.saved_at >= own.saved_at;
        let (time, name) = (own.saved_at.max(later.saved_at), own.account.name.clone());
        let sanctions = |record: &Record, time: Timestamp| {
            let since = time.since(record.saved_at);
            (record.account.ban.clone().and_then(|ban| ban.after(since)), record.mute.after(since))
        };
        let ((own_ban, own_mute), (ban, mute)) = (sanctions(&own, time), sanctions(&later, time));
        if is_later {
            own.account.mute_reason = later.account.mute_reason;
        }
        let ban = if is_later { ban } else { own_ban.clone().or(ban) };
        let mute = if is_later || own_mute == Mute::Off { mute } else { own_mute };
        let mut credential =
            if is_later { later.account.credential } else { own.account.credential.clone() };
        // A code for linking a device may have been used or replaced since either save.
        let void_link = |it: &mut Credential| it.devices_mut().and_then(|it| it.link.take());
        void_link(&mut credential);
        let had_link = void_link(&mut own.account.credential).is_some();

        let (count, since) = (self.kept.len(), self.now.since(time));
        match [own_ban, ban.clone()].map(|ban| ban?.after(since)) {
            [Some(old), Some(new)] if old.reason == new.reason && is_near(old.left, new.left) => (),
            [_, Some(new)] => self.kept.push(Kept::Ban(name.clone(), new)),
            [Some(_), None] => self.kept.push(Kept::Unban(name.clone())),
            [None, None] => (),
        }
        match [own_mute, mute].map(|mute| mute.after(since)) {
            [Mute::For(old), Mute::For(new)] if is_near(Some(old), Some(new)) => (),
            [old, new] if old == new => (),
            [_, Mute::Off] => self.kept.push(Kept::Unmute(name.clone())),
            _ => self.kept.push(Kept::Mute(name.clone())),
        }
        let [old, new] = [&own.account.credential, &credential].map(Credential::digests);
        if old.iter().any(|it| !new.contains(it)) {
            self.kept.push(Kept::Key(name));
        } else if new.len() > old.len() {
            self.kept.push(Kept::Devices(name));
        }
        if self.kept.len() == count && !had_link {
            return Ok(());
        }
        (own.account.ban, own.account.credential) = (ban, credential);
        rows::write(self.backup, &Record { mute, saved_at: time, ..own })
    }
}

fn is_near(one: Option<Duration>, other: Option<Duration>) -> bool {
    one.zip(other).map_or(one == other, |(one, other)| one.abs_diff(other) <= DRIFT)
}

fn in_force(save: &Connection, now: Timestamp) -> Result<AdminActions, StoreError> {
    rows::admin_actions(save, ActionNumber::default(), now).map(AdminActions::from_log)
}

fn differences(before: &AdminActions, after: &AdminActions) -> Vec<Kept> {
    let (now, mut kept) = (Duration::ZERO, Vec::new());
    for (range, ban) in after.address_bans(now) {
        if before.ban_of(range, now).as_ref() != Some(&ban) {
            kept.push(Kept::AddressBan(range, ban));
        }
    }
    for (name, ban) in after.name_bans(now) {
        if before.ban_of_name(name, now).as_ref() != Some(&ban) {
            kept.push(Kept::Ban(name.clone(), ban));
        }
    }
    let ranges = before.address_bans(now).map(|(range, _)| range);
    kept.extend(ranges.filter(|it| after.ban_of(*it, now).is_none()).map(Kept::AddressUnban));
    let names = before.name_bans(now).map(|(name, _)| name.clone());
    kept.extend(names.filter(|it| after.ban_of_name(it, now).is_none()).map(Kept::Unban));
    kept.extend(after.allowed().filter(|it| !before.allows(it)).cloned().map(Kept::Allowed));
    kept.extend(before.allowed().filter(|it| !after.allows(it)).cloned().map(Kept::Disallowed));
    let unseated = before.roles().filter(|(name, _)| after.role(name).is_none());
    kept.extend(unseated.map(|(name, _)| Kept::Role(name.clone(), None)));
    let seated = after.roles().filter(|&(name, role)| before.role(name) != Some(role));
    kept.extend(seated.map(|(name, role)| Kept::Role(name.clone(), Some(role))));
    let is_open = after.is_registration_open();
    kept.extend((is_open != before.is_registration_open()).then_some(Kept::Registration(is_open)));
    kept
}
