//! Floors, exits, light, capsules and the end of a raid.

use gemlock_core::{BotLevel, Game, Seat};

use super::*;

#[test]
fn every_floor_is_whole_with_both_exits_side_by_side_at_its_far_end() {
    for depth in [1, 100, 10_000, DEEPEST] {
        let (mut sandbox, mut distances) = (open("", depth.into()).unwrap(), Distances::default());
        sandbox.enter_floor(depth);
        for _ in 0..150 {
            let Camp { floor, raid, creatures, .. } = sandbox.camp();
            distances.refresh(floor, Tile::holding(raid.lead));
            assert_eq!(distances.reached().len(), floor.iter().count());
            assert_eq!(
                floor.iter().map(|tile| distances.of(tile)).max(),
                Some(distances.of(Tile::holding(raid.down)))
            );
            assert!(
                (raid.down - raid.up).length() == Fx::from_int(2)
                    && floor.joins(raid.down, raid.up)
            );
            assert!(
                creatures
                    .iter()
                    .all(|creature| distances.of(Tile::holding(creature.body.at)) >= 17)
            );
            sandbox.skip_floor();
        }
    }
}

#[test]
fn an_exit_needs_its_key_and_the_squad_at_it() {
    let mut sandbox = hall("", 1);
    sandbox.camp_mut().raid.down = Tile { x: 40, y: 32 }.middle();
    sandbox.camp_mut().raid.up = Tile { x: 42, y: 32 }.middle();
    assert_eq!(
        [Command::Descend, Command::Extract].map(|command| sandbox.try_command(command)),
        [Err(Refusal::NotAtExit); 2]
    );
    sandbox.hold(RIGHT, 60);
    sandbox.hold(STILL, 300);
    assert_eq!(
        (sandbox.camp().raid.depth, sandbox.try_command(Command::Extract)),
        (1, Err(Refusal::NotAtExit))
    );
    sandbox.set_bag(&[Kind::Plate]);
    let light = sandbox.camp().raid.light;
    sandbox.try_command(Command::Descend).unwrap();
    assert_eq!(
        (sandbox.camp().raid.depth, sandbox.camp().raid.light, sandbox.bagged()),
        (2, light, vec![Kind::Plate])
    );
}

#[test]
fn checkpoints_are_fifty_apart() {
    for (record, depth, is_open) in [
        (0, 1, true),
        (50, 51, false),
        (51, 51, true),
        (120, 101, true),
        (120, 100, false),
        (120, 151, false),
        (9, 0, false),
    ] {
        assert_eq!(
            open(&format!("maxdepth {record}"), 1)
                .unwrap()
                .try_command(Command::Raid { depth })
                .is_ok(),
            is_open,
            "{record} {depth}"
        );
    }
}

#[test]
fn light_goes_by_the_steered_tile_and_never_by_time_or_in_a_fight() {
    for (depth, cost) in [(1, 20), (100, 40), (10_000, 60)] {
        let mut sandbox = hall(FULL, depth);
        sandbox.set_bag(&[]);
        sandbox.hold(STILL, 3000);
        assert_eq!(sandbox.camp().raid.light, Fx::from_int(420));
        while sandbox.camp().raid.lead.x < Fx::ratio(105, 2) {
            sandbox.hold(RIGHT, 1);
        }
        assert_eq!(sandbox.camp().raid.light.round(), 420 - cost);
    }
    let mut sandbox = hall("", 1);
    sandbox.hold(RIGHT, 300);
    let light = sandbox.camp().raid.light;
    sandbox.hold(RIGHT, 100);
    sandbox.spawn_creature(Breed::Brute, -3);
    sandbox.hold(STILL, 2);
    sandbox.hold(Steer { x: 0, y: 1 }, 30);
    assert_eq!(sandbox.camp().raid.light, light);
}

#[test]
fn a_full_charge_lasts_about_four_direct_paths() {
    let spent = (0..40).map(|seed| {
        let mut sandbox = open("", seed).unwrap();
        sandbox.enter_floor(8);
        sandbox.camp_mut().creatures.clear();
        sandbox.camp_mut().finds.clear();
        sandbox.walk_to(sandbox.camp().raid.down).unwrap();
        420 - sandbox.camp().raid.light.round()
    });
    let tenths = 420 * 40 * 10 / spent.sum::<i32>();
    assert!((36..=44).contains(&tenths), "{tenths}");
}

#[test]
fn in_the_dark_the_lantern_gives_nothing_and_creatures_see_first() {
    let mut sandbox = hall("agent 0 knife - lantern", 1);
    let sight =
        |sandbox: &Sandbox| (sandbox.camp().sight(sandbox.rules()) * Fx::from_int(100)).round();
    sandbox.set_bag(&[Kind::Battery]);
    sandbox.camp_mut().raid.light = Fx::ratio(1, 10);
    sandbox.hold(RIGHT, 1);
    assert_eq!(
        (sandbox.camp().raid.light, sandbox.bagged(), sight(&sandbox)),
        (Fx::from_int(420), vec![], 945)
    );
    sandbox.spawn_creature(Breed::Crawler, 10);
    sandbox.hold(STILL, 5);
    assert_eq!(sandbox.count(|event| matches!(event, Event::Noticed { .. } | Event::WentDark)), 0);
    sandbox.camp_mut().raid.light = Fx::ratio(1, 10);
    sandbox.hold(RIGHT, 1);
    assert_eq!(
        (
            sight(&sandbox),
            sandbox.count(|event| matches!(event, Event::Noticed { .. } | Event::WentDark))
        ),
        (245, 2)
    );
}

#[test]
fn capsules_come_once_in_a_hundred_floors_and_twenty_apart() {
    let (mut sandbox, mut floors) = (hall("", 1), vec![1]);
    for _ in 0..10_000 {
        sandbox.skip_floor();
        let raid = sandbox.camp().raid;
        if raid.has_capsule.get() {
            floors.push(raid.depth);
        }
    }
    assert!(
        (80..=125).contains(&floors.len()) && floors.windows(2).all(|pair| pair[1] - pair[0] >= 19),
        "{floors:?}"
    );
    assert!(floors[1..].windows(2).all(|pair| pair[1] - pair[0] >= 20));
}

#[test]
fn the_rescued_share_one_budget_and_five_are_the_most() {
    let mut sandbox = hall("", 1);
    for count in [2, 3, 4, 5, 5] {
        sandbox.camp_mut().raid.capsule = sandbox.camp().raid.lead;
        sandbox.camp_mut().raid.has_capsule = true.into();
        sandbox.hold(STILL, 1);
        assert_eq!(sandbox.camp().living().count(), count);
    }
    sandbox.extract();
    let traits = sandbox.camp().home.kits.map(|kit| kit.traits);
    assert!(
        traits[1..].iter().all(|own| own.iter().sum::<u8>() == 12 && !own.contains(&0))
            && traits[1] != traits[2]
    );
}

#[test]
fn a_hundred_wipes_keep_about_half_and_relics_least() {
    let (mut sandbox, mut counts) = (open("", 1).unwrap(), [[0; 2]; 4]);
    let mut tally = |wipes| {
        for _ in 0..wipes {
            sandbox.wipe_with_full_bag(1);
            sandbox.camp().kept.iter().for_each(|item| counts[item.rarity.get().index()][0] += 1);
            sandbox.camp().lost.iter().for_each(|item| counts[item.rarity.get().index()][1] += 1);
        }
        counts
    };
    let kept: u32 = tally(100).iter().map(|[kept, _]| kept).sum();
    assert!((kept * 100 / 1600).abs_diff(52) <= 3, "{kept}");
    let percents = tally(1900).map(|[kept, lost]| kept * 100 / (kept + lost));
    assert!(percents[0].abs_diff(68) <= 2 && percents[3].abs_diff(24) <= 2, "{percents:?}");
}

#[test]
fn a_wipe_leaves_one_explorer_the_experience_and_the_record() {
    let mut sandbox = hall(FULL, 130);
    sandbox.spawn_creature(Breed::Hound, 3);
    sandbox.fight_to_end();
    assert_eq!(sandbox.profile(), FULL);
    (0..8).for_each(|_| sandbox.spawn_creature(Breed::Brute, 2));
    sandbox.fight_to_end();
    let Camp { record, home, raid, lost, .. } = sandbox.camp();
    assert!(raid.xp >= 6394 && lost.contains(&item("carbine:fine:burning")));
    assert_eq!(
        (record.xp, record.max_depth, record.runs, record.extractions),
        (5_000_000_000 + raid.xp, 130, 10, 4)
    );
    assert_eq!(
        home.kits,
        [Kit::explorer(), Kit::default(), Kit::default(), Kit::default(), Kit::default()]
    );
}

#[test]
fn giving_up_is_a_wipe() {
    let mut sandbox = hall(FULL, 130);
    sandbox.try_command(Command::Abandon).unwrap();
    let Camp { record, home, .. } = sandbox.camp();
    assert_eq!(
        (record.max_depth, record.extractions, home.kits[0], sandbox.camp().living().count()),
        (130, 4, Kit::explorer(), 1)
    );
    assert_eq!(sandbox.try_command(Command::Abandon), Err(Refusal::AtBase));
}

#[test]
fn the_squad_slips_round_a_corner_that_it_only_just_meets() {
    let mut sandbox = hall("", 1);
    (1..=32).for_each(|y| sandbox.camp_mut().floor.set(Tile { x: 35, y }, false));
    sandbox.hold(RIGHT, 60);
    assert!(sandbox.camp().raid.lead.x > Fx::from_int(37));
}

#[test]
fn bots_raid_descend_and_extract_with_no_command_refused() {
    for (seed, &level) in (1..10).zip(BotLevel::ALL.iter().cycle()) {
        let mut world = open("", seed).unwrap().world;
        let mut bot = world.game().bot(Seat(0), level, seed).unwrap();
        while !world.is_over() {
            assert!(world.frame().0 < 300_000, "seed {seed}: the bot does not finish");
            world.step(&[bot.input(&world)]);
            assert_eq!(world.events().iter().find_map(Descent::refusal), None, "seed {seed}");
        }
        let record = camp(&world).record;
        println!("{level:?} {} {record:?}", world.frame());
        assert!(
            record.runs == 6 && record.max_depth >= 2 && record.extractions >= 1,
            "seed {seed}: {record:?}"
        );
    }
}
