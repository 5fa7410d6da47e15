//! The bag, its weight, and the stash.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Kind::{Ammo, Bandage, Battery, Plate, Saber};

const HANDS: Spot = Spot::Worn(0, Slot::Hands);
const ARMOUR: Spot = Spot::Worn(0, Slot::Armour);

impl Sandbox {
    fn move_between(&mut self, from: Spot, to: Spot) -> Result<(), Refusal> {
        self.try_command(Command::Move { from, to })
    }
}

#[test]
fn a_load_slows_the_squad_and_worn_gear_weighs_nothing() {
    for (bag, load, percent) in [
        (&[Plate, Bandage, Bandage, Battery][..], 6900, 100),
        (&[Plate, Plate, Bandage, Bandage, Battery], 12_900, 63),
        (&[Plate, Plate, Saber], 14_000, 55),
    ] {
        let mut sandbox = hall("agent 0 cleaver jacket lantern", 1);
        sandbox.set_bag(bag);
        sandbox.hold(RIGHT, 150);
        let tenths = ((sandbox.camp().raid.lead.x - Fx::ratio(65, 2)) * Fx::from_int(10)).round();
        assert_eq!((sandbox.camp().load(sandbox.rules()), tenths), (load, 2 * percent));
    }
}

#[test]
fn what_is_too_heavy_or_has_no_cell_stays_lying() {
    for (bag, refusal) in
        [(&[Plate, Plate, Saber][..], Refusal::TooHeavy), (&[Bandage; 16], Refusal::BagFull)]
    {
        let mut sandbox = hall("", 1);
        sandbox.set_bag(bag);
        let find = Find { at: sandbox.camp().raid.lead, item: item("ammo"), ..Find::default() };
        sandbox.camp_mut().finds.try_push(find).unwrap();
        sandbox.hold(STILL, 9);
        assert_eq!(sandbox.count(|event| *event == Event::LeftLying(item("ammo"), refusal)), 1);
        assert_eq!((&sandbox.bagged()[..], sandbox.camp().finds.len()), (bag, 1));
        sandbox.try_command(Command::Drop(Spot::Bag(0))).unwrap();
        assert_eq!(
            (sandbox.bagged()[0], sandbox.camp().finds[0].item.kind()),
            (Ammo, Some(bag[0]))
        );
    }
}

#[test]
fn a_dropped_item_is_picked_up_again_and_the_weapon_stays_in_the_hand() {
    let mut sandbox = hall("", 1);
    sandbox.set_bag(&[Ammo]);
    assert_eq!(
        [sandbox.try_command(Command::Drop(HANDS)), sandbox.move_between(HANDS, Spot::Bag(5))],
        [Err(Refusal::Unarmed); 2]
    );
    assert_eq!(
        [
            sandbox.move_between(Spot::Bag(0), ARMOUR),
            sandbox.move_between(Spot::Bag(0), Spot::Stash(0))
        ],
        [Err(Refusal::WrongSlot), Err(Refusal::NoPlace)]
    );
    sandbox.try_command(Command::Drop(Spot::Bag(0))).unwrap();
    sandbox.hold(STILL, 30);
    assert_eq!(sandbox.bagged(), []);
    sandbox.hold(RIGHT, 15);
    sandbox.hold(Steer { x: -1, y: 0 }, 15);
    assert_eq!(sandbox.bagged(), [Ammo]);
}

#[test]
fn a_full_stash_refuses_whole_and_leaves_loot_in_the_bag() {
    let mut sandbox = open(&format!("stash{}", " vest".repeat(47)), 1).unwrap();
    sandbox.enter_floor(1);
    sandbox.set_bag(&[Saber, Plate, Bandage]);
    sandbox.extract();
    assert_eq!(
        (sandbox.bagged(), sandbox.camp().stash.len(), sandbox.camp().kept.len()),
        (vec![Plate, Bandage], 48, 3)
    );
    let before = sandbox.profile();
    assert_eq!(
        [
            sandbox.move_between(ARMOUR, Spot::Stash(3)),
            sandbox.move_between(Spot::Bag(1), Spot::Stash(48))
        ],
        [Err(Refusal::StashFull); 2]
    );
    assert_eq!(sandbox.profile(), before);
    sandbox.move_between(Spot::Stash(47), HANDS).unwrap();
    assert_eq!(
        (sandbox.camp().stash[47], sandbox.camp().item_at(HANDS)),
        (item("knife"), Some(item("saber")))
    );
    sandbox.try_command(Command::Drop(Spot::Stash(0))).unwrap();
    sandbox.move_between(Spot::Bag(1), Spot::Stash(0)).unwrap();
    assert_eq!(sandbox.camp().stash[46..], ["knife", "plate"].map(item));
}

#[test]
fn the_raid_stands_still_behind_the_squad_screen() {
    let mut sandbox = hall("", 1);
    sandbox.spawn_creature(Breed::Hound, 2);
    sandbox.try_command(Command::Go(Screen::Squad)).unwrap();
    let image = sandbox.world.image();
    sandbox.hold(RIGHT, 100);
    assert!(
        sandbox.world.image() == image
            && sandbox.try_command(Command::Go(Screen::Tree)) == Err(Refusal::Below)
    );
}

fn spot() -> impl Strategy<Value = Spot> {
    prop_oneof![
        (0..6_u8, 0..3_usize).prop_map(|(who, slot)| Spot::Worn(who, Slot::ALL[slot])),
        (0..17_u8).prop_map(Spot::Bag),
        (0..6_u8).prop_map(Spot::Stash)
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(40)
    })]

    #[test]
    fn no_move_loses_an_item_and_a_refused_one_changes_nothing(moves in prop::collection::vec((spot(), spot()), 200)) {
        let mut sandbox = open(&FULL.replace("agent 4", "# ").replace("traits 4", "# ").replace("stash", "stash plate plate plate"), 1).unwrap();
        let all = |camp: &Camp| {
            let items = camp.home.kits.iter().flat_map(|kit| &kit.worn).chain(&camp.home.bag).chain(&camp.stash[..]);
            let mut items: Vec<_> = items.filter(|item| item.exists.get()).map(|item| bytemuck::bytes_of(item).to_vec()).collect();
            items.sort();
            items
        };
        let first = all(sandbox.camp());
        for (from, to) in moves {
            let image = sandbox.world.image();
            prop_assert!(sandbox.move_between(from, to).is_ok() || sandbox.world.image() == image);
            prop_assert_eq!(all(sandbox.camp()), first.clone());
        }
        prop_assert_eq!(open(&sandbox.profile(), 1).unwrap().profile(), sandbox.profile());
    }
}

#[test]
fn a_key_that_would_do_nothing_is_refused() {
    for change in [
        "items.vest.restores = 5",
        "items.ammo.restores = false",
        "items.bandage.shines = 5",
        "weapons.knife.noise = 5",
    ] {
        let read = gemlock_core::ruleset::read::<crate::Descent>(&format!(
            "extends = 'standard'\n{change}"
        ));
        assert!(change.starts_with(&read.unwrap_err().key), "{change}");
    }
}
