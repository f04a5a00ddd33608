#![no_main]

use std::cell::RefCell;

use farstep_fuzz::Victim;

thread_local!(static VICTIM: RefCell<Victim> = RefCell::default());

libfuzzer_sys::fuzz_target!(|input: (&str, u8, u8, &[u8])| {
    VICTIM.with_borrow_mut(|victim| victim.login(input.0, input.1, input.2, input.3));
});
