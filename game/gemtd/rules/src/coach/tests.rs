use gemlock_core::replay::{Replay, ReplayWriter};
use gemlock_core::review::{Review, Reviewer};
use gemlock_core::{Frame, Input, Setup, Simulation};

use super::plan::Plan;
use super::trial::{Deed, Leaked, Trial};
use super::wording::Differences;
use super::*;
use crate::map::Cell;
use crate::state::Tower;
use crate::{Command, Gem, Quality, Track};

fn setup(mode: &str, players: usize) -> Setup {
    let setup = Setup::new::<GemTd>(mode, players, 1).unwrap();
    setup.with_ruleset::<GemTd>("old", "extends = 'standard-1'").unwrap()
}

/// Plays until a round begins. Seat 0 gives these commands from frame 0, and nobody gives any other.
fn played(setup: &Setup, commands: &[Command], round: u8) -> (Replay, u32) {
    let mut simulation = Simulation::<GemTd>::new(setup).unwrap();
    let mut writer = ReplayWriter::create(Vec::new(), setup).unwrap();
    let mut commands = commands.iter();
    while Scout::round(simulation.world()) < round && !simulation.world().is_over() {
        let mut inputs = vec![Input::IDLE; setup.players.len()];
        inputs[0] = commands.next().map_or(Input::IDLE, Input::command);
        writer.push(&inputs, &[], simulation.step(&inputs, &[])).unwrap();
    }
    let bytes = writer.finish(simulation.checkpoint(), &simulation.world().outcome()).unwrap();
    (Replay::from_bytes(bytes).unwrap(), board(simulation.world(), Seat(0)).player.lives)
}

fn review(replay: Replay) -> Review {
    let mut reviewer = Reviewer::<GemTd>::new(replay).unwrap();
    while reviewer.advance() {}
    reviewer.review().clone()
}

/// Five gems in the corner that no creep comes near.
fn far_from_the_route() -> Vec<Command> {
    (0..5).map(|x| Command::Build(Cell::new(2 * x, 36))).collect()
}

#[test]
fn gems_that_reach_no_creep_are_moved_to_where_they_save_lives() {
    let setup = setup("solo", 1);
    let (replay, lives) = played(&setup, &[far_from_the_route(), vec![Command::Ready]].concat(), 2);
    let [advice] = &review(replay).advice[..] else { panic!("not one piece of advice") };
    assert_eq!((lives, advice.lives_lost, advice.frame), (38, 12, Frame(0)));
    assert!(advice.text.starts_with("Put the chipped ") && advice.lives_saved >= 6, "{advice:?}");
    let is_named = |&place| advice.text.contains(&Cell::holding(place).to_string());
    assert!(!advice.places.is_empty() && advice.places.iter().all(is_named), "{advice:?}");
    let commands: Vec<_> = advice.commands.iter().map(|it| it.unpack().unwrap()).collect();
    assert_eq!(played(&setup, &commands, 2).1, 38 + advice.lives_saved);
}

#[test]
fn advice_places_the_gems_that_the_timer_placed() {
    let setup = setup("party", 1);
    let (replay, lives) = played(&setup, &far_from_the_route()[..4], 2);
    let [advice] = &review(replay).advice[..] else { panic!("not one piece of advice") };
    let commands: Vec<_> = advice.commands.iter().map(|it| it.unpack().unwrap()).collect();
    assert_eq!(commands.iter().filter(|it| matches!(it, Command::Build(_))).count(), 5);
    assert_eq!(played(&setup, &commands, 2).1, lives + advice.lives_saved);
}

#[test]
fn giving_up_is_a_turning_point_and_needs_no_advice() {
    let review = review(played(&setup("versus", 2), &[Command::Surrender], 2).0);
    let chances: Vec<_> = review.chances.iter().map(|it| [it.seats[0].0, it.seats[1].0]).collect();
    assert_eq!(chances, [[5000, 5000], [0, 10_000]]);
    assert_eq!(
        (review.turning_points[0].seat, &*review.turning_points[0].text),
        (Seat(0), "gave up")
    );
    assert_eq!(review.advice, []);
}

const A: Cell = Cell::new(1, 1);
const B: Cell = Cell::new(2, 2);
const C: Cell = Cell::new(3, 3);

#[test]
fn what_is_done_to_a_gem_moves_with_it() {
    let plan = |first, second, cleared: Option<Cell>| Plan {
        layout: (cleared.map(Command::RemoveStone).into_iter())
            .chain([first, second].map(Command::Build))
            .collect(),
        combining: vec![Command::Combine { at: second, count: 2 }],
        purchases: vec![Command::Upgrade { at: first, track: Track::Speed }],
        orders: vec![Command::MoveHero(A)],
    };
    assert_eq!(plan(A, B, Some(A)).moving(A, B), plan(B, A, Some(A)));
    assert_eq!(plan(A, B, Some(A)).moving(A, C), plan(C, B, Some(C)));
}

/// A trial with a ruby and an opal on these cells, these upgrades of the ruby, and this gold left.
fn trial(game: &World<GemTd>, cells: [Cell; 2], tracks: &[Track], gold: u32) -> Trial {
    let gem =
        |index: usize| Tower::gem(cells[index], [Gem::Ruby, Gem::Opal][index], Quality::Flawed, 1);
    let builds = [0, 1].map(|it| Deed {
        command: Command::Build(cells[it]),
        before: None,
        after: Some(gem(it)),
    });
    let upgrade = |&track| Deed {
        command: Command::Upgrade { at: cells[0], track },
        before: Some(gem(0)),
        after: Some(gem(0)),
    };
    let mut ready = board(game, Seat(0)).clone();
    ready.player.gold.0 = gold;
    Trial {
        plan: Plan { layout: cells.map(Command::Build).into(), ..Plan::default() },
        deeds: builds.into_iter().chain(tracks.iter().map(upgrade)).collect(),
        drafted: ready.clone(),
        combined: ready.clone(),
        ready,
        leaked: Leaked::default(),
    }
}

#[test]
fn advice_names_only_what_differs() {
    use Track::{Damage, Range, Speed};
    let world = World::<GemTd>::new(&setup("solo", 1)).unwrap();
    let recorded = trial(&world, [A, B], &[Range], 100);
    let text = |cells, tracks: &[Track], gold| {
        Differences::between(&recorded, &trial(&world, cells, tracks, gold)).describe(world.game())
    };
    assert_eq!(text([A, B], &[Range], 100), None);
    assert_eq!(text([C, B], &[Range], 100).unwrap(), "Put the flawed ruby on (3, 3), not (1, 1).");
    assert_eq!(
        text([B, A], &[Speed], 100).unwrap(),
        "Swap the flawed ruby on (1, 1) with the flawed opal on (2, 2). Buy speed for the flawed ruby \
         on (2, 2), instead of range."
    );
    assert_eq!(
        text([A, B], &[Damage, Range, Speed, Damage], 25).unwrap(),
        "Spend 75 idle gold on damage ×2 and speed for the flawed ruby on (1, 1)."
    );
}
