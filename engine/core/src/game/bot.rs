//! Computer players. They live outside the state, so improving one never breaks a replay.

use serde::{Deserialize, Serialize};

use crate::{Choice, Command, Game, Held, Input, PayloadError, World};

/// Plays one seat, through the same inputs that a human player has.
pub trait Bot<G: Game>: Send {
    /// The next command, if there is one to give now.
    ///
    /// The engine calls this at most once a frame, and only when `world` shows the effect of every
    /// earlier command of this bot. `world` may be a prediction.
    fn command(&mut self, world: &World<G>) -> Option<G::Command>;

    /// The controls to hold in the next frame.
    fn held(&mut self, _world: &World<G>) -> G::Held {
        G::Held::default()
    }
}

impl<G: Game> dyn Bot<G> {
    /// The bot's command and held controls as one input, for a match without input delay. What does
    /// not fit in an input is left out, and the error says so.
    pub fn checked_input(&mut self, world: &World<G>) -> (Input, Option<PayloadError>) {
        let command = self.command(world).map_or(Ok(Command::EMPTY), |it| Command::pack(&it));
        let held = Held::of::<G>(self.held(world));
        let input = Input {
            present: true,
            held: held.unwrap_or_default(),
            command: command.unwrap_or_default(),
        };
        (input, command.err().or(held.err()))
    }

    /// `checked_input` without its error.
    pub fn input(&mut self, world: &World<G>) -> Input {
        self.checked_input(world).0
    }
}

/// How well a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BotLevel {
    /// Like a newcomer.
    Easy,
    /// Like someone who knows the game.
    Normal,
    /// The strongest play that the game offers.
    Hard,
}
