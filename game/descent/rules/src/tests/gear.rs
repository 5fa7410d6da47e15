//! The bag, its weight, and the stash.

use proptest::prelude::*;

use super::*;
use crate::Kind::{Ammo, Bandage, Battery, Plate, Saber};

const HANDS: Spot = Spot::Worn(0, Slot::Hands);
const ARMOUR: Spot = Spot::Worn(0, Slot::Armour);

impl Trial {
    fn moves(&mut self, from: Spot, to: Spot) -> Result<(), Refusal> {
        self.tries(Command::Move { from, to })
    }
}

#[test]
fn a_load_slows_the_squad_and_worn_gear_weighs_nothing() {
    for (bag, load, percent) in [
        (&[Plate, Bandage, Bandage, Battery][..], 6900, 100),
        (&[Plate, Plate, Bandage, Bandage, Battery], 12_900, 63),
        (&[Plate, Plate, Saber], 14_000, 55),
    ] {
        let mut trial = hall("agent 0 cleaver jacket lantern", 1);
        trial.packs(bag);
        trial.steers(RIGHT, 150);
        let tenths = ((trial.camp().raid.lead.x - Fx::ratio(65, 2)) * Fx::from_int(10)).round();
        assert_eq!((trial.camp().load(trial.rules()), tenths), (load, 2 * percent));
    }
}

#[test]
fn what_is_too_heavy_or_has_no_cell_stays_lying() {
    for (bag, refusal) in
        [(&[Plate, Plate, Saber][..], Refusal::TooHeavy), (&[Bandage; 16], Refusal::BagFull)]
    {
        let mut trial = hall("", 1);
        trial.packs(bag);
        let find = Find { at: trial.camp().raid.lead, item: item("ammo"), ..Find::default() };
        trial.stage().finds.try_push(find).unwrap();
        trial.steers(STILL, 9);
        assert_eq!(trial.count(|event| *event == Event::LeftLying(item("ammo"), refusal)), 1);
        assert_eq!((&trial.bagged()[..], trial.camp().finds.len()), (bag, 1));
        trial.tries(Command::Drop(Spot::Bag(0))).unwrap();
        assert_eq!((trial.bagged()[0], trial.camp().finds[0].item.kind()), (Ammo, Some(bag[0])));
    }
}

#[test]
fn a_dropped_item_is_picked_up_again_and_the_weapon_stays_in_the_hand() {
    let mut trial = hall("", 1);
    trial.packs(&[Ammo]);
    assert_eq!(
        [trial.tries(Command::Drop(HANDS)), trial.moves(HANDS, Spot::Bag(5))],
        [Err(Refusal::Unarmed); 2]
    );
    assert_eq!(
        [trial.moves(Spot::Bag(0), ARMOUR), trial.moves(Spot::Bag(0), Spot::Stash(0))],
        [Err(Refusal::WrongSlot), Err(Refusal::NoPlace)]
    );
    trial.tries(Command::Drop(Spot::Bag(0))).unwrap();
    trial.steers(STILL, 30);
    assert_eq!(trial.bagged(), []);
    trial.steers(RIGHT, 15);
    trial.steers(Steer { x: -1, y: 0 }, 15);
    assert_eq!(trial.bagged(), [Ammo]);
}

#[test]
fn a_full_stash_refuses_whole_and_leaves_loot_in_the_bag() {
    let mut trial = open(&format!("stash{}", " vest".repeat(47)), 1).unwrap();
    trial.raids(1);
    trial.packs(&[Saber, Plate, Bandage]);
    trial.extracts();
    assert_eq!(
        (trial.bagged(), trial.camp().stash.len(), trial.camp().kept.len()),
        (vec![Plate, Bandage], 48, 3)
    );
    let before = trial.profile();
    assert_eq!(
        [trial.moves(ARMOUR, Spot::Stash(3)), trial.moves(Spot::Bag(1), Spot::Stash(48))],
        [Err(Refusal::StashFull); 2]
    );
    assert_eq!(trial.profile(), before);
    trial.moves(Spot::Stash(47), HANDS).unwrap();
    assert_eq!(
        (trial.camp().stash[47], trial.camp().item_at(HANDS)),
        (item("knife"), Some(item("saber")))
    );
    trial.tries(Command::Drop(Spot::Stash(0))).unwrap();
    trial.moves(Spot::Bag(1), Spot::Stash(0)).unwrap();
    assert_eq!(trial.camp().stash[46..], ["knife", "plate"].map(item));
}

#[test]
fn the_raid_stands_still_behind_the_squad_screen() {
    let mut trial = hall("", 1);
    trial.meets(Breed::Hound, 2);
    trial.tries(Command::Go(Screen::Squad)).unwrap();
    let image = trial.world.image();
    trial.steers(RIGHT, 100);
    assert!(
        trial.world.image() == image
            && trial.tries(Command::Go(Screen::Tree)) == Err(Refusal::Below)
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
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn no_move_loses_an_item_and_a_refused_one_changes_nothing(moves in prop::collection::vec((spot(), spot()), 200)) {
        let mut trial = open(&FULL.replace("agent 4", "# ").replace("traits 4", "# ").replace("stash", "stash plate plate plate"), 1).unwrap();
        let all = |camp: &Camp| {
            let items = camp.home.kits.iter().flat_map(|kit| &kit.worn).chain(&camp.home.bag).chain(&camp.stash[..]);
            let mut items: Vec<_> = items.filter(|item| item.exists.get()).map(|item| bytemuck::bytes_of(item).to_vec()).collect();
            items.sort();
            items
        };
        let first = all(trial.camp());
        for (from, to) in moves {
            let image = trial.world.image();
            prop_assert!(trial.moves(from, to).is_ok() || trial.world.image() == image);
            prop_assert_eq!(all(trial.camp()), first.clone());
        }
        prop_assert_eq!(open(&trial.profile(), 1).unwrap().profile(), trial.profile());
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
