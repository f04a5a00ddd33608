#![no_main]

use std::cell::RefCell;

use farstep_fuzz::Victim;

thread_local!(static VICTIM: RefCell<Victim> = RefCell::default());

libfuzzer_sys::fuzz_target!(|line: &str| {
    VICTIM.with_borrow_mut(|victim| victim.console_line(line));
});
