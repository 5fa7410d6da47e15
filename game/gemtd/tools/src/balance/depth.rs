//! Whether many towers matter, and whether the early waves do.

use gemlock_core::{BotLevel, Seat, Setup};
use gemlock_gemtd::bot::{Mazing, Style};
use gemlock_gemtd::{Gem, arena, board, boards};

use super::StudyRunner;
use super::bot_match::BotMatch;
use super::figure::{Figure, median, percent};
use super::studies::{duel_percent, normal_but};

const PLAYERS: usize = 4;

/// What a match of hard bots shows.
struct Sample {
    /// The share of the winner's damage that its best tower dealt, and that of its best three.
    best_shares: [f64; 2],
    /// When the first life was lost, or else when the match ended.
    first_leak_minutes: f64,
}

fn sample(setup: &Setup) -> Sample {
    let mut bot_match = BotMatch::new(setup, &[Style::of(BotLevel::Hard); PLAYERS]);
    let is_unhurt = |played: &BotMatch| {
        let game = played.world.game();
        boards(&played.world).all(|(seat, board)| board.player.lives == game.starting_lives(seat))
    };
    while is_unhurt(&bot_match) && bot_match.step() {}
    let first_leak_minutes = bot_match.minutes();
    bot_match.finish();

    let winner = bot_match.world.outcome().standings.first().map_or(Seat(0), |best| best.seat);
    let turrets = &board(&bot_match.world, winner).turrets;
    let mut damages: Vec<f64> = turrets.iter().map(|turret| turret.damage.into()).collect();
    damages.sort_by(|a, b| b.total_cmp(a));
    let total = damages.iter().sum::<f64>().max(1.0);
    let best_shares = [1, 3].map(|towers| damages.iter().take(towers).sum::<f64>() / total);
    Sample { best_shares, first_leak_minutes }
}

/// A normal bot that takes the suggested maze, and spends all its gold on one Aquamarine.
fn one_carry() -> Style {
    normal_but(|style| {
        style.mazing = Mazing::Expert;
        style.carries = Some(1);
        style.favourite = Some(Gem::Aquamarine);
    })
}

pub(super) fn figures(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let samples = runner.trials("versus", PLAYERS, |setup, _| sample(setup));
    let share = |best: usize| percent(samples.iter().map(|sample| sample.best_shares[best]));
    let first_leak = median(samples.iter().map(|sample| sample.first_leak_minutes));
    let carry_wins = duel_percent(runner, one_carry(), Style::of(BotLevel::Normal));
    let carry_waves = runner.trials("solo", 1, |setup, _| {
        let mut bot_match = BotMatch::new(setup, &[one_carry()]);
        bot_match.finish();
        f64::from(arena(&bot_match.world).round.round)
    });
    let waves = || carry_waves.iter().copied();
    vec![
        Figure::new("best_tower_damage_percent", share(0)).at_most(25.0),
        Figure::new("best_three_damage_percent", share(1)).at_most(50.0),
        Figure::new("first_life_lost_median_minutes", first_leak).at_most(4.0),
        Figure::new("one_carry_win_percent", carry_wins).at_most(25.0),
        Figure::new("one_carry_median_last_wave", median(waves())),
        Figure::new("one_carry_latest_last_wave", waves().reduce(f64::max)).at_most(30.0),
    ]
}
