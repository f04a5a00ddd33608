//! How safe a connection to the database must be.
//!
//! The options are libpq's, and mean what they do there, with one difference. Unless `sslmode` says that
//! plain text will do, the password goes to another machine only once that has proved what it is.

use std::{env, io, path::PathBuf};

use thiserror::Error;
use tokio_postgres::config::{ChannelBinding, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::tls::{self, Roots, VerifyMode};

/// An option of the URL, and the variable that stands in for it.
#[derive(Clone, Copy)]
pub struct UrlOption {
    pub key: &'static str,
    pub variable: &'static str,
}

pub const OPTIONS: [UrlOption; 3] = [
    UrlOption { key: "sslmode", variable: "PGSSLMODE" },
    UrlOption { key: "sslrootcert", variable: "PGSSLROOTCERT" },
    UrlOption { key: "channel_binding", variable: "PGCHANNELBINDING" },
];

#[derive(Debug, Error)]
pub enum BadSecurity {
    #[error("sslmode must be disable, allow, prefer, require, verify-ca or verify-full")]
    Mode,
    #[error("channel_binding must be disable, prefer or require")]
    Binding,
    #[error(
        "sslrootcert=system needs sslmode=verify-full, since anyone can get a certificate that the \
         system trusts"
    )]
    WeakWithSystemRoots,
    #[error("cannot use {} to check the database's certificate by: {}", .0.display(), .1)]
    Roots(PathBuf, io::Error),
    #[error("cannot set up TLS: {0}")]
    Tls(#[from] rustls::Error),
}

/// One way to connect.
#[derive(Clone)]
pub struct Approach {
    pub mode: SslMode,
    pub binding: ChannelBinding,
    pub tls: MakeRustlsConnect,
    pub gives_password: bool,
}

/// For each kind of server, the approaches to try in turn.
pub struct Security {
    /// A Unix socket has no TLS.
    #[cfg(unix)]
    pub socket: Vec<Approach>,
    pub loopback: Vec<Approach>,
    pub remote: Vec<Approach>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Disable,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

impl Security {
    pub fn new(value_of: impl Fn(UrlOption) -> Option<String>) -> Result<Self, BadSecurity> {
        let [mode, roots, binding] = OPTIONS.map(value_of);
        let mode = mode.as_deref().map(parse_mode).transpose()?;
        let binding = binding.as_deref().map(parse_binding).transpose()?;
        let approach = |mode, verify_mode| -> Result<_, BadSecurity> {
            let binding = binding.unwrap_or(ChannelBinding::Prefer);
            Ok(Approach { mode, binding, tls: tls::connector(verify_mode)?, gives_password: true })
        };
        let unchecked = |mode| approach(mode, VerifyMode::None);
        let public = || approach(SslMode::Require, VerifyMode::IssuerAndName(Roots::of_system()));
        let own_roots =
            |file: PathBuf| Roots::of_file(&file).map_err(|cause| BadSecurity::Roots(file, cause));
        let everywhere = |approach: Approach| (vec![approach.clone()], vec![approach]);

        let is_system = roots.as_deref() == Some("system");
        let file = roots.map(PathBuf::from).or_else(usual_roots);
        let (loopback, remote) = match (mode, file) {
            (None | Some(Mode::VerifyFull), _) if is_system => everywhere(public()?),
            _ if is_system => return Err(BadSecurity::WeakWithSystemRoots),
            (Some(Mode::Disable), _) => everywhere(unchecked(SslMode::Disable)?),
            (Some(Mode::Prefer), None) => everywhere(unchecked(SslMode::Prefer)?),
            (Some(Mode::Prefer), Some(file)) => {
                everywhere(approach(SslMode::Prefer, VerifyMode::Issuer(own_roots(file)?))?)
            }
            // A file that merely lies in the home folder is no reason to demand TLS on this machine.
            (None, Some(file)) if usual_roots().as_ref() == Some(&file) => (
                vec![unchecked(SslMode::Prefer)?],
                vec![approach(SslMode::Require, VerifyMode::Issuer(own_roots(file)?))?],
            ),
            (None | Some(Mode::Require | Mode::VerifyCa), Some(file)) => {
                everywhere(approach(SslMode::Require, VerifyMode::Issuer(own_roots(file)?))?)
            }
            (Some(Mode::VerifyFull), Some(file)) => {
                everywhere(approach(SslMode::Require, VerifyMode::IssuerAndName(own_roots(file)?))?)
            }
            // A public issuer proves nothing without the name.
            (Some(Mode::VerifyCa | Mode::VerifyFull), None) => everywhere(public()?),
            (Some(Mode::Require), None) if binding.is_some() => {
                everywhere(unchecked(SslMode::Require)?)
            }
            (None | Some(Mode::Require), None) => {
                let encrypted = unchecked(SslMode::Require)?;
                let bound = Approach { binding: ChannelBinding::Require, ..encrypted.clone() };
                let loopback = match mode {
                    None => vec![unchecked(SslMode::Prefer)?],
                    _ => vec![bound.clone(), Approach { gives_password: false, ..encrypted }],
                };
                let can_bind = binding != Some(ChannelBinding::Disable);
                (loopback, can_bind.then_some(bound).into_iter().chain([public()?]).collect())
            }
        };
        Ok(Self {
            #[cfg(unix)]
            socket: vec![unchecked(SslMode::Disable)?],
            loopback,
            remote,
        })
    }
}

fn parse_mode(word: &str) -> Result<Mode, BadSecurity> {
    Ok(match word {
        "disable" => Mode::Disable,
        "allow" | "prefer" => Mode::Prefer,
        "require" => Mode::Require,
        "verify-ca" => Mode::VerifyCa,
        "verify-full" => Mode::VerifyFull,
        _ => return Err(BadSecurity::Mode),
    })
}

fn parse_binding(word: &str) -> Result<ChannelBinding, BadSecurity> {
    Ok(match word {
        "disable" => ChannelBinding::Disable,
        "prefer" => ChannelBinding::Prefer,
        "require" => ChannelBinding::Require,
        _ => return Err(BadSecurity::Binding),
    })
}

/// Where libpq looks when no file is named, if there is one there.
fn usual_roots() -> Option<PathBuf> {
    let folder = match cfg!(windows) {
        true => PathBuf::from(env::var_os("APPDATA")?).join("postgresql"),
        false => env::home_dir()?.join(".postgresql"),
    };
    Some(folder.join("root.crt")).filter(|file| file.exists())
}
