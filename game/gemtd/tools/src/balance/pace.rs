//! How long matches last, and whether any seat has an advantage.

use gemlock_core::{BotLevel, Frame, MAX_SEATS, Setup};
use gemlock_gemtd::bot::Style;
use gemlock_gemtd::state::Phase;
use gemlock_gemtd::{TICK_RATE, boards};

use super::StudyRunner;
use super::bot_match::BotMatch;
use super::figure::{Figure, chi_square, median};

/// Eight fair seats give a higher chi-square once in a hundred runs.
const CHI_SQUARE_LIMIT: f64 = 18.5;

struct Pace {
    minutes: f64,
    /// The wave on which the first player fell, or else the last one.
    first_fall: f64,
    waits_s: Vec<f64>,
    wins: Vec<f64>,
}

fn time_match(setup: &Setup) -> Pace {
    let seconds = |frames: u32| f64::from(frames) / f64::from(TICK_RATE);
    let mut bot_match = BotMatch::new(setup, &[Style::of(BotLevel::Normal); MAX_SEATS]);
    let mut cleared_at = [None::<Frame>; MAX_SEATS];
    let mut waits_s = Vec::new();
    while bot_match.step() {
        let now = bot_match.world.frame();
        for ((_, board), since) in boards(&bot_match.world).zip(&mut cleared_at) {
            match board.phase() {
                Phase::Cleared => *since = since.or(Some(now)),
                _ => waits_s.extend(since.take().map(|since| seconds(now - since))),
            }
        }
    }
    let first_fall =
        boards(&bot_match.world).map(|(_, board)| board.player.round).min().unwrap_or(0).into();
    Pace { minutes: bot_match.minutes(), first_fall, waits_s, wins: bot_match.finish() }
}

pub(super) fn figures(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let matches = runner.trials("versus", MAX_SEATS, |setup, _| time_match(setup));
    let is_blitz = runner.setup.ruleset_name.trim_start_matches("modified ") == "blitz";
    let (shortest, longest) = if is_blitz { (8.5, 11.5) } else { (18.0, 25.0) };
    let duel = Figure::new("duel_median_minutes", median_minutes(runner, "versus", 2));
    let first_falls = || matches.iter().map(|pace| pace.first_fall);
    let waits = matches.iter().flat_map(|pace| pace.waits_s.iter().copied());
    let wins: Vec<f64> =
        (0..MAX_SEATS).map(|seat| matches.iter().map(|m| m.wins[seat]).sum()).collect();
    vec![
        Figure::new("median_minutes", median(matches.iter().map(|pace| pace.minutes)))
            .at_least(shortest)
            .at_most(longest),
        if is_blitz { duel } else { duel.at_least(10.0).at_most(16.0) },
        Figure::new("two_against_two_median_minutes", median_minutes(runner, "teams", 4)),
        Figure::new("earliest_elimination_wave", first_falls().reduce(f64::min)).at_least(8.0),
        Figure::new("median_first_elimination_wave", median(first_falls())),
        Figure::new("median_wait_seconds", median(waits)).at_most(15.0),
        Figure::new("wins_by_seat_chi_square", chi_square(&wins)).at_most(CHI_SQUARE_LIMIT),
    ]
}

fn median_minutes(runner: &StudyRunner<'_>, mode: &str, players: usize) -> Option<f64> {
    let minutes = runner.trials(mode, players, |setup, _| {
        let mut bot_match = BotMatch::new(setup, &vec![Style::of(BotLevel::Normal); players]);
        bot_match.finish();
        bot_match.minutes()
    });
    median(minutes.into_iter())
}
