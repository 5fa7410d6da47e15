//! Matches for a program that has its own window and its own loop. Each function gives a [`Runner`],
//! and records the match in the game's folder of replays.

use std::path::PathBuf;

use gemlock_core::{BotLevel, Game};
pub use gemlock_runtime::online::{Invite, PeerOptions, Relay};
pub use gemlock_runtime::{Error, MatchControl, MatchOptions, MatchStatus, Motion, News, Runner};
use gemlock_store::{Disk, NativePlatform};

fn user_folder<G: Game>() -> Result<PathBuf, Error> {
    gemlock_store::name_program(G::NAME);
    gemlock_store::data_folder()
}

/// A match against bots, with a random seed.
pub fn local<G: Game>(options: &MatchOptions, bots: BotLevel) -> Result<Runner<G>, Error> {
    let seed = u32::from_le_bytes(gemlock_store::random()?);
    let platform = NativePlatform { folder: user_folder::<G>()?, network: None };
    Runner::local(&platform, options.setup::<G>(&Disk, seed.into())?, bots)
}

#[cfg(feature = "online")]
pub use self::online::{host, join};

#[cfg(feature = "online")]
mod online {
    use gemlock_runtime::online::{Hosting, OnlineRequest, OnlineTarget};
    use gemlock_transport::Online;

    use super::*;

    /// Opens a lobby, whose invite comes as [`News::Invite`]. The match starts when every seat is
    /// filled. [`Relay::LAN`] calls no relay. The host's own pick is the one in `peer`.
    pub fn host<G: Game>(
        options: &MatchOptions,
        relay: Relay,
        peer: PeerOptions,
    ) -> Result<Runner<G>, Error> {
        let hosting = Hosting::new(options.setup::<G>(&Disk, 0)?, relay);
        connect(OnlineTarget::Host(Box::new(hosting), Vec::new()), peer)
    }

    /// Joins the lobby of an invite, which may lie anywhere in the text.
    pub fn join<G: Game>(invite: &str, peer: PeerOptions) -> Result<Runner<G>, Error> {
        connect(OnlineTarget::Join(invite.parse().map_err(Error::new)?), peer)
    }

    fn connect<G: Game>(target: OnlineTarget, options: PeerOptions) -> Result<Runner<G>, Error> {
        let (request, warn) = (OnlineRequest { target, options }, |warning| eprintln!("{warning}"));
        Ok(Runner::online(Box::new(Online::connect(&user_folder::<G>()?, request, warn)?)))
    }
}
