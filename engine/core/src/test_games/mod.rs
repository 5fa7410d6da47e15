//! Tiny games for testing the engine.

mod faulty;
mod pinball;
#[allow(unreachable_pub, reason = "the macros declare public types")]
mod squads;
mod tally;
mod tally_coach;

pub use faulty::{Faulty, Purse};
pub use pinball::Pinball;
pub use squads::{Hero, Squads};
pub use tally::{Added, SharedTally, Sheet, SplitTally, Tally, TallyRules};

/// A bot that does nothing.
pub(crate) struct Idler;

impl<G: crate::Game> crate::Bot<G> for Idler {
    fn command(&mut self, _: &crate::World<G>) -> Option<G::Command> {
        None
    }
}

/// The replay of bots playing a setup for at most `frames` frames. `opening` is recorded in the
/// first frame.
pub fn recorded<G: crate::Game>(
    setup: &crate::Setup,
    frames: u32,
    opening: &[crate::MatchRecord],
) -> Vec<u8> {
    let mut simulation = crate::Simulation::<G>::new(setup).expect("the setup is sound");
    let bot = |seat| simulation.world().game().bot(seat, crate::BotLevel::Normal, setup.seed);
    let mut bots: Vec<_> = crate::Seat::all(setup.players.len()).filter_map(bot).collect();
    let mut record = || {
        let mut writer = crate::replay::ReplayWriter::create(Vec::new(), setup)?;
        while simulation.world().frame().0 < frames && !simulation.world().is_over() {
            let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.input(simulation.world())).collect();
            let records = if simulation.world().frame().0 == 0 { opening } else { &[] };
            writer.push(&inputs, records, simulation.step(&inputs, records))?;
        }
        writer.finish(simulation.checkpoint(), &simulation.world().outcome())
    };
    record().expect("memory can be written")
}

/// One frame of inputs for three seats of [`Tally`]. An amount of 0 gives no command.
#[cfg(test)]
pub(crate) fn commands(amounts: [u32; 3]) -> [crate::Input; 3] {
    use crate::Input;
    amounts.map(|amount| if amount == 0 { Input::IDLE } else { Input::command(&amount) })
}

#[cfg(test)]
pub(crate) const IDLE: [crate::Input; 3] = [crate::Input::IDLE; 3];
