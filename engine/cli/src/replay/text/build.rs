//! Plays the text of a replay, and records it.

use std::path::Path;

use gemlock_core::{Game, Input, Simulation};

use super::script::{Change, Script};
use crate::terminal::{self, Progress, count, escape};
use crate::{Error, Status, standings};

pub(crate) fn build<G: Game>(script: &Script<'_>, out: &Path) -> Result<Status, Error> {
    let (setup, last) = (script.setup::<G>()?, script.frames::<G>()?);
    let mut changes = script.changes::<G>(setup.players.len())?.peekable();
    let mut simulation = Simulation::<G>::new(&setup)?;
    let mut recording = crate::replay::record_at(&[out.to_owned()], &setup)?;
    let (mut inputs, mut records) = (vec![Input::IDLE; setup.players.len()], Vec::new());
    let progress = Progress::frames("Building", Some(last), G::TICK_RATE);
    while let frame = simulation.world().frame()
        && frame < last
        && !simulation.world().is_over()
    {
        Input::predict_all(&mut inputs);
        records.clear();
        while let Some((_, change)) = changes.next_if(|&(at, _)| at == frame) {
            match change {
                Change::Presence(seat, present) => inputs[seat.index()].present = present,
                Change::Held(seat, held) => inputs[seat.index()].held = held,
                Change::Command(seat, command) => inputs[seat.index()].command = *command,
                Change::Record(record) => records.push(record),
            }
        }
        recording.push(&inputs, &records, simulation.step(&inputs, &records));
        recording.check()?;
        progress.reach(frame);
    }
    drop(progress);
    let (reached, world) = (simulation.checkpoint(), simulation.world());
    recording.finish(reached, &world.outcome(), None)?;

    if changes.len() > 0 {
        let (frame, lines) = (reached.frame, count(changes.len() as u64, "line"));
        terminal::warn(Error::in_file(
            script.path,
            format_args!("the match ends at frame {frame}, which leaves {lines} unplayed"),
        ));
    }
    let (out, length) = (escape(out.display()), standings::length(reached.frame, &setup));
    terminal::print(&format!("Wrote {out}: {length}, final hash {}\n", reached.hash))?;
    Ok(world
        .crash()
        .inspect(|crash| terminal::error(crash))
        .map_or(Status::Fine, |_| Status::Failed))
}
