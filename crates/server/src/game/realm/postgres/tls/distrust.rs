use rustls::CertificateError;
use thiserror::Error;

/// Why a certificate is not accepted.
#[derive(Debug, Error)]
pub enum Distrust {
    #[error(
        "its certificate is not signed by a trusted issuer. Give the issuer's certificate, or its own \
         if it is self-signed, as sslrootcert=FILE"
    )]
    UnknownIssuer,
    #[error("its certificate, or an issuer's, has expired or is not valid yet")]
    OutOfDate,
    #[error("its certificate is not for the name {0}. Connect by the name that it has")]
    OtherName(String),
    #[error("its certificate is no good: {0}")]
    Other(rustls::Error),
}

impl From<rustls::Error> for Distrust {
    fn from(error: rustls::Error) -> Self {
        use CertificateError::*;
        match error {
            rustls::Error::InvalidCertificate(UnknownIssuer | BadSignature) => Self::UnknownIssuer,
            rustls::Error::InvalidCertificate(
                Expired | ExpiredContext { .. } | NotValidYet | NotValidYetContext { .. },
            ) => Self::OutOfDate,
            error => Self::Other(error),
        }
    }
}
