//! Readings that both benchmarks take.

use std::time::Duration;

pub fn ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// A line of the process's status, such as `VmRSS` or `VmHWM`, in megabytes.
pub fn megabytes(process: u32, line: &str) -> f64 {
    let status =
        std::fs::read_to_string(format!("/proc/{process}/status")).expect("this part needs Linux");
    let kibibytes =
        status.split_once(&format!("{line}:")).unwrap().1.split_whitespace().next().unwrap();
    kibibytes.parse::<f64>().unwrap() * 1024.0 / 1e6
}
