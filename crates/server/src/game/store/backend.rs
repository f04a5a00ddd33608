//! What a lone server's place to keep characters must do.

use std::sync::Arc;

use farstep_shared::game::name::NameKey;

use super::{
    archive::Archive,
    record::{Record, StoreError},
};

/// Each call blocks, and has succeeded for good when it returns `Ok`. Any may be tried again.
pub trait Backend: Send {
    /// Makes this server the only writer of a name, and reads its character if it has one.
    fn claim(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError>;

    /// Writes all of these or none. Each is claimed, and none is there twice.
    fn save(&mut self, records: &[&Record]) -> Result<(), StoreError>;

    /// Gives up claims whose last saves are written.
    fn release(&mut self, names: &[&NameKey]) -> Result<(), StoreError>;

    /// Upkeep, which is asked for twice a second, whether there are saves or not.
    fn maintain(&mut self) -> Result<(), StoreError> {
        Ok(())
    }

    /// Leaves these saves for the next start of a server that stops while saving fails. Returns whether that
    /// start is sure to find them.
    fn leave_unsaved(&mut self, _: &[&Record]) -> bool {
        false
    }

    fn archive(&self) -> Arc<dyn Archive>;
}
