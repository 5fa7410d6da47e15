use gemlock_core::{Choice, Frame};

use super::*;

const OPEN: &str = "
    .......
    .......
    S.....E
    .......
    .......";

/// A board under the blind draft, and one under the open draft.
fn drafts(drawing: &str, changes: &str) -> [Sandbox; 2] {
    let open = format!("{changes}\ndraft.open_in_versus = true");
    [Sandbox::solo(drawing, changes), Sandbox::new("versus", 2, drawing, &open)]
}

fn build_row(sandbox: &mut Sandbox, seat: u8, y: u8) {
    (0..5).for_each(|x| sandbox.issue_as(seat, Command::Build(at(x, y))).unwrap());
}

fn gems(sandbox: &Sandbox, seat: u8) -> Vec<(Gem, Quality)> {
    sandbox
        .board(seat)
        .fresh_gems()
        .map(|(_, tower)| (tower.gem.get(), tower.quality.get()))
        .collect()
}

#[test]
fn a_round_gives_five_lumber_and_a_gem_costs_one_and_no_gold() {
    for mut sandbox in drafts(OPEN, "") {
        assert_eq!(sandbox.board(0).player.lumber, 5);
        sandbox.issue(Command::Build(at(6, 0))).unwrap();
        let player = sandbox.board(0).player;
        assert_eq!((player.lumber, player.gold, sandbox.tower(at(6, 0)).round), (4, Gold(100), 1));
    }
}

#[test]
fn exactly_five_gems_come_before_the_wave() {
    for mut sandbox in drafts(OPEN, "") {
        (0..4).for_each(|x| sandbox.issue(Command::Build(at(x, 0))).unwrap());
        assert_eq!(sandbox.issue(Command::Ready), Err(Refusal::GemsToPlace));
        sandbox.issue(Command::Build(at(4, 0))).unwrap();
        assert_eq!(sandbox.issue(Command::Build(at(5, 0))), Err(Refusal::NoLumber));
        assert_eq!(sandbox.issue(Command::Ready), Ok(()));
        assert_eq!(sandbox.issue(Command::Ready), Err(Refusal::AlreadyReady));
    }
}

#[test]
fn lumber_comes_only_with_the_next_round_and_the_ruleset_can_raise_it() {
    for mut sandbox in drafts(OPEN, "round.lumber_by_wave = [{ wave = 2, lumber = 7 }]") {
        sandbox.start_wave();
        assert_eq!(sandbox.issue(Command::Build(at(0, 0))), Err(Refusal::NotBuildPhase));
        assert_eq!(sandbox.board(0).player.lumber, 0);
        sandbox.next_round();
        assert_eq!(sandbox.board(0).player.lumber, 7);
        sandbox.next_round();
        assert_eq!(sandbox.board(0).player.lumber, 5);
    }
}

#[test]
fn a_gem_needs_a_free_cell_that_leaves_every_leg_open() {
    let drawing = "
        S.#...E
        ..#....
        ..r..#.
        .....#1
        ..#..##";
    for mut sandbox in drafts(drawing, "") {
        let cases = [
            (at(7, 0), Refusal::OffBoard),
            (at(2, 2), Refusal::Occupied),
            (at(2, 0), Refusal::Occupied),
            (at(0, 0), Refusal::RoutePoint),
            (at(6, 3), Refusal::RoutePoint),
            (at(2, 3), Refusal::BlocksPath),
            // Creeps cannot slip between two corners.
            (at(3, 3), Refusal::BlocksPath),
            // The exit would still be open, but not the checkpoint.
            (at(6, 2), Refusal::BlocksPath),
        ];
        for (cell, refusal) in cases {
            assert_eq!(sandbox.issue(Command::Build(cell)), Err(refusal), "{cell}");
        }
        assert_eq!(sandbox.issue(Command::Build(at(4, 0))), Ok(()));
    }
}

#[test]
fn lumber_that_no_cell_is_left_for_burns_and_is_not_carried_over() {
    let drawing = "
        #####
        #####
        S...E
        ##.##
        #####";
    for mut sandbox in drafts(drawing, "round.lumber = 10") {
        assert_eq!(sandbox.issue(Command::Ready), Err(Refusal::GemsToPlace));
        sandbox.issue(Command::Build(at(2, 3))).unwrap();
        sandbox.issue(Command::Ready).unwrap();
        sandbox.next_round();
        assert_eq!(sandbox.board(0).player.lumber, 10);
    }
}

#[test]
fn gems_come_up_evenly_and_qualities_by_the_odds() {
    for mut sandbox in drafts(OPEN, "draft.odds = [[50, 30, 0, 15, 5]]") {
        let (mut types, mut qualities) = ([0_u32; Gem::COUNT], [0_u32; Quality::COUNT]);
        for rolls in 0..20_000 {
            sandbox.edit(0).draft.rolls = rolls;
            let (gem, quality) = sandbox
                .board(0)
                .gem_at(sandbox.world.game().rules(), sandbox.board(0).player.lumber);
            types[gem.index()] += 1;
            qualities[quality.index()] += 1;
        }
        assert!(types.iter().all(|count| count.abs_diff(2500) < 150), "{types:?}");
        assert_eq!(qualities.map(|count| (count + 100) / 200), [50, 30, 0, 15, 5, 0]);
    }
}

#[test]
fn everyone_draws_the_same_rolls_against_odds_of_their_own_wave_and_hero() {
    let odds = "draft.odds = [[100, 0, 0, 0, 0], [0, 100, 0, 0, 0], [0, 0, 100, 0, 0]]";
    for mode in ["party", "versus"] {
        let mut sandbox =
            Sandbox::new(mode, 2, OPEN, &format!("{odds}\ndraft.open_in_versus = true"));
        sandbox.edit(1).hero.level = 2;
        for (row, expected) in
            [(0, [Quality::Chipped, Quality::Flawed]), (4, [Quality::Flawed, Quality::Normal])]
        {
            (0..2).for_each(|seat| build_row(&mut sandbox, seat, row));
            let types: Vec<Gem> = gems(&sandbox, 0).iter().map(|&(gem, _)| gem).collect();
            for (seat, quality) in (0..).zip(expected) {
                assert_eq!(
                    gems(&sandbox, seat),
                    types.iter().map(|&gem| (gem, quality)).collect::<Vec<_>>()
                );
            }
            sandbox.next_round();
        }
    }
}

#[test]
fn later_rolls_depend_on_the_play_so_far() {
    let second_rolls = |drawing: &str| {
        let mut sandbox = Sandbox::solo(drawing, "");
        sandbox.next_round();
        sandbox.board(0).draft.rolls
    };
    assert_eq!(second_rolls(LANE), second_rolls(LANE));
    assert_ne!(second_rolls(LANE), second_rolls(&LANE.replace('r', ".")));
}

#[test]
fn solo_has_no_timer() {
    let mut sandbox = Sandbox::solo(OPEN, "");
    sandbox.run(10_000);
    assert_eq!((sandbox.board(0).phase(), sandbox.board(0).player.lumber), (Phase::Build, 5));
}

#[test]
fn when_the_timer_and_the_bank_run_out_the_missing_gems_go_nearest_the_middle() {
    let mut sandbox = Sandbox::new("party", 1, OPEN, "");
    sandbox.issue(Command::Build(at(0, 0))).unwrap();
    sandbox.run_until(|sandbox| sandbox.board(0).phase() == Phase::Ready);
    assert_eq!(sandbox.world.frame(), Frame((60 + 10) * 30 + 1));
    let cells: Vec<_> = sandbox.board(0).towers.iter().map(|tower| tower.cell).collect();
    assert_eq!(cells, [at(0, 0), at(3, 2), at(3, 1), at(2, 2), at(4, 2)]);
    assert_eq!(sandbox.board(0).draft.bank, 0);
}

#[test]
fn the_bank_pays_only_for_time_beyond_the_timer() {
    let mut sandbox = Sandbox::new("party", 1, OPEN, "");
    sandbox.run(64 * 30);
    sandbox.next_round();
    let began = Frame(sandbox.world.frame().0 - 1);
    assert_eq!(sandbox.board(0).draft.deadline - began, (35 + 6) * 30);
    sandbox.next_round();
    assert_eq!(sandbox.board(0).draft.bank, 6 * 30);
}

#[test]
fn a_stone_is_removed_for_gold_from_the_next_round_on() {
    let mut sandbox = Sandbox::solo(&LANE.replace("....r.", "....rr"), "").drafted();
    sandbox.issue(Command::Combine { at: at(4, 1), count: 2 }).unwrap();
    assert_eq!(sandbox.issue(Command::RemoveStone(at(5, 1))), Err(Refusal::StoneTooNew));
    sandbox.start_wave();
    assert_eq!(sandbox.issue(Command::RemoveStone(at(5, 1))), Err(Refusal::NotBuildPhase));
    sandbox.next_round();
    assert_eq!(sandbox.issue(Command::RemoveStone(at(4, 1))), Err(Refusal::NoStone));
    sandbox.edit(0).player.gold = Gold(4);
    assert_eq!(sandbox.issue(Command::RemoveStone(at(5, 1))), Err(Refusal::NotEnoughGold));
    sandbox.edit(0).player.gold = Gold(6);
    sandbox.issue(Command::RemoveStone(at(5, 1))).unwrap();
    assert_eq!(sandbox.board(0).player.gold, Gold(1));
    assert_eq!(sandbox.issue(Command::Build(at(5, 1))), Ok(()));
}
