//! Whether a peer's memory stays flat over a match ten times the usual length.

use std::process::{Command, Stdio};

use gemlock_core::MAX_SEATS;
use gemlock_gemtd::GemTd;
use gemlock_net::{Options, Profile, Simulator};

use crate::long_match;
use crate::scorecard::Scorecard;

const USUAL_MINUTES: u32 = 30;

/// Eight peers play in one process, on a simulated network. Their buffers become resident only as
/// the boards fill, so the long match is compared with a usual one that reaches the same wave.
pub(crate) fn report(card: &mut Scorecard) {
    // Each match runs in a new process, so that it starts with a fresh heap.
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
    card.print_line("Memory of one of eight sessions, with its input log");
    card.figure("session_mb", "Until it is as far as the long match, MB", usual, ..);
    card.figure(
        "long_session_growth_mb",
        "More in a match of five hours, MB",
        long - usual,
        ..=1.0,
    );
}

/// The peak memory of one session in a match of that length, in MB.
pub(crate) fn of_session(minutes: u32) -> f64 {
    let own = |figure| resident_mb("self", figure).expect("this is Linux");
    let before = own("VmRSS");
    play(minutes);
    (own("VmHWM") - before) / MAX_SEATS as f64
}

/// Plays a match of about that length. Every length ends at the same wave.
fn play(minutes: u32) {
    let setup = long_match::setup(minutes);

    let mut simulator =
        Simulator::<GemTd>::new(&setup, Options::default(), Profile::Internet, long_match::bot)
            .expect("the setup is valid");
    loop {
        let peer = simulator.step().expect("the match runs");
        let session = simulator.session_mut(peer);
        while session.poll_final().is_some() {}
        if u32::from(gemlock_gemtd::arena(session.world()).round.round) > long_match::WAVES {
            return assert!(session.world().frame() >= long_match::frames(minutes * 9 / 10));
        }
    }
}

/// Reads a size such as `VmRSS` from `/proc/PROCESS/status`, in MB.
pub(crate) fn resident_mb(process: &str, figure: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(figure))?;
    Some(
        line.trim_matches(|character: char| !character.is_ascii_digit()).parse::<f64>().ok()?
            * 1024.0
            / 1e6,
    )
}
