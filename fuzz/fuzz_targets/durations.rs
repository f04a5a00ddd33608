#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| farstep_fuzz::duration(text));
