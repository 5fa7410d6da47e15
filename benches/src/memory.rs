//! Whether a peer's memory stays flat over a match ten times the usual length.

use std::process::{Command, Stdio};

use gemlock_core::MAX_SEATS;
use gemlock_gemtd::GemTd;
use gemlock_net::{Options, Profile, Simulator};

use crate::card::Card;
use crate::stretch;

const USUAL_MINUTES: u32 = 30;

/// Eight peers play in this process, on a simulated network. Their buffers are touched, and so count,
/// only as the boards fill. So the long match is held against a usual one that has come as far.
pub(crate) fn report(card: &mut Card) {
    // Each has a process of its own, in which no earlier match has left its mark on the heap.
    let start = |minutes: u32| {
        let mut own = Command::new(std::env::current_exe().expect("it is running"));
        own.args(["--builds", ".", "--session-memory", &minutes.to_string()])
            .stdout(Stdio::piped())
            .spawn()
            .expect("it can be started")
    };
    let [usual, long]: [f64; 2] = [USUAL_MINUTES, 10 * USUAL_MINUTES].map(start).map(|child| {
        serde_json::from_slice(&child.wait_with_output().expect("it ends").stdout)
            .expect("it prints a number")
    });
    card.say("Memory of one of eight sessions, with its input log");
    card.figure("session_mb", "Until it is as far as the long match, MB", usual, ..);
    card.figure(
        "long_session_growth_mb",
        "More in a match of five hours, MB",
        long - usual,
        ..=1.0,
    );
}

/// The most that one session takes in a match of so many minutes, in MB.
pub(crate) fn of_session(minutes: u32) -> f64 {
    let own = |figure| resident_mb("self", figure).expect("this is Linux");
    let before = own("VmRSS");
    play(minutes);
    (own("VmHWM") - before) / MAX_SEATS as f64
}

/// Plays at least so long, and through the same waves whatever the length.
fn play(minutes: u32) {
    let setup = stretch::setup(minutes);

    let mut simulator =
        Simulator::<GemTd>::new(&setup, Options::default(), Profile::Internet, stretch::bot)
            .expect("the setup is sound");
    loop {
        let peer = simulator.step().expect("the match runs");
        let session = simulator.session_mut(peer);
        while session.poll_final().is_some() {}
        if u32::from(gemlock_gemtd::arena(session.world()).round.round) > stretch::WAVES {
            return assert!(session.world().frame() >= stretch::frames(minutes * 9 / 10));
        }
    }
}

/// A figure of a process's status on Linux.
pub(crate) fn resident_mb(process: &str, figure: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(figure))?;
    Some(
        line.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<f64>().ok()? * 1024.0
            / 1e6,
    )
}
