//! What a user asks for when going online, from a command line or a menu.

use std::net::SocketAddr;
use std::path::PathBuf;

use gemlock_core::replay::InputPrefix;
use gemlock_core::{BotLevel, Frame, Game, Setup};
use gemlock_net::lobby::Roster;
use gemlock_net::{InputDelay, Options};

use super::{Invite, Relay};
use crate::{Error, ReplayFile};

/// A lobby to host or to join, and how to take part in it.
#[derive(Clone, Debug)]
pub struct OnlineRequest {
    /// The lobby.
    pub target: OnlineTarget,
    /// How to take part.
    pub options: PeerOptions,
}

/// The lobby of an [`OnlineRequest`].
#[derive(Clone, Debug)]
pub enum OnlineTarget {
    /// A new lobby, whose last seats start with bots of these levels.
    Host(Box<Hosting>, Vec<BotLevel>),
    /// Another player's lobby or match.
    Join(Invite),
}

impl OnlineRequest {
    /// The name of the game that is played.
    pub fn game(&self) -> &str {
        match &self.target {
            OnlineTarget::Host(hosting, _) => &hosting.setup.game,
            OnlineTarget::Join(invite) => invite.game(),
        }
    }
}

/// How a player takes part. The default is a person who listens on any port.
#[derive(Clone, Debug, Default)]
pub struct PeerOptions {
    /// The player's name. The default is `Player` and the start of their key.
    pub name: Option<String>,
    /// The UDP address to listen on.
    pub bind: Option<SocketAddr>,
    /// Opens no UDP socket, so that only the relay learns our address.
    pub is_relay_only: bool,
    /// A relay that may see our address even if the host runs it.
    pub trusted_relay: Relay,
    /// Our team and picks, as [`Wish::parse`](gemlock_core::Wish::parse) reads them.
    pub pick: Option<String>,
    /// Lets a bot play our seat.
    pub bot: Option<BotLevel>,
    /// Leaves it to the player to claim the win over a rival who is away.
    pub claims_manually: bool,
    /// The input delay. The default is the window's setting, or else `auto`.
    pub input_delay: Option<InputDelay>,
    /// Where the replay goes, in place of the user's folder of replays.
    pub out: Option<PathBuf>,
    /// Where a host writes its invite.
    pub invite_file: Option<PathBuf>,
}

/// What a host offers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hosting {
    /// What is played. Its seed and its players are replaced at the start.
    pub setup: Setup,
    /// How it is played.
    pub options: Options,
    /// Whether the host takes no seat.
    pub is_referee: bool,
    /// The only keys that are admitted.
    pub roster: Option<Roster>,
    /// LAN or internet.
    pub relay: Relay,
    /// The frames that a resumed match starts with. The setup must then be the old match's, whose seed it keeps.
    pub prefix: Option<InputPrefix>,
}

impl Hosting {
    /// A new match that anyone with the invite may join, with the usual options.
    pub fn new(setup: Setup, relay: Relay) -> Self {
        let options = Options::default().with_spectator_delay(Options::USUAL_SPECTATOR_DELAY_S);
        Self { setup, options, is_referee: false, roster: None, relay, prefix: None }
    }

    /// A match that resumes a replay at a frame, with that replay's spectator delay.
    pub fn resuming<G: Game>(file: &ReplayFile, frame: Frame, relay: Relay) -> Result<Self, Error> {
        let mut hosting = Self::new(file.replay().setup().clone(), relay);
        hosting.options.spectator_delay_s = file.replay().spectator_delay_s();
        hosting.prefix = Some(file.input_prefix::<G>(frame)?);
        Ok(hosting)
    }
}
