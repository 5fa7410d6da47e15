//! The workshop, the merchant and the houses.

use super::*;
use crate::Resource::{Apple, Iron, Meat, Wood};

const HAT: Cell = Cell::new(1, 3);
const SAW: Cell = Cell::new(3, 3);

impl Sandbox {
    fn drag(&mut self, from: Cell, to: Cell) -> Result<(), Refusal> {
        self.try_command(Command::Move { from, to })
    }

    fn deliver(&mut self, offer: Offer) {
        let wanted: Vec<_> =
            lord(&self.world, Seat(0)).wanted(self.world.game().rules(), offer).collect();
        for piece in wanted {
            let Cell { x, y } = self.lord().find(Slot::default()).unwrap();
            self.put(x, y, piece);
        }
        self.issue(Command::Deliver(offer));
    }
}

#[test]
fn a_generator_turns_two_raw_into_one_piece_and_says_when_it_cannot() {
    let mut sandbox = Sandbox::new();
    sandbox.lord().realm.raw = [1, 1, 5, 0, 0];
    assert_eq!(sandbox.try_command(Command::Generate(HAT)), Err(Refusal::NotEnoughRaw));
    sandbox.issue(Command::Generate(SAW));
    assert_eq!(
        (sandbox.lord().slot(cell(3, 2)), sandbox.lord().realm.raw[2]),
        (Slot::piece(Wood, 1), 3)
    );
    for other in [cell(3, 2), cell(0, 0), cell(200, 3)] {
        assert_eq!(sandbox.try_command(Command::Generate(other)), Err(Refusal::NoPiece));
    }
    sandbox.issue(Command::Generate(SAW));
    assert_eq!(sandbox.try_command(Command::Generate(SAW)), Err(Refusal::NotEnoughRaw));

    sandbox.lord().realm.raw = [100, 100, 0, 0, 0];
    (0..59).for_each(|_| sandbox.issue(Command::Generate(HAT)));
    assert_eq!(sandbox.try_command(Command::Generate(HAT)), Err(Refusal::Full));
    let count = |sandbox: &mut Sandbox, resource| {
        sandbox.lord().slots().filter(|(_, slot)| *slot == Slot::piece(resource, 1)).count() as u32
    };
    let (apples, meats) = (count(&mut sandbox, Apple), count(&mut sandbox, Meat));
    assert!(apples > 15 && meats > 15);
    assert_eq!(sandbox.lord().realm.raw, [100 - 2 * apples, 100 - 2 * meats, 0, 0, 0]);
}

#[test]
fn a_generator_of_a_higher_level_has_better_odds() {
    for (level, odds) in [(1, [100, 0, 0, 0]), (3, [60, 30, 10, 0]), (5, [20, 35, 30, 15])] {
        let (mut sandbox, mut counts) = (Sandbox::new(), [0_u32; 4]);
        sandbox.put(3, 3, Slot::of(Generator::Saw, level));
        sandbox.lord().realm.raw[2] = 10_000;
        for _ in 0..5000 {
            sandbox.issue(Command::Generate(SAW));
            counts[usize::from(sandbox.lord().slot(cell(3, 2)).level) - 1] += 1;
            sandbox.issue(Command::Bin(cell(3, 2)));
        }
        assert!(
            counts
                .iter()
                .zip(odds)
                .all(|(count, percent)| count.abs_diff(percent * 50) <= 100.min(percent * 50)),
            "{counts:?}"
        );
    }
}

#[test]
fn two_alike_merge_up_to_their_top_and_others_change_places() {
    let a = cell(0, 0);
    let b = cell(7, 7);
    let empty = Slot::default();
    let saw = |level| Slot::of(Generator::Saw, level);
    for (held, met, after) in [
        (Slot::piece(Iron, 9), Slot::piece(Iron, 9), Ok([empty, Slot::piece(Iron, 10)])),
        (Slot::piece(Iron, 10), Slot::piece(Iron, 10), Err(Refusal::Highest)),
        (
            Slot::piece(Iron, 2),
            Slot::piece(Iron, 3),
            Ok([Slot::piece(Iron, 3), Slot::piece(Iron, 2)]),
        ),
        (
            Slot::piece(Iron, 2),
            Slot::piece(Wood, 2),
            Ok([Slot::piece(Wood, 2), Slot::piece(Iron, 2)]),
        ),
        (saw(4), saw(4), Ok([empty, saw(5)])),
        (saw(5), saw(5), Err(Refusal::Highest)),
        (saw(1), empty, Ok([empty, saw(1)])),
        (empty, saw(1), Err(Refusal::NoPiece)),
    ] {
        let mut sandbox = Sandbox::new();
        sandbox.put(0, 0, held);
        sandbox.put(7, 7, met);
        assert_eq!(sandbox.drag(a, b).map(|()| [a, b].map(|at| sandbox.lord().slot(at))), after);
    }
}

#[test]
fn the_bin_takes_anything_but_the_last_generator_of_a_resource() {
    let mut sandbox = Sandbox::new();
    sandbox.put(0, 0, Slot::of(Generator::Basket, 1));
    assert_eq!(sandbox.try_command(Command::Bin(HAT)), Err(Refusal::LastGenerator));
    sandbox.put(1, 0, Slot::of(Generator::Spit, 1));
    sandbox.issue(Command::Bin(HAT));
    assert_eq!(sandbox.try_command(Command::Bin(HAT)), Err(Refusal::NoPiece));
    assert_eq!(sandbox.lord().realm.raw, [0; 5]);
}

#[test]
fn gold_buys_a_column_and_a_row_in_turn() {
    let mut sandbox = Sandbox::new();
    sandbox.lord().realm.gold = 4499;
    assert_eq!(sandbox.drag(SAW, cell(8, 0)), Err(Refusal::Outside));
    let sizes = [(); 4].map(|()| {
        sandbox.try_command(Command::Expand).map(|()| sandbox.lord().realm.workshop_size())
    });
    assert_eq!(sizes, [Ok([9, 8]), Ok([9, 9]), Ok([10, 9]), Err(Refusal::NotEnoughGold)]);
    sandbox.lord().realm.gold += 1;
    sandbox.issue(Command::Expand);
    assert_eq!(
        (sandbox.try_command(Command::Expand), sandbox.drag(SAW, cell(9, 9))),
        (Err(Refusal::Highest), Ok(()))
    );
}

#[test]
fn twenty_orders_come_in_turn_and_pay_for_about_one_house_of_level_2() {
    let mut sandbox = Sandbox::new();
    sandbox.put(0, 0, Slot::piece(Apple, 2));
    assert_eq!(sandbox.try_command(Command::Deliver(Offer::Gold)), Err(Refusal::NotInStock));
    sandbox.issue(Command::Bin(cell(0, 0)));
    for number in 1..=20 {
        assert_eq!(sandbox.try_command(Command::Deliver(Offer::Special)), Err(Refusal::NoOrder));
        let levels: Vec<_> = lord(&sandbox.world, Seat(0))
            .wanted(sandbox.world.game().rules(), Offer::Gold)
            .map(|it| it.level)
            .collect();
        assert!(
            levels.len() == if number <= 2 { 1 } else { 2 }
                && levels.iter().all(|level| (1..=5).contains(level))
        );
        sandbox.deliver(Offer::Gold);
        assert_eq!(sandbox.lord().slots().filter(|(_, slot)| !slot.is_empty()).count(), 3);
    }
    assert_eq!(sandbox.lord().realm.gold, 3065);
    sandbox.lord().realm.raw = [0, 0, 0, 89, 999];
    sandbox.issue(Command::Build(House::Bomb));
    assert_eq!(sandbox.try_command(Command::Build(House::Bomb)), Err(Refusal::NoMaterials));
    sandbox.lord().realm.raw[3] += 1;
    sandbox.issue(Command::Build(House::Bomb));
    assert_eq!((sandbox.lord().realm.gold, sandbox.lord().realm.raw), (65, [0, 0, 0, 0, 909]));
    assert_eq!(sandbox.try_command(Command::Build(House::Alchemy)), Err(Refusal::NotEnoughGold));
}

#[test]
fn later_orders_lead_to_every_highest_level() {
    let mut sandbox = Sandbox::new();
    sandbox.lord().realm.orders = 20;
    sandbox.lord().realm.raw = [9999; 5];
    for _ in 0..80 {
        sandbox.deliver(Offer::Special);
        (0..2).for_each(|_| sandbox.deliver(Offer::Gold));
        let pair = |lord: &Lord| {
            lord.slots().find_map(|(from, it)| {
                Some((
                    from,
                    lord.slots().find(|&(to, other)| to != from && it.merges_with(other))?.0,
                ))
            })
        };
        while let Some((from, to)) = pair(sandbox.lord()) {
            sandbox.drag(from, to).unwrap();
        }
    }
    assert!(Generator::ALL.iter().all(|&kind| sandbox.lord().find(Slot::of(kind, 5)).is_some()));
    for &house in House::ALL {
        (0..5).for_each(|_| sandbox.issue(Command::Build(house)));
        assert_eq!(sandbox.try_command(Command::Build(house)), Err(Refusal::Highest));
    }
}

#[test]
fn a_house_works_during_levels_too_and_rests_when_it_is_full() {
    for (house, level, seconds, cap, stock) in [
        (House::Bomb, 1, 300, 2, [2, 0, 0]),
        (House::Alchemy, 5, 144, 8, [0, 8, 0]),
        (House::Smithy, 2, 288, 3, [0, 0, 3]),
    ] {
        let mut sandbox = Sandbox::playing(FIGHT, "aama");
        sandbox.lord().realm.houses[house.index()].level = level;
        let mut stored_after = |frames| {
            sandbox.run(frames);
            sandbox.lord().realm.houses[house.index()].stored
        };
        assert_eq!([seconds * 30 - 1, 1, 20 * seconds * 30].map(&mut stored_after), [0, 1, cap]);
        [Command::Leave, Command::Leave, Command::Collect(house)]
            .into_iter()
            .for_each(|command| sandbox.issue(command));
        assert_eq!(
            (sandbox.lord().realm.stock, sandbox.try_command(Command::Collect(house))),
            (stock, Err(Refusal::NothingMade))
        );
    }
}
