//! What each hex costs its victim: one wave is played with it, and the same wave without.

use gemlock_core::{BotLevel, Choice, Frame, Input, Seat, Setup, World};
use gemlock_gemtd::bot::Style;
use gemlock_gemtd::state::{Part, Phase};
use gemlock_gemtd::{Command, Essence, GemTd, Hex, board};

use super::StudyRunner;
use super::bot_match::BotMatch;
use super::figure::{Figure, mean};

const VICTIM: Seat = Seat(0);

/// The trials spread over this many waves, from the first in which every hex is unlocked.
const WAVES: usize = 10;

/// The victim's score, lives, gold and essence.
type Holdings = [f64; 4];

pub(super) fn costs(runner: &StudyRunner<'_>) -> Vec<Figure> {
    let trials: Vec<_> = runner.trials("versus", 2, trial).into_iter().flatten().collect();
    let figures = |&hex: &Hex| {
        let cost = |what: usize| mean(trials.iter().map(|costs| costs[hex.index()][what]));
        let figure = |name, what| Figure::new(format!("{hex}_costs_{name}"), cost(what));
        [
            figure("score", 0).at_least(0.1),
            figure("lives", 1),
            figure("gold", 2),
            figure("essence", 3),
        ]
    };
    Hex::ALL.iter().flat_map(figures).collect()
}

/// Each hex's cost in one wave of a duel, or `None` if the duel ends before that wave.
fn trial(setup: &Setup, number: usize) -> Option<Vec<Holdings>> {
    let mut style = Style::of(BotLevel::Normal);
    style.hexes = false;
    let mut bot_match = BotMatch::new(setup, &[style; 2]);
    let hexes = bot_match.world.game().rules().versus.hexes.iter();
    let wave = hexes.map(|(_, hex)| hex.from_wave.get()).max()? + (number % WAVES) as u32;
    while let victim = board(&bot_match.world, VICTIM)
        && (u32::from(victim.player.round) < wave || victim.phase() != Phase::Wave)
    {
        bot_match.step().then_some(())?;
    }
    let (plain, end) = fight(&bot_match.world, None);
    let cast_at = bot_match.world.frame() + (end - bot_match.world.frame()) / 3;
    let cost = |&hex| {
        let (hexed, _) = fight(&bot_match.world, Some((hex, cast_at)));
        std::array::from_fn(|what| plain[what] - hexed[what])
    };
    Some(Hex::ALL.iter().map(cost).collect())
}

/// Plays a copy of the match to the end of the victim's wave, with no command but the hex.
fn fight(start: &World<GemTd>, cast: Option<(Hex, Frame)>) -> (Holdings, Frame) {
    let mut world =
        start.with_image(start.frame(), &start.image()).expect("play led to this state");
    if let Some(Part::Board(caster)) = world.parts_mut().last_mut() {
        caster.player.essence = Essence(u32::MAX);
        caster.player.lives = u32::MAX;
    }
    while board(&world, VICTIM).phase() == Phase::Wave {
        let cast = cast.filter(|&(_, frame)| frame == world.frame());
        let input = |(hex, _)| Input::command(&Command::Hex { hex, victim: VICTIM });
        world.step(&[Input::IDLE, cast.map_or(Input::IDLE, input)]);
    }
    let victim = board(&world, VICTIM);
    let score = victim.score(world.game().rules()) as f64;
    let player = victim.player;
    ([score, player.lives.into(), player.gold.0.into(), player.essence.0.into()], world.frame())
}
