//! Triggers a hook, and learns whether any of its observers failed.

use std::cell::Cell;

use bevy::{
    ecs::error::{BevyError, ErrorContext, ErrorHandler, FallbackErrorHandler},
    prelude::*,
};

/// One of a hook's observers returned an error, so what the hook says cannot be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HookFailed;

// An error handler is a plain function, so it has nowhere else to keep these. Observers run on the
// thread that triggers them, and cannot trigger a second hook before they return.
thread_local! {
    static HOSTS_HANDLER: Cell<Option<ErrorHandler>> = const { Cell::new(None) };
    static FAILED: Cell<bool> = const { Cell::new(false) };
}

/// Triggers `hook`, and fails if any of its observers returns an error.
///
/// Bevy gives an observer's error to the error handler alone, so that is wrapped for the length of
/// the trigger. The host's own handler still gets the error.
pub fn ask<E>(world: &mut World, hook: &mut E) -> Result<(), HookFailed>
where
    E: for<'a> Event<Trigger<'a>: Default>,
{
    let hosts = swap_handler(world, note_failure);
    HOSTS_HANDLER.set(Some(hosts));
    FAILED.set(false);
    world.trigger_ref(hook);
    swap_handler(world, hosts);
    if FAILED.get() { Err(HookFailed) } else { Ok(()) }
}

fn swap_handler(world: &mut World, handler: ErrorHandler) -> ErrorHandler {
    let mut current = world.get_resource_or_init::<FallbackErrorHandler>();
    std::mem::replace(&mut current.bypass_change_detection().0, handler)
}

fn note_failure(error: BevyError, context: ErrorContext) {
    FAILED.set(true);
    if let Some(hosts) = HOSTS_HANDLER.get() {
        hosts(error, context);
    }
}
