//! The `relay` command.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::mpsc;

use gemlock_transport::{RelayServer, TlsFiles};
use serde_json::json;

use crate::{Error, Games, Run, Status, terminal};

/// The options of `relay`.
#[derive(Debug, clap::Args)]
#[command(after_help = "It prints its URL, and runs until Ctrl-C.\n\nExamples:\n  \
                        gemlock relay\n  \
                        gemlock relay --bind 0.0.0.0:443 --cert chain.pem --key key.pem")]
pub struct ServeRelay {
    /// The address to listen on, for TCP and UDP
    #[arg(long, value_name = "ADDR", default_value = "0.0.0.0:3340")]
    bind: SocketAddr,
    /// Serve HTTPS with this certificate chain in PEM. UDP then uses port 7842
    #[arg(long, value_name = "FILE", requires = "key")]
    cert: Option<PathBuf>,
    /// The certificate's private key in PEM
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Run for ServeRelay {
    fn run(self, _: &Games) -> Result<Status, Error> {
        let tls = self.cert.zip(self.key).map(|(certificate, key)| TlsFiles { certificate, key });
        let scheme = if tls.is_some() { "https" } else { "http" };
        let (interrupt, interrupted) = mpsc::sync_channel(1);
        terminal::on_interrupt(move || _ = interrupt.try_send(()))?;
        let server = RelayServer::start(self.bind, tls)?;
        let url = format!("{scheme}://{}", server.address());
        match self.json {
            true => terminal::print_json(&json!({ "url": url })),
            false => terminal::print(&format!("{url}\n")),
        }?;
        let (is_everywhere, port) = (self.bind.ip().is_unspecified(), server.address().port());
        let public = if is_everywhere { format!("{scheme}://THIS-MACHINE:{port}") } else { url };
        terminal::say(format_args!("The relay runs. Host a match with --relay {public}"));
        let _ = interrupted.recv();
        Ok(Status::Fine)
    }
}
