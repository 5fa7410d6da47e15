//! The commands that follow a match from outside: `watch --headless` and `broadcast`.

#[cfg(feature = "online")]
mod broadcast;
mod follow;
#[cfg(feature = "online")]
mod site;
mod watch;

use std::net::SocketAddr;
use std::path::PathBuf;

use gemlock_runtime::watch::Source;

use crate::{Disk, Error, terminal};

#[cfg(feature = "online")]
pub use broadcast::Broadcast;
pub use watch::Watch;

/// Parses a command's arguments, and prints which relay will see our address.
fn parse_source(words: &[PathBuf], bind: Option<SocketAddr>) -> Result<Source, Error> {
    let source = Source::parse(&Disk, words, bind)?;
    if let Some(notice) = source.relay_notice() {
        terminal::say(notice);
    }
    Ok(source)
}
