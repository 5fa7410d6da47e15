//! Everything that is agreed before the first frame.

use serde::{Deserialize, Serialize};

use crate::ruleset::{self, RulesetError};
use crate::{
    Game, ImageError, Key, Lineup, LineupError, MAX_SEATS, Mode, Peer, Peers, Seat, StateHash, Wish,
};

/// The description of a match before its first frame. Together with the confirmed inputs, it
/// determines the whole match.
///
/// Its bytes are hashed and signed, so those of an old match must never change. To add data, a game
/// uses `start_data`, and the engine puts a [`MatchRecord`](crate::MatchRecord) in the first frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// Distinguishes this match from others with the same settings.
    pub match_id: [u8; 16],
    /// The game's [`NAME`](Game::NAME).
    pub game: String,
    /// The revision of the game's logic that the match is played under.
    pub revision: u16,
    /// Frames a second.
    pub tick_rate: u32,
    /// The name of one of the game's [`MODES`](Game::MODES).
    pub mode: String,
    /// The ruleset's name. It is only a label, and has no effect on play.
    pub ruleset_name: String,
    /// The whole ruleset, as [`ruleset::resolve`] writes it.
    pub ruleset: String,
    /// The source of all randomness in the match.
    pub seed: u64,
    /// The players, indexed by seat.
    pub players: Vec<Player>,
    /// Game-specific starting data, such as a loadout or a campaign.
    pub start_data: Vec<u8>,
    /// The referee: a peer that votes and signs, but has no seat.
    pub referee: Option<Player>,
    /// The teams and picks. It is empty if the mode has neither.
    pub lineup: Lineup,
    /// How each frame is hashed.
    pub state_hash: StateHash,
}

/// The occupant of a seat, or the referee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// The player's name. It comes from users: escape it before showing it.
    pub name: String,
    /// The player's public key. In a match between peers, a seat without one is a bot's.
    pub key: Option<Key>,
}

/// Why a setup cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum SetupError {
    #[error("the match is of the game {found:?}, not {expected}")]
    OtherGame { found: String, expected: &'static str },
    #[error(
        "the match needs rules revision {found} and this build has {newest}: \
         it was made by a newer version of the game"
    )]
    NewerRevision { found: u16, newest: u16 },
    #[error("the match runs at {found} frames a second, but the game at {expected}")]
    TickRate { found: u32, expected: u32 },
    #[error("there is no mode {found:?}; the modes are {known}")]
    UnknownMode { found: String, known: String },
    #[error("{} takes {}, not {found}", mode.name, mode.describe_players())]
    PlayerCount { mode: Mode, found: usize },
    #[error("{what} must be from {min} to {max}, not {found}")]
    Limit { what: &'static str, found: usize, min: usize, max: usize },
    #[error("two peers have the key {0}")]
    SharedKey(Key),
    #[error("in the ruleset, {0}")]
    Ruleset(#[from] RulesetError),
    #[error(transparent)]
    Lineup(#[from] LineupError),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error("{0}")]
    Game(String),
}

impl Setup {
    /// The longest name of a player, game, mode or ruleset, in bytes.
    pub const MAX_NAME_BYTES: usize = 64;

    /// The largest size of `start_data`, in bytes.
    pub const MAX_START_DATA_BYTES: usize = 256 << 10;

    /// A match of `G` at its newest revision, under its default ruleset, with players named after
    /// their seats, even teams and the first picks that the game accepts. Change the fields from
    /// there.
    pub fn new<G: Game>(mode: &str, players: usize, seed: u64) -> Result<Self, SetupError> {
        let mode = Mode::find::<G>(mode, players)?;
        let (ruleset_name, text) = G::RULESETS.first().copied().unwrap_or(("standard", ""));
        let mut match_id = [0; 16];
        match_id[..8].copy_from_slice(&seed.to_le_bytes());
        let player = |seat| Player { name: format!("Seat {seat}"), key: None };
        let setup = Self {
            match_id,
            game: G::NAME.to_owned(),
            revision: G::REVISION,
            tick_rate: G::TICK_RATE,
            mode: mode.name.to_owned(),
            ruleset_name: ruleset_name.to_owned(),
            ruleset: ruleset::resolve::<G>(text)?,
            seed,
            players: (0..players).map(player).collect(),
            start_data: Vec::new(),
            referee: None,
            lineup: Lineup::default(),
            state_hash: StateHash::Tree,
        };
        setup.with_lineup::<G>(&[])
    }

    /// Replaces the lineup with one that grants each seat's wish, if the game accepts that. Whatever
    /// is left open is [filled in](Lineup::arrange).
    pub fn with_lineup<G: Game>(self, wishes: &[Wish]) -> Result<Self, SetupError> {
        let lineup = Lineup::arrange::<G>(&self, wishes)?;
        let setup = Self { lineup, ..self };
        setup.check_new_lineup::<G>().map(|()| setup)
    }

    /// Checks that a new match may have this lineup: it has the game's teams and a full pick for
    /// each seat, at least two teams have players, and the game accepts every pick.
    pub fn check_new_lineup<G: Game>(&self) -> Result<(), SetupError> {
        self.lineup.check_new::<G>(self)
    }

    /// Replaces the ruleset with the one that `text` describes, if that is
    /// [playable](ruleset::admit) in a new match. It is called `name`, unless that could be
    /// mistaken for a built-in ruleset with other values. The lineup stays, so if the rules decide
    /// which picks are valid, call [`with_lineup`](Self::with_lineup) afterwards.
    pub fn with_ruleset<G: Game>(self, name: &str, text: &str) -> Result<Self, RulesetError> {
        let ruleset = ruleset::admit::<G>(text)?;
        Ok(Self { ruleset_name: ruleset::label::<G>(name, &ruleset, G::REVISION), ruleset, ..self })
    }

    /// A copy for display, whose ruleset name has been [checked against its
    /// values](ruleset::label). A setup from a host or a file can claim any name.
    pub fn relabelled<G: Game>(&self) -> Self {
        let ruleset_name = ruleset::label::<G>(&self.ruleset_name, &self.ruleset, self.revision);
        Self { ruleset_name, ..self.clone() }
    }

    /// The match's id as 32 hex digits.
    pub fn match_id_hex(&self) -> String {
        format!("{:032x}", u128::from_be_bytes(self.match_id))
    }

    /// The peers at the start of the match: the players who have a key, and the referee.
    pub fn peers(&self) -> Peers {
        let all = Seat::all(self.players.len()).map(Peer::from).chain([Peer::REFEREE]);
        all.filter(|&peer| self.key_of(peer).is_some()).collect()
    }

    /// A peer's key, if the match has that peer.
    pub fn key_of(&self, peer: Peer) -> Option<Key> {
        self.player(peer)?.key
    }

    /// The peer that has a key.
    pub fn peer_of(&self, key: Key) -> Option<Peer> {
        self.peers().iter().find(|&peer| self.key_of(peer) == Some(key))
    }

    /// The name of a peer's player, or the referee's. It comes from users: escape it before showing
    /// it.
    pub fn name_of(&self, peer: Peer) -> &str {
        self.player(peer).map_or("nobody", |player| &player.name)
    }

    fn player(&self, peer: Peer) -> Option<&Player> {
        if peer == Peer::REFEREE { self.referee.as_ref() } else { self.players.get(peer.index()) }
    }

    /// Checks the limits that hold for every game.
    pub(crate) fn check_limits(&self) -> Result<(), SetupError> {
        let within = |what, found, min, max| match (min..=max).contains(&found) {
            true => Ok(()),
            false => Err(SetupError::Limit { what, found, min, max }),
        };
        within("the number of players", self.players.len(), 1, MAX_SEATS)?;
        within("the tick rate", self.tick_rate as usize, 1, 240)?;
        within("the ruleset's size in bytes", self.ruleset.len(), 0, ruleset::MAX_BYTES)?;
        within("the starting data's size", self.start_data.len(), 0, Self::MAX_START_DATA_BYTES)?;
        self.lineup.check_limits(self.players.len())?;
        for peer in self.peers().iter() {
            if let Some(key) = self.key_of(peer).filter(|&key| self.peer_of(key) != Some(peer)) {
                return Err(SetupError::SharedKey(key));
            }
        }
        let names = self.players.iter().chain(&self.referee).map(|player| &player.name);
        names.chain([&self.game, &self.mode, &self.ruleset_name]).try_for_each(|name| {
            within("a name's length in bytes", name.len(), 0, Self::MAX_NAME_BYTES)
        })
    }

    /// Checks the setup and builds its game.
    pub(crate) fn build<G: Game>(&self) -> Result<G, SetupError> {
        self.check_limits()?;
        if self.game != G::NAME {
            return Err(SetupError::OtherGame { found: self.game.clone(), expected: G::NAME });
        }
        if self.revision > G::REVISION {
            return Err(SetupError::NewerRevision { found: self.revision, newest: G::REVISION });
        }
        if self.tick_rate != G::TICK_RATE {
            return Err(SetupError::TickRate { found: self.tick_rate, expected: G::TICK_RATE });
        }
        Mode::find::<G>(&self.mode, self.players.len())?;
        let rules = self.rules::<G>()?;
        self.lineup.check::<G>(self, &rules)?;
        G::new(self, rules).map_err(SetupError::Game)
    }

    /// The ruleset, as the match's rules revision reads it.
    pub fn rules<G: Game>(&self) -> Result<G::Rules, RulesetError> {
        ruleset::parse_at(&self.ruleset, self.revision)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("postcard can write every field")
    }
}
