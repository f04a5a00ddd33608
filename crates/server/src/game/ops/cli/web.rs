//! The flags that make a server serve the game to browsers.

use std::{
    env,
    net::SocketAddr,
    path::{Path, PathBuf},
};

use farstep_shared::game::address::{PageAddress, ServerAddress};

use crate::game::{
    net::web::{Web, WebError, WebOptions},
    ops::settings::Settings,
};

#[derive(clap::Args)]
pub(super) struct WebFlags {
    /// Serve the game to browsers at this TCP address, such as 0.0.0.0:443
    #[arg(long, value_name = "ADDR")]
    web: Option<SocketAddr>,
    /// The folder that has the page [default: `web` beside this program]
    #[arg(long, value_name = "DIR", requires = "web")]
    web_root: Option<PathBuf>,
    /// The URL at which browsers reach this server [default: from the bound address]
    #[arg(long, value_name = "URL", requires = "web")]
    web_advertise: Option<PageAddress>,
}

impl WebFlags {
    /// `None` without `--web`.
    pub fn bind(
        self,
        settings: &Settings,
        data: &Path,
        game: Option<&ServerAddress>,
    ) -> Result<Option<Web>, WebError> {
        let Some(address) = self.web else { return Ok(None) };
        let beside = || env::current_exe().unwrap_or_default().with_file_name("web");
        let options = WebOptions {
            address,
            root: self.web_root.unwrap_or_else(beside),
            advertised: self.web_advertise,
            tls: &settings.web_tls,
            proxies: settings.proxies.clone(),
            data,
        };
        Web::bind(options, game).map(Some)
    }
}
