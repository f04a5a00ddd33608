//! What a simulator's checker says. The server's tests and the client's share it.

pub type Verdict = Result<(), String>;

/// Fails the check unless this holds.
macro_rules! require {
    ($holds:expr, $($why:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($why)+));
        }
    };
}
