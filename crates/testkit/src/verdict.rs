//! What a simulator's checker says.

pub type Verdict = Result<(), String>;

/// Fails the check unless this holds.
#[macro_export]
macro_rules! require {
    ($holds:expr, $($why:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($why)+));
        }
    };
}
