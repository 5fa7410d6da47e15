//! Match-3, fights and mines.

use gemlock_core::Rng;

use super::*;
use crate::state::Loss;

/// One move is left on each: the last piece of the first row goes left.
const APPLES: &str = "aama wcwc cwcw";
const SWORDS: &str = "SSmS wcwc cwcw";
const SHIELDS: &str = "DDmD wcwc cwcw";

impl Sandbox {
    fn make_move_on(&mut self, drawing: &str) {
        self.lord().board = board(drawing);
        self.swap_cells((3, 0), (2, 0));
        self.land(APPLES);
    }
}

#[test]
fn every_shape_is_dealt_with_a_move_and_no_match() {
    let sandbox = Sandbox::new();
    let rules = sandbox.world.game().rules();
    let kinds = [
        Piece::Sword,
        Piece::Shield,
        Piece::Apple,
        Piece::Meat,
        Piece::Wood,
        Piece::Coal,
        Piece::Iron,
    ];
    let shapes = rules
        .nodes
        .iter()
        .map(|node| rules.shape(&node.level).collect())
        .chain([Cell::all(3, 3).collect(), Cell::all(16, 16).collect()]);
    for (shape, seed) in
        shapes.flat_map(|shape: Vec<_>| (0..40).map(move |seed| (shape.clone(), seed)))
    {
        let mut dealt = Board::deal(
            shape.iter().copied(),
            &kinds[..4 + seed % 4],
            &mut Rng::new(seed as u64, 0),
        );
        dealt.mark_rows();
        assert!(
            dealt.cells().eq(shape) && dealt.groups().count() == 0 && dealt.moves().count() > 0
        );
    }
}

#[test]
fn pieces_fall_past_holes_and_each_column_is_refilled_from_its_top() {
    let mut falling = board("..w mc. .iS aaa wDP");
    falling.mark_rows();
    falling.collapse(|column| [Piece::Bomb, Piece::Rainbow, Piece::Halberd][column]);
    assert_eq!(drawing(&falling), "..H *R. .cw miS wDP");
    assert_eq!(
        [falling.fell[3][0], falling.fell[2][2], falling.fell[1][0], falling.fell[4][0]],
        [2, 2, 1, 0]
    );
}

#[test]
fn a_hole_breaks_a_row_and_only_a_swap_that_matches_is_a_move() {
    let mut sandbox = Sandbox::playing(FIGHT, "aa.am wcwca cwcwc");
    let mut swap = |from, to| sandbox.try_command(Command::Swap { from, to });
    assert_eq!(swap(cell(4, 1), cell(4, 0)), Err(Refusal::NoMatch));
    assert_eq!(swap(cell(3, 0), cell(2, 0)), Err(Refusal::NotNeighbours));
    assert_eq!(swap(cell(0, 1), cell(1, 2)), Err(Refusal::NotNeighbours));
    assert_eq!(swap(cell(255, 0), cell(0, 0)), Err(Refusal::NotNeighbours));
    assert_eq!(swap(cell(1, 1), cell(1, 2)), Ok(()));
    assert_eq!(swap(cell(3, 1), cell(3, 2)), Err(Refusal::Busy));
}

#[test]
fn a_group_is_worth_more_by_its_size_and_in_a_cascade_and_all_of_that_is_one_move() {
    let mut sandbox = Sandbox::playing(FIGHT, "SSmS wcSc cwSw");
    assert_eq!(sandbox.swap_cells((3, 0), (2, 0)), "xxxm wcxc cwxw");
    assert_eq!(sandbox.lord().level.progress, 8);
    sandbox.land("SSSS aaam cwcw");
    sandbox.land("mmma wcwc cwcw");
    sandbox.land(APPLES);
    let level = sandbox.lord().level;
    assert_eq!(
        (level.progress, level.points, level.matched, level.moves),
        (8 + 7, 8 + 7 + 4 + 6, [3, 3, 0, 0, 0], 1)
    );
    let matching = &sandbox.world.game().rules().matching;
    assert_eq!(
        [(7, 1), (3, 5), (3, 9)].map(|(count, combo)| matching.value(count, combo)),
        [12, 9, 9]
    );
}

#[test]
fn items_go_off_by_a_swap_at_their_new_place() {
    let blast = |item: char, to| {
        Sandbox::playing(FIGHT, &format!("amwca m{item}ca. wcamw camwR")).swap_cells((1, 1), to)
    };
    assert_eq!(blast('*', (2, 1)), "axxxa mxxx. wxxxw camwR");
    assert_eq!(blast('R', (0, 1)), "axwca xxca. wcaxw caxwR");
    assert_eq!(blast('H', (1, 2)), "axwca mxca. xxxxx cxmwR");
    assert_eq!(board("*** RRR ama").after([cell(0, 2), cell(1, 2)]).groups().count(), 0);
}

#[test]
fn points_buy_the_highest_item_when_the_cascades_end_and_it_replaces_only_a_resource() {
    for (points, item, left) in [(41, 'a', 44), (42, '*', 0), (56, '*', 0), (57, 'R', 0)] {
        let mut sandbox = Sandbox::playing(FIGHT, APPLES);
        sandbox.lord().level.points = points;
        sandbox.swap_cells((3, 0), (2, 0));
        assert_eq!(sandbox.lord().level.points, points + 3);
        sandbox.land("SDPH DSaR");
        assert_eq!(
            (drawing(&sandbox.lord().board), sandbox.lord().level.points),
            (format!("SDPH DS{item}R"), left)
        );
    }
}

#[test]
fn the_foe_strikes_after_every_third_move_and_shields_last_only_until_then() {
    let mut sandbox = Sandbox::playing(FIGHT, APPLES);
    // Three groups of three make 9, and it takes 8 to block.
    let moves = [APPLES, APPLES, APPLES, SHIELDS, SHIELDS, SHIELDS, SHIELDS, SHIELDS, APPLES].map(
        |drawing| {
            sandbox.make_move_on(drawing);
            (sandbox.lord().level.health, sandbox.lord().level.shield)
        },
    );
    assert_eq!(moves, [(10, 0), (10, 0), (9, 0), (9, 3), (9, 6), (9, 0), (9, 3), (9, 6), (8, 0)]);
}

#[test]
fn a_win_keeps_all_pays_once_and_opens_the_neighbours() {
    let mut sandbox = Sandbox::playing(FIGHT, APPLES);
    let open = |sandbox: &Sandbox| {
        (0..24)
            .filter(|&node| {
                sandbox.world.game().is_open(&lord(&sandbox.world, Seat(0)).realm, node)
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(open(&sandbox), [0, 1]);
    for raw in [[3 + 6, 4, 0, 0, 0], [9 + 3, 4, 0, 0, 0]] {
        // The winning move is a third one, and the foe no longer strikes.
        sandbox.lord().level.progress = 15;
        sandbox.lord().level.moves = 1;
        sandbox.lord().level.health = 1;
        sandbox.make_move_on(APPLES);
        sandbox.make_move_on(SWORDS);
        assert_eq!((sandbox.lord().level.phase.get(), sandbox.lord().realm.raw), (Phase::Won, raw));
        assert_eq!(sandbox.try_command(Command::Expand), Err(Refusal::InLevel));
        sandbox.issue(Command::Leave);
        assert_eq!(
            sandbox.try_command(Command::Enter { node: 4, carry: [0; 3] }),
            Err(Refusal::Fog)
        );
        sandbox.issue(Command::Enter { node: FIGHT, carry: [0; 3] });
        sandbox.run(18);
        assert_eq!(sandbox.lord().level.health, 10);
    }
    assert_eq!(open(&sandbox), [0, 1, 2, 3]);
}

#[test]
fn each_way_to_lose_keeps_half_rounded_down() {
    for loss in [Loss::Retreat, Loss::Beaten, Loss::Collapse, Loss::Stuck] {
        let mut sandbox =
            Sandbox::playing(if loss == Loss::Collapse { MINE } else { FIGHT }, APPLES);
        sandbox.lord().level.matched = [2, 1, 0, 0, 8];
        sandbox.lord().level.health = 1;
        sandbox.lord().level.moves = if loss == Loss::Beaten { 2 } else { 0 };
        sandbox.swap_cells((3, 0), (2, 0));
        sandbox.land(if loss == Loss::Stuck { "amw cia mwc" } else { APPLES });
        if loss == Loss::Retreat {
            sandbox.issue(Command::Leave);
        }
        sandbox.run_until(|lord| !lord.level.is_running());
        assert_eq!(sandbox.events.last(), Some(&Happening::Lost(loss)));
        assert_eq!((sandbox.lord().realm.raw, sandbox.lord().realm.cleared), ([2, 0, 0, 0, 4], 0));
        // The deal takes 18 frames, and this mine 90 seconds.
        assert!(loss != Loss::Collapse || sandbox.world.frame().0 == 18 + 2700);
    }
}

#[test]
fn pickaxes_dig_nobody_attacks_and_the_last_frame_still_counts() {
    let mut sandbox = Sandbox::playing(MINE, APPLES);
    (0..7).for_each(|_| sandbox.make_move_on("PPmP wcwc cwcw"));
    assert_eq!((sandbox.lord().level.progress, sandbox.lord().level.health), (21, 10));
    sandbox.lord().board = board("PPmP wcwc cwcw");
    sandbox.run(18 + 2700 - 6 - sandbox.world.frame().0);
    sandbox.issue(Command::Swap { from: cell(3, 0), to: cell(2, 0) });
    sandbox.run(5);
    assert_eq!(sandbox.events.last(), Some(&Happening::Won { is_first: true }));
}

#[test]
fn carried_items_are_placed_on_resources_and_what_is_left_comes_back() {
    for (progress, stock) in [(17, [5, 3, 0]), (0, [4, 2, 0])] {
        let mut sandbox = Sandbox::new();
        sandbox.lord().realm.stock = [5, 2, 0];
        assert_eq!(
            sandbox.try_command(Command::Enter { node: FIGHT, carry: [0, 0, 1] }),
            Err(Refusal::NoItem)
        );
        sandbox.issue(Command::Enter { node: FIGHT, carry: [3, 0, 0] });
        sandbox.run(18);
        sandbox.lord().board = board("SSaS DRDP");
        sandbox.lord().level.progress = progress;
        sandbox.issue(Command::Place(Item::Bomb));
        assert_eq!(
            (drawing(&sandbox.lord().board), sandbox.lord().level.moves),
            ("SS*S DRDP".into(), 0)
        );
        assert_eq!(sandbox.try_command(Command::Place(Item::Bomb)), Err(Refusal::NoResource));
        assert_eq!(sandbox.try_command(Command::Place(Item::Rainbow)), Err(Refusal::NoItem));
        assert!(sandbox.save().contains("stock = { bomb = 5, rainbow = 2, halberd = 0 }"));
        sandbox.lord().board = board(SWORDS);
        sandbox.swap_cells((3, 0), (2, 0));
        sandbox.land("*Ram");
        sandbox.issue(Command::Leave);
        assert_eq!(sandbox.lord().realm.stock, stock);
    }
}
