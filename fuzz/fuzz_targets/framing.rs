#![no_main]

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    farstep_fuzz::framing(input.0, input.1, input.2);
});
