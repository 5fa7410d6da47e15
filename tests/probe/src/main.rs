//! `replay hashes FILE` and `replay state FILE --frame N`, for `tests/cross` and as the other build
//! of `desync bisect`. It exits with 1 if the replay does not play as it was recorded.

#[cfg_attr(target_arch = "wasm32", path = "node.rs")]
mod system;

use std::error::Error;
use std::fmt::Write;

use gemlock_core::replay::{Playback, Replay};
use gemlock_core::test_games::Pinball;
use gemlock_core::{Frame, Game};
use gemlock_descent::Descent;
use gemlock_frontier::Frontier;
use gemlock_gemtd::GemTd;

fn main() {
    if let Err(error) = run() {
        system::fail(&error.to_string());
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments = system::arguments();
    let (file, frame) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["replay", "hashes", file] => (file, None),
        ["replay", "state", file, "--frame", frame] => (file, Some(Frame(frame.parse()?))),
        _ => return Err("usage: replay hashes FILE, or replay state FILE --frame N".into()),
    };
    let replay = Replay::from_bytes(system::read(file)?)?;
    match &*replay.setup().game {
        GemTd::NAME => play::<GemTd>(&replay, frame),
        Frontier::NAME => play::<Frontier>(&replay, frame),
        Descent::NAME => play::<Descent>(&replay, frame),
        Pinball::NAME => play::<Pinball>(&replay, frame),
        other => Err(format!("add the game {other:?} to the probe").into()),
    }
}

fn play<G: Game>(replay: &Replay, frame: Option<Frame>) -> Result<(), Box<dyn Error>> {
    let (mut playback, mut text) = (Playback::<G>::new(replay)?, String::new());
    if let Some(frame) = frame {
        playback.advance_to(frame);
        write!(text, "{}", playback.world().to_json())?;
    } else {
        while {
            writeln!(text, "{} {}", playback.checkpoint().frame, playback.checkpoint().hash)?;
            playback.advance()
        } {}
    }
    system::print(&text)?;
    playback.mismatch().map_or(Ok(()), |mismatch| Err(mismatch.into()))
}
