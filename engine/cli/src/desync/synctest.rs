//! `desync synctest`: feeds a replay or bots to the engine's [`Synctest`](desync::Synctest).

use std::path::PathBuf;

use gemlock_core::desync::{self, Cause, Divergence, Side};
use gemlock_core::replay::{Mismatch, Replay};
use gemlock_core::{Bot, BotLevel, Frame, Game, Input, MAX_PREDICTION_WINDOW, Seat, World};

use super::{Conclusion, Output, recorded};
use crate::arguments::frame_limit;
use crate::simulate::create_bot;
use crate::terminal::{Progress, count};
use crate::{Error, MatchArguments, PlayInTerminal, ReplayFile, parse_choice};

/// The options of `desync synctest`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  gemlock desync synctest --players 2 --frames 5:00\n  \
                        gemlock desync synctest match.replay --from 29:00")]
pub struct Synctest {
    /// The replay to play [default: bots play]
    #[arg(conflicts_with_all = ["game", "mode", "players", "seed", "rules", "bots"])]
    pub(super) file: Option<PathBuf>,
    #[command(flatten)]
    pub(super) play: MatchArguments,
    /// easy, normal or hard
    #[arg(long, value_name = "LEVEL", default_value = "normal", value_parser = parse_choice::<BotLevel>)]
    bots: BotLevel,
    /// Play straight on to this frame or time, and check only from there
    #[arg(long, value_name = "N")]
    from: Option<String>,
    /// Stop at this frame or time [default: the end of the match]
    #[arg(long, value_name = "N")]
    frames: Option<String>,
    /// How many frames each rollback takes back
    #[arg(long, value_name = "N", default_value_t = 8)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PREDICTION_WINDOW)))]
    depth: u32,
    #[command(flatten)]
    pub(super) output: Output,
}

pub(super) fn run<G: Game>(
    command: &Synctest,
    file: Option<&ReplayFile>,
) -> Result<Conclusion, Error> {
    let setup =
        file.map_or_else(|| command.play.setup::<G>(), |file| Ok(file.replay().setup().clone()))?;
    let from = frame_limit::<G>(command.from.as_deref().or(Some("0")))?;
    let length = file.map_or(Frame::LIMIT, |file| file.replay().frames());
    let last = frame_limit::<G>(command.frames.as_deref())?.min(length);
    let mut test = desync::Synctest::<G>::new(&setup, command.depth)?;
    desync::input_warnings::<G>().into_iter().for_each(crate::terminal::warn);
    let seats = Seat::all(setup.players.len()).filter(|_| file.is_none());
    let hired = seats.map(|seat| create_bot(test.world().game(), seat, command.bots, setup.seed));
    let mut bots: Vec<Box<dyn Bot<G>>> = hired.collect::<Result<_, _>>()?;
    let mut log =
        file.inspect(|file| _ = file.warn_of_problems(None)).map(|file| file.replay().log());
    let mut next_inputs = |world: &World<G>| -> Option<Vec<Input>> {
        let Some(log) = &mut log else {
            return Some(bots.iter_mut().map(|bot| bot.input(world)).collect());
        };
        Some(log.next_entry()?.inputs.to_vec())
    };

    let progress =
        Progress::frames("Testing", Some(last).filter(|&last| last < Frame::LIMIT), G::TICK_RATE);
    let mut finding = test.check_start();
    while let frame = test.world().frame()
        && finding.is_none()
        && frame < last
        && !test.world().is_over()
        && let Some(inputs) = next_inputs(test.world())
    {
        if frame < from {
            test.skip(&inputs)
        } else {
            finding = test.step(&inputs)
        }
        progress.reach(frame);
    }
    drop(progress);
    let reached = test.world().frame();
    let mut warning = None;
    if let Some(file) = file {
        let (replay, mut playback) = (file.replay(), file.playback::<G>()?);
        playback.advance_to(recorded::next_check(
            replay,
            if finding.is_some() { reached } else { last },
        ));
        warning = recorded::warning(replay, playback.mismatch());
        finding = finding.or_else(|| against_recording(replay, playback.mismatch()?));
    }
    if finding.is_none() && reached <= from {
        return Err(Error::new(format_args!(
            "nothing was checked: play stops at frame {reached}, and checks start at {from}"
        )));
    }
    let (checked, depth) = (count(reached - from, "frame"), command.depth);
    let remark = format!(
        "Each of {checked} was rolled back by up to {depth}, restored from its image, and stepped with rebuilt caches."
    );
    let mut remarks = vec![remark];
    if file.is_none() && command.play.mode.is_none() && G::MODES.len() > 1 {
        remarks.push(format!("That was the mode {}. --mode chooses another.", setup.mode));
    }
    remarks.retain(|_| finding.is_none());
    Ok(Conclusion { warning, setup: Some(setup), finding, remarks, ..Conclusion::default() })
}

/// A fault that is the same in every run on this machine shows only against the recorded chains.
fn against_recording(replay: &Replay, mismatch: Mismatch) -> Option<Divergence> {
    let sides = ["this machine", "recording"].map(Side::named);
    if let Mismatch::Log { bad, .. } = mismatch {
        let verdict = format!("The replay does not verify, on any machine: {mismatch}.");
        return Some(Divergence::new(bad, Cause::Inputs, sides, verdict));
    }
    let verdict = "This machine has left the recording by this frame at the latest, though rolling \
                   back and restoring changed nothing where that was checked. Look for what is \
                   constant here and was different there: the build, the platform, an environment \
                   variable or a file. For the exact frame, give `desync diff` the `replay hashes` \
                   of both machines.";
    Some(Divergence::new(recorded::diverged_by(replay, mismatch)?, Cause::State, sides, verdict))
}
