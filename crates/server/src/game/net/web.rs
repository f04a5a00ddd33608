//! The page's port: the game as a browser loads it, and a WebSocket for those whom WebTransport fails.

mod accept;
mod certificate;
mod origins;
mod routes;
mod site;
mod socket;
mod visits;

use std::{
    io,
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;
pub use certificate::PageCertificate;
use farstep_shared::game::{
    address::{PageAddress, ServerAddress},
    console::{Answer, Printer},
    content::SharedContent,
    net::{quic, session::Pages},
    secret::Digest,
};
pub use origins::Origins;
use serde_json::json;
use site::{Site, WebTransportOffer};
use thiserror::Error;
use tokio::net::TcpListener;
use visits::Visits;

use super::{
    identity::IdentityError,
    listen::{ListenError, Listener},
    ports,
    proxies::Proxies,
    tls_files::TlsFiles,
};

pub struct WebOptions<'a> {
    pub address: SocketAddr,
    /// The folder that has the page.
    pub root: PathBuf,
    pub advertised: Option<PageAddress>,
    pub tls: &'a TlsFiles,
    pub proxies: Proxies,
    /// The server's data folder.
    pub data: &'a Path,
}

#[derive(Debug, Error)]
pub enum WebError {
    #[error(
        "cannot serve the page from {}: {}. Give --web-root the folder that has index.html and assets: `web` in a release, or \
         dist/web after `scripts/web build`", .0.display(), .1
    )]
    NoPage(PathBuf, io::Error),
    #[error(
        "behind web.proxies, the server cannot know its own link. Give that with --web-advertise"
    )]
    NoLink,
    #[error(
        "--web-advertise names another machine's link for a plain port on loopback, so every player would seem to \
         come from the proxy in front of it. Name that in web.proxies, such as 127.0.0.1"
    )]
    UnnamedProxy,
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error(transparent)]
    Certificate(#[from] IdentityError),
}

/// A port that is bound, so that nothing can fail once the server is running.
pub struct Web {
    listener: TcpListener,
    address: SocketAddr,
    root: PathBuf,
    proxies: Proxies,
    /// `None` for plain HTTP.
    certificate: Option<PageCertificate>,
    origins: Origins,
    /// `None` if the server cannot know by which address players reach it.
    pub url: Option<PageAddress>,
}

impl Web {
    /// `game` is where players reach the game's port, if the operator has said.
    pub fn bind(options: WebOptions, game: Option<&ServerAddress>) -> Result<Self, WebError> {
        let WebOptions { address, root, advertised, tls, proxies, data } = options;
        std::fs::read(root.join("index.html"))
            .map_err(|why| WebError::NoPage(root.clone(), why))?;
        let assets = root.join("assets");
        std::fs::read_dir(&assets).map_err(|why| WebError::NoPage(assets, why))?;
        let is_direct = proxies.is_empty();
        let is_private = address.ip().is_loopback() && is_direct;
        let certificate = match PageCertificate::operators(tls)? {
            None if is_direct && !is_private => Some(PageCertificate::self_signed(data)?),
            operators => operators,
        };
        match &advertised {
            None if !is_direct => return Err(WebError::NoLink),
            Some(url) if certificate.is_none() && is_direct && !origins::is_local_page(url) => {
                return Err(WebError::UnnamedProxy);
            }
            _ => (),
        }
        let bound = listen(address).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) = bound.map_err(|why| ListenError::new(address, why))?;
        // Each player on a WebSocket takes a file, and the usual allowance is 1,024.
        if let Err(cause) = rlimit::increase_nofile_limit(u64::MAX) {
            warn!(%cause, "cannot raise the limit on open files, so a crowd of browsers may exhaust it");
        }

        let host =
            game.filter(|_| !is_private).map_or(address.into(), |it| it.with_port(address.port()));
        let guess = format!("{}://{host}/", scheme(&certificate)).parse().ok();
        let url = advertised.or(guess.filter(|_| !host.is_wildcard()));
        let origins =
            Origins::new(url.as_ref(), address.port(), is_private && certificate.is_none());
        Ok(Self { listener, address, root, proxies, certificate, origins, url })
    }

    pub fn announce(&self, printer: &Printer) {
        let address = self.address;
        let url = match &self.url {
            Some(url) => url.to_string(),
            None => format!("{}://HOST:{}/", scheme(&self.certificate), address.port()),
        };
        info!(%address, url, "serving the page");
        let words = format!("Players with a browser open: {url}");
        printer.event("web", Answer::new(words, json!({ "url": url, "address": address })));
    }

    fn pages(&self, server_key: Digest) -> Pages {
        let origins = self.origins.clone();
        Pages { server_key, allows: Arc::new(move |origin, url| origins.may_call(origin, url)) }
    }

    /// Attaches both ports.
    pub fn attach(self, game: Listener, app: &mut App) {
        let (key, pages) = (game.fingerprint, self.pages(game.fingerprint));
        let Self { listener, root, proxies, certificate, origins, .. } = self;
        let visits = Visits::new(app.world().resource());
        let content = app.world().resource::<SharedContent>().clone();
        app.insert_resource(origins.clone());
        if let Some(certificate) = &certificate {
            app.insert_resource(certificate.clone());
        }
        let offer = WebTransportOffer {
            bound: game.address,
            advertised: game.advertised.clone(),
            certificates: game.short_lived.clone(),
        };
        let reception = game.attach_with(Some(pages), app);
        let site = Arc::new(Site { offer, key, content, origins, proxies, reception });
        let (router, tls) =
            (routes::router(site.clone(), &root), certificate.map(|it| it.acceptor()));
        quic::runtime().spawn(accept::run(listener, tls, visits, site, router));
    }
}

fn scheme(certificate: &Option<PageCertificate>) -> &'static str {
    if certificate.is_some() { "https" } else { "http" }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let _inside = quic::runtime().enter();
    TcpListener::from_std(ports::tcp(address)?)
}
