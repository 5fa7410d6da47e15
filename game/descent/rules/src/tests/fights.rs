//! Guns, blades, elements, and the supplies that use themselves.

use super::*;

#[test]
fn a_lone_operative_survives_two_creatures_at_about_sixty_health() {
    let costs: Vec<_> =
        (0..100).map(|seed| open("", seed).unwrap().cost_of_two_creatures().unwrap()).collect();
    let mean = costs.iter().sum::<u32>() / 1000;
    assert!((55..=65).contains(&mean), "{mean}");
}

#[test]
fn a_gun_reloads_from_the_pouch_falls_silent_and_takes_a_pack() {
    let mut trial = hall("", 1);
    let rounds =
        |trial: &Trial| (trial.camp().operatives[0].ammo, trial.camp().operatives[0].loaded);
    assert_eq!(rounds(&trial), (120, 0));
    trial.stage().operatives[0].ammo = 0;
    trial.packs(&[Kind::Ammo]);
    trial.steers(STILL, 5);
    assert_eq!(rounds(&trial), (0, 0));
    trial.packs(&[Kind::Carbine, Kind::Ammo]);
    trial.steers(STILL, 1);
    assert_eq!((rounds(&trial), trial.bagged()), ((40, 0), vec![Kind::Carbine]));
    trial.tries(Command::Move { from: Spot::Bag(0), to: Spot::Worn(0, Slot::Hands) }).unwrap();
    assert_eq!(rounds(&trial), (16, 24));
    (trial.stage().operatives[0].ammo, trial.stage().operatives[0].loaded) = (0, 2);
    trial.steers(STILL, 60);
    trial.meets(Breed::Brute, 7);
    trial.steers(STILL, 120);
    assert_eq!(
        (rounds(&trial), trial.camp().creatures[0].body.health),
        ((0, 0), 1200 - 2 * (120 - 40))
    );
    assert!(trial.camp().operatives[0].body.ready_at < trial.camp().raid.now);
}

#[test]
fn wounds_are_dressed_below_the_threshold_and_never_in_a_fight() {
    let mut trial = hall("", 1);
    trial.packs(&[Kind::Stimpack, Kind::Bandage]);
    let mut after = |health, fight_frames| {
        trial.stage().operatives[0].body.health = health;
        trial.stage().raid.fights_until = trial.camp().raid.now + fight_frames;
        trial.steers(STILL, 5);
        trial.camp().operatives[0].body.health
    };
    assert_eq!(
        [after(450, 0), after(330, 30), after(330, 0), after(330, 0), after(330, 0)],
        [450, 330, 580, 830, 330]
    );
}

#[test]
fn a_wall_hides_the_squad_and_a_shot_is_heard_round_it() {
    for (weapon, woken) in [("bow", 1), ("carbine", 2)] {
        let mut trial = hall(&format!("agent 0 {weapon} plate -"), 1);
        (29..=35).for_each(|y| trial.stage().floor.set(Tile { x: 30, y }, false));
        trial.meets(Breed::Spitter, -5);
        trial.steers(STILL, 70);
        assert_eq!(
            trial.count(|event| matches!(event, Event::Noticed { .. } | Event::Attacked { .. })),
            0
        );
        trial.meets(Breed::Hound, 6);
        trial.steers(STILL, 3);
        assert_eq!(trial.count(|event| matches!(event, Event::Noticed { .. })), woken);
    }
}

#[test]
fn a_saber_parries_about_a_third_of_the_blows_and_a_gun_none() {
    for (weapon, percent) in [("saber", 34), ("pistol", 0)] {
        let mut trial = hall(&format!("agent 0 {weapon} - -"), 1);
        trial.meets(Breed::Hound, 1);
        (trial.stage().operatives[0].body.health, trial.stage().creatures[0].body.health) =
            (u32::MAX, u32::MAX);
        trial.steers(STILL, 20_000);
        let parried = trial.count(|event| matches!(event, Event::Averted { is_parry: true, .. }));
        let taken = trial
            .count(|event| matches!(event, Event::Hurt { is_operative: true, damage: 70, .. }));
        assert!(
            taken > 500 && (100 * parried / (parried + taken)).abs_diff(percent) <= 4,
            "{parried} {taken}"
        );
    }
}

#[test]
fn each_pair_of_elements_has_its_reaction_and_fire_alone_burns() {
    let fight = |affixes: &str, breed| {
        let mut trial = hall(&format!("agent 0 knife:{affixes} - -"), 1);
        trial.meets(breed, 1);
        (trial.stage().operatives[0].body.health, trial.stage().creatures[0].body.health) =
            (u32::MAX, u32::MAX);
        trial.steers(STILL, 2000);
        let met = |reaction: &&Reaction| {
            trial.count(
                |event| matches!(event, Event::Reacted { reaction: own, .. } if own == *reaction),
            ) > 0
        };
        let burns = trial
            .count(|event| matches!(event, Event::Hurt { is_operative: false, damage: 20, .. }))
            > 0;
        (Reaction::ALL.iter().filter(met).copied().collect::<Vec<_>>(), burns)
    };
    assert_eq!(fight("burning", Breed::Crawler), (vec![], true));
    assert_eq!(fight("burning", Breed::Ember), (vec![], false));
    assert_eq!(fight("freezing", Breed::Ember), (vec![Reaction::Steam], false));
    assert_eq!(fight("burning:shocking", Breed::Crawler), (vec![Reaction::Blast], true));
    assert_eq!(fight("freezing:shocking", Breed::Crawler), (vec![Reaction::Shatter], false));
}

#[test]
fn the_fallen_take_their_gear_and_leave_their_load() {
    let mut trial = hall("agent 0 knife - -\nagent 3 saber plate charm\nbag plate plate plate", 1);
    assert_eq!(trial.camp().load_percent(trial.rules()), 90);
    trial.stage().operatives[3].body.health = 1;
    trial.stage().operatives[3].body.statuses[Element::Fire.index()] = gemlock_core::Frame(99);
    trial.steers(STILL, 20);
    assert_eq!(trial.camp().load_percent(trial.rules()), 55);
    assert_eq!(trial.camp().operatives.map(|operative| operative.fell_on), [0, 0, 0, 1, 0]);
    trial.extracts();
    assert_eq!(
        (&trial.camp().lost[..], trial.camp().living().count()),
        (&["saber", "plate", "charm"].map(item)[..], 1)
    );
    assert_eq!(trial.camp().stash[..], [item("plate"); 3]);
}
