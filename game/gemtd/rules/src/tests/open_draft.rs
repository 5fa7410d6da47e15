use gemlock_core::{Game, Setup, World};

use super::*;

const OPEN_DRAFT: &str = "draft = { open_in_versus = true, odds = [[20, 20, 20, 20, 20]] }";

fn coming(sandbox: &Sandbox, seat: u8) -> Vec<(Gem, Quality)> {
    sandbox.board(seat).coming_gems(sandbox.world.game()).collect()
}

#[test]
fn the_gems_that_are_shown_are_those_that_are_placed_in_that_order() {
    let mut sandbox = Sandbox::new("versus", 2, LANE, OPEN_DRAFT);
    for y in [3, 4] {
        let shown = coming(&sandbox, 0);
        assert_eq!((shown.len(), &shown), (5, &coming(&sandbox, 1)));
        for (x, gem) in (0..).zip(&shown) {
            sandbox.issue(Command::Build(at(x, y))).unwrap();
            let tower = sandbox.tower(at(x, y));
            assert_eq!((tower.gem.get(), tower.quality.get()), *gem);
            assert_eq!(coming(&sandbox, 0), shown[usize::from(x) + 1..]);
        }
        sandbox.next_round();
    }
}

#[test]
fn a_talent_that_changes_the_gems_changes_what_is_shown() {
    let mut sandbox = Sandbox::new("versus", 2, LANE, OPEN_DRAFT);
    sandbox.edit(0).hero.points = 1;
    sandbox.issue(Command::Favour(Gem::Opal)).unwrap();
    sandbox.issue(Command::Learn(Talent::Affinity)).unwrap();
    assert!(coming(&sandbox, 0).iter().all(|&(gem, _)| gem == Gem::Opal));
}

#[test]
fn only_versus_and_teams_have_it_and_not_under_classic_or_the_old_rules() {
    let is_open = |rules: &str, mode, players| {
        let setup = Setup::new::<GemTd>(mode, players, 1).unwrap();
        let setup = setup.with_ruleset::<GemTd>(rules, &format!("extends = '{rules}'")).unwrap();
        let world = World::<GemTd>::new(&setup).unwrap();
        let shown = board(&world, gemlock_core::Seat(0)).coming_gems(world.game()).count();
        let notes = GemTd::rule_notes(&setup, world.game().rules());
        assert_eq!(notes.iter().any(|note| note.starts_with("Open draft")), shown == 5);
        shown > 0
    };
    assert!(is_open("standard", "versus", 2) && is_open("blitz", "teams", 4));
    assert!(!is_open("standard", "solo", 1) && !is_open("standard", "party", 2));
    assert!(!is_open("classic", "versus", 2) && !is_open("standard-1", "versus", 2));
}

#[test]
fn versus_draws_its_board_from_the_seed_and_solo_keeps_the_fixed_one() {
    let layout = |mode, players, seed| {
        let setup = Setup::new::<GemTd>(mode, players, seed).unwrap();
        World::<GemTd>::new(&setup).unwrap().game().layout().clone()
    };
    assert_eq!(layout("solo", 1, 1), layout("party", 2, 2));
    assert_eq!(layout("versus", 2, 1), layout("teams", 8, 1));
    let small = layout("versus", 2, 1);
    assert_eq!(
        (small.terrain().width(), small.points()[0], small.points()[6]),
        (25, at(2, 2), at(22, 22))
    );
    assert_ne!(layout("versus", 2, 1).points(), layout("versus", 2, 2).points());
}

#[test]
fn an_opening_replaces_the_first_rolls_and_the_timer_can_be_off() {
    let changes =
        "draft = { open_in_versus = true, opening = [[], ['flawed opal', 'perfect ruby']] }
        round.timer = false";
    let mut sandbox = Sandbox::new("versus", 2, LANE, changes);
    sandbox.run(4000);
    assert_eq!((sandbox.board(0).phase(), sandbox.board(0).player.lumber), (Phase::Build, 5));
    sandbox.next_round();
    let gems = coming(&sandbox, 0);
    assert_eq!(gems[..2], [(Gem::Opal, Quality::Flawed), (Gem::Ruby, Quality::Perfect)]);
    assert_eq!(gems[2].1, Quality::Chipped);
}
