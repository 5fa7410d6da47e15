//! Guns, blades, elements, and the supplies that are used automatically.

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
    let mut sandbox = hall("", 1);
    let rounds = |sandbox: &Sandbox| {
        (sandbox.camp().operatives[0].ammo, sandbox.camp().operatives[0].loaded)
    };
    assert_eq!(rounds(&sandbox), (120, 0));
    sandbox.camp_mut().operatives[0].ammo = 0;
    sandbox.set_bag(&[Kind::Ammo]);
    sandbox.hold(STILL, 5);
    assert_eq!(rounds(&sandbox), (0, 0));
    sandbox.set_bag(&[Kind::Carbine, Kind::Ammo]);
    sandbox.hold(STILL, 1);
    assert_eq!((rounds(&sandbox), sandbox.bagged()), ((40, 0), vec![Kind::Carbine]));
    sandbox
        .try_command(Command::Move { from: Spot::Bag(0), to: Spot::Worn(0, Slot::Hands) })
        .unwrap();
    assert_eq!(rounds(&sandbox), (16, 24));
    sandbox.camp_mut().operatives[0].ammo = 0;
    sandbox.camp_mut().operatives[0].loaded = 2;
    sandbox.hold(STILL, 60);
    sandbox.spawn_creature(Breed::Brute, 7);
    sandbox.hold(STILL, 120);
    assert_eq!(
        (rounds(&sandbox), sandbox.camp().creatures[0].body.health),
        ((0, 0), 1200 - 2 * (120 - 40))
    );
    assert!(sandbox.camp().operatives[0].body.ready_at < sandbox.camp().raid.now);
}

#[test]
fn wounds_are_dressed_below_the_threshold_and_never_in_a_fight() {
    let mut sandbox = hall("", 1);
    sandbox.set_bag(&[Kind::Stimpack, Kind::Bandage]);
    let mut after = |health, fight_frames| {
        sandbox.camp_mut().operatives[0].body.health = health;
        sandbox.camp_mut().raid.fights_until = sandbox.camp().raid.now + fight_frames;
        sandbox.hold(STILL, 5);
        sandbox.camp().operatives[0].body.health
    };
    assert_eq!(
        [after(450, 0), after(330, 30), after(330, 0), after(330, 0), after(330, 0)],
        [450, 330, 580, 830, 330]
    );
}

#[test]
fn a_wall_hides_the_squad_and_a_shot_is_heard_round_it() {
    for (weapon, woken) in [("bow", 1), ("carbine", 2)] {
        let mut sandbox = hall(&format!("agent 0 {weapon} plate -"), 1);
        (29..=35).for_each(|y| sandbox.camp_mut().floor.set(Tile { x: 30, y }, false));
        sandbox.spawn_creature(Breed::Spitter, -5);
        sandbox.hold(STILL, 70);
        assert_eq!(
            sandbox.count(|event| matches!(event, Event::Noticed { .. } | Event::Attacked { .. })),
            0
        );
        sandbox.spawn_creature(Breed::Hound, 6);
        sandbox.hold(STILL, 3);
        assert_eq!(sandbox.count(|event| matches!(event, Event::Noticed { .. })), woken);
    }
}

#[test]
fn a_saber_parries_about_a_third_of_the_blows_and_a_gun_none() {
    for (weapon, percent) in [("saber", 34), ("pistol", 0)] {
        let mut sandbox = hall(&format!("agent 0 {weapon} - -"), 1);
        sandbox.spawn_creature(Breed::Hound, 1);
        sandbox.camp_mut().operatives[0].body.health = u32::MAX;
        sandbox.camp_mut().creatures[0].body.health = u32::MAX;
        sandbox.hold(STILL, 20_000);
        let parried = sandbox.count(|event| matches!(event, Event::Averted { is_parry: true, .. }));
        let taken = sandbox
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
        let mut sandbox = hall(&format!("agent 0 knife:{affixes} - -"), 1);
        sandbox.spawn_creature(breed, 1);
        sandbox.camp_mut().operatives[0].body.health = u32::MAX;
        sandbox.camp_mut().creatures[0].body.health = u32::MAX;
        sandbox.hold(STILL, 2000);
        let met = |reaction: &&Reaction| {
            sandbox.count(
                |event| matches!(event, Event::Reacted { reaction: own, .. } if own == *reaction),
            ) > 0
        };
        let burns = sandbox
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
    let mut sandbox =
        hall("agent 0 knife - -\nagent 3 saber plate charm\nbag plate plate plate", 1);
    assert_eq!(sandbox.camp().load_percent(sandbox.rules()), 90);
    sandbox.camp_mut().operatives[3].body.health = 1;
    sandbox.camp_mut().operatives[3].body.statuses[Element::Fire.index()] = gemlock_core::Frame(99);
    sandbox.hold(STILL, 20);
    assert_eq!(sandbox.camp().load_percent(sandbox.rules()), 55);
    assert_eq!(sandbox.camp().operatives.map(|operative| operative.fell_on), [0, 0, 0, 1, 0]);
    sandbox.extract();
    assert_eq!(
        (&sandbox.camp().lost[..], sandbox.camp().living().count()),
        (&["saber", "plate", "charm"].map(item)[..], 1)
    );
    assert_eq!(sandbox.camp().stash[..], [item("plate"); 3]);
}
