//! The one interface through which a screen plays a match, local or online.

use std::time::Duration;

use gemlock_core::{EventUpdate, Game, PayloadError, Peer};
use gemlock_net::{InputDelay, NetStats, SubmitError, Wait};

use crate::online::Invite;
use crate::{Error, Preview};

/// A running match, as its player's screen sees it. The match advances by itself, so no method waits
/// for more than a copy of the state.
pub trait Match<G: Game> {
    /// Copies the newest state into `preview`, and takes the news of events since the last call.
    fn refresh(&self, preview: &mut Preview<G>) -> (MatchStatus, Vec<EventUpdate<G::Event>>);

    /// Queues a command of the local player. Each frame takes one.
    fn submit(&self, command: &G::Command) -> Result<(), SubmitError>;

    /// Sets the controls that the local player holds. If they do not fit, the earlier ones stay.
    fn hold(&self, held: G::Held) -> Result<(), PayloadError>;

    /// Carries out a control, or ignores one that is for the other kind of match.
    fn control(&self, control: MatchControl) -> Result<(), Error>;
}

/// What a player can do to a match, besides playing it.
#[derive(Clone, Debug, PartialEq)]
pub enum MatchControl {
    /// Pauses, or ends the player's own pause.
    TogglePause,
    /// Local: ends a pause, if there is one.
    Unpause,
    /// Local: sets the speed, as a multiple of real time.
    SetSpeed(f32),
    /// Local: stops the match while a dialog covers it.
    Suspend(bool),
    /// Local: runs fast while the player only waits for the bots.
    Hurry(bool),
    /// Local: plays to the end as fast as possible.
    SkipToEnd,
    /// Online: claims the win over a rival who is away, unless they have just come back.
    ClaimWin,
    /// Online: sets the local player's input delay.
    SetInputDelay(InputDelay),
    /// Online: sends a line of chat.
    Chat(String),
}

/// How a match stands, besides its state.
#[derive(Clone, Debug, Default)]
pub struct MatchStatus {
    /// Whether it is between peers.
    pub is_online: bool,
    /// Whether it advances, and why not.
    pub phase: MatchPhase,
    /// Whether the local player's commands count now.
    pub is_seated: bool,
    /// The present speed, as a multiple of real time. It is 0 while the match stands still.
    pub speed: f32,
    /// The speed that the player has chosen, where it can be chosen.
    pub chosen_speed: Option<f32>,
    /// One for each seat.
    pub presences: Vec<Presence>,
    /// Local: why the match or the campaign is not being saved as usual.
    pub save_problem: Option<String>,
    /// Online: this peer's rollbacks, stalls and input delay.
    pub net: Option<NetStats>,
    /// Online: whom the match waits for.
    pub wait: Option<Wait>,
    /// Online: the invite that lets someone watch.
    pub spectators_invite: Option<Invite>,
    /// Online: how many players have asked for a rematch.
    pub rematch_requests: usize,
}

/// Whether a match advances, and why not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MatchPhase {
    /// A saved match is being played up to where it stopped.
    #[default]
    Loading,
    /// The peers have yet to send their first inputs.
    Starting,
    /// It advances, or has ended.
    Running,
    /// The player has paused a local match.
    Paused,
    /// A peer has paused an online match, for at most this much longer.
    PausedBy(Peer, Duration),
    /// We were dropped from an online match, and are getting back in.
    Rejoining,
}

/// How a seat's player is connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Presence {
    /// The round trip to them, if they play on another machine.
    pub ping_ms: Option<u16>,
    /// Whether they have left or were dropped.
    pub is_away: bool,
    /// How they hold up the match.
    pub trouble: Option<Trouble>,
}

/// Why a player holds up the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trouble {
    /// Their inputs come late, or not at all.
    Link,
    /// Their machine cannot keep up.
    Machine,
}
