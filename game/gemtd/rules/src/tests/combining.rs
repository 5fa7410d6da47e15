use gemlock_core::Input;

use super::*;
use crate::map::Cell;

const CLASSIC: &str = "combine = { keep = 'one', recipes_from = 'board' }";

/// A lane with these three rows above it.
fn board_with(rows: &str, changes: &str) -> Sandbox {
    Sandbox::solo(&format!("{}\nS....E\n......", rows.replace(' ', "\n")), changes).drafted()
}

fn stones(sandbox: &Sandbox) -> Vec<Cell> {
    let mut cells: Vec<_> = sandbox.board(0).stones.iter().map(|stone| stone.cell).collect();
    cells.sort();
    cells
}

fn combine(x: u8, count: u8) -> Command {
    Command::Combine { at: at(x, 0), count }
}

fn craft(x: u8, y: u8) -> Command {
    Command::Craft { at: at(x, y), recipe: 0 }
}

#[test]
fn two_four_and_five_alike_gain_one_two_and_three_qualities_and_leave_stones() {
    let cases = [(2, Quality::Flawed, 30), (4, Quality::Normal, 90), (5, Quality::Flawless, 270)];
    for (count, quality, damage) in cases {
        let mut sandbox = board_with("rrrrr. ...... ......", "");
        sandbox.issue(combine(4, count)).unwrap();
        assert_eq!(sandbox.tower(at(4, 0)).quality, quality);
        assert_eq!(stones(&sandbox), (0..count - 1).map(|x| at(x, 0)).collect::<Vec<_>>());
        sandbox.start_wave();
        assert_eq!(sandbox.damages(), [vec![10; 5 - usize::from(count)], vec![damage]].concat());
    }
}

#[test]
fn alike_means_the_same_type_the_same_quality_and_the_same_round() {
    let mut sandbox =
        board_with("rrsttt ...... ......", "").with_quality(at(1, 0), Quality::Flawed);
    assert_eq!(sandbox.issue(combine(0, 2)), Err(Refusal::TooFewAlike));
    assert_eq!(sandbox.issue(combine(3, 4)), Err(Refusal::TooFewAlike));
    assert_eq!(sandbox.issue(combine(3, 3)), Err(Refusal::NoSuchCombination));
    sandbox.next_round();
    assert_eq!(sandbox.drafted().issue(combine(3, 2)), Err(Refusal::NotFresh));
}

#[test]
fn a_result_does_not_combine_again() {
    let mut sandbox =
        board_with("rrr... ...... ......", "").with_quality(at(2, 0), Quality::Flawed);
    sandbox.issue(combine(0, 2)).unwrap();
    assert_eq!(sandbox.issue(combine(0, 2)), Err(Refusal::NotFresh));
    assert_eq!(sandbox.issue(combine(2, 2)), Err(Refusal::TooFewAlike));
}

#[test]
fn combining_past_perfect_stops_at_great() {
    let mut sandbox = board_with("rrrrr. ...... ......", "");
    sandbox.edit(0).towers.iter_mut().for_each(|tower| tower.quality = Quality::Perfect.into());
    sandbox.issue(combine(0, 5)).unwrap();
    assert_eq!(sandbox.tower(at(0, 0)).quality, Quality::Great);
}

#[test]
fn combines_open_after_the_fifth_gem_and_close_when_the_wave_starts() {
    let mut sandbox = board_with("rrtt.. ...... ......", "");
    sandbox.edit(0).player.lumber = 1;
    assert_eq!(sandbox.issue(combine(0, 2)), Err(Refusal::GemsToPlace));
    let mut sandbox = sandbox.drafted();
    sandbox.issue(Command::Ready).unwrap();
    assert_eq!(sandbox.issue(combine(0, 2)), Ok(()));
    sandbox.start_wave();
    assert_eq!(sandbox.issue(combine(2, 2)), Err(Refusal::NotBuildPhase));
}

#[test]
fn a_result_keeps_the_best_upgrades_of_its_parts() {
    let mut sandbox = board_with("rr.... ...... ......", "");
    sandbox.issue(Command::Upgrade { at: at(1, 0), track: Track::Damage }).unwrap();
    sandbox.issue(combine(0, 2)).unwrap();
    sandbox.start_wave();
    assert_eq!(sandbox.damages(), [45]);
}

#[test]
fn malachite_stands_on_the_chosen_cell_with_the_power_of_all_its_parts() {
    let mut sandbox =
        board_with("a..... .qd... ......", "").with_quality(at(1, 1), Quality::Flawed);
    sandbox.issue(craft(2, 1)).unwrap();
    assert_eq!(stones(&sandbox), [at(0, 0), at(1, 1)]);
    assert_eq!(sandbox.tower(at(2, 1)).recipe(), Some(0));
    sandbox.start_wave();
    assert_eq!(sandbox.damages(), [10 + 30 + 10]);
}

#[test]
fn a_part_names_its_least_quality_and_better_parts_make_a_stronger_tower() {
    let mut sandbox = board_with("aqd... ...... ......", "");
    assert_eq!(sandbox.issue(craft(0, 0)), Err(Refusal::RecipeNotMet));
    let mut sandbox = sandbox.with_quality(at(1, 0), Quality::Normal);
    assert_eq!(
        sandbox.issue(Command::Craft { at: at(0, 0), recipe: 1 }),
        Err(Refusal::NoSuchCombination)
    );
    sandbox.issue(craft(0, 0)).unwrap();
    assert_eq!(sandbox.tower(at(0, 0)).quality, Quality::Flawed);
    sandbox.start_wave();
    // 110, less the rounding of its power to a whole percent.
    assert_eq!(sandbox.damages(), [109]);
}

#[test]
fn shapes_hold_in_any_rotation_and_with_any_part_in_any_cell() {
    let cases = [
        ("touching", "adt", "a..... .t.... d.....", true),
        ("touching", "adt", "at.d.. ...... ......", false),
        ("line", "adt", "tad... ...... ......", true),
        ("line", "adt", "..d... .a.... t.....", true),
        ("line", "adt", "a..... d..... t.....", true),
        ("line", "adt", "a.d.t. ...... ......", false),
        ("line", "adt", "ad.... ..t... ......", false),
        ("corner", "adt", ".a.... dt.... ......", true),
        ("corner", "adt", "ad.... t..... ......", true),
        ("corner", "adt", "adt... ...... ......", false),
        ("square", "adtt", "ta.... dt.... ......", true),
        ("square", "adtt", "ta.... dd.... ......", false),
        ("square", "adtt", "ta.... .dt... ......", false),
        ("cross", "adtrs", ".s.... rat... .d....", true),
        ("cross", "adtrs", "s..... rat... .d....", false),
    ];
    for (shape, letters, rows, is_met) in cases {
        let names = ["amethyst", "diamond", "topaz", "ruby", "sapphire"];
        let part =
            |letter| format!("chipped {}", names.iter().find(|n| n.starts_with(letter)).unwrap());
        let parts: Vec<_> = letters.chars().map(part).collect();
        let mut sandbox = board_with(
            rows,
            &format!("specials.malachite = {{ shape = '{shape}', parts = {parts:?} }}"),
        );
        let cell = sandbox.board(0).towers[0].cell;
        assert_eq!(sandbox.issue(craft(cell.x, cell.y)).is_ok(), is_met, "{shape} in {rows}");
    }
}

#[test]
fn a_recipe_takes_the_best_gems_that_lie_right() {
    let sandbox = board_with("daqd.d ...... ......", "").with_quality(at(2, 0), Quality::Flawed);
    let mut sandbox =
        sandbox.with_quality(at(3, 0), Quality::Flawed).with_quality(at(5, 0), Quality::Perfect);
    let offers = sandbox.board(0).offers(sandbox.world.game().rules());
    assert_eq!(offers.map(|offer| offer.result.cell.x).collect::<Vec<_>>(), [0, 1, 2, 3]);
    sandbox.issue(craft(1, 0)).unwrap();
    assert_eq!(stones(&sandbox), [at(2, 0), at(3, 0)]);
}

#[test]
fn standard_recipes_use_one_round_and_classic_ones_any_gems_anywhere() {
    for (changes, expected) in [("", Err(Refusal::NotFresh)), (CLASSIC, Ok(()))] {
        let mut sandbox =
            board_with("a.q..d ...... ..r...", changes).with_quality(at(2, 0), Quality::Flawed);
        sandbox.edit(0).towers[..3].iter_mut().for_each(|tower| tower.fresh = false.into());
        assert_eq!(sandbox.issue(craft(0, 0)), expected);
        assert!(sandbox.tower(at(2, 2)).fresh.get());
    }
}

#[test]
fn classic_keeps_one_gem_of_five() {
    assert_eq!(
        board_with("rstad. ...... ......", "").issue(Command::Keep(at(0, 0))),
        Err(Refusal::AllAreKept)
    );
    for (command, quality) in
        [(Command::Keep(at(1, 0)), Quality::Chipped), (combine(1, 2), Quality::Flawed)]
    {
        let mut sandbox = board_with("rrtad. ...... ......", CLASSIC);
        assert_eq!(sandbox.issue(Command::Ready), Err(Refusal::MustKeep));
        sandbox.issue(command).unwrap();
        assert_eq!(sandbox.tower(at(1, 0)).quality, quality);
        assert_eq!(stones(&sandbox), [at(0, 0), at(2, 0), at(3, 0), at(4, 0)]);
        assert_eq!(sandbox.issue(Command::Ready), Ok(()));
    }
}

#[test]
fn the_timer_keeps_the_best_gem() {
    let mut sandbox =
        board_with("rstad. ...... ......", CLASSIC).with_quality(at(3, 0), Quality::Flawed);
    (0..751).for_each(|_| sandbox.step(&[Input::ABSENT]));
    assert_eq!(stones(&sandbox), [at(0, 0), at(1, 0), at(2, 0), at(4, 0)]);
}
