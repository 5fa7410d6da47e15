//! The tree: its prices, and that every node reaches play.

use super::*;

#[test]
fn a_chain_opens_in_order_and_prices_rise_three_ways() {
    let mut sandbox = open("xp 2000", 1).unwrap();
    let mut learn = |node| {
        sandbox
            .try_command(Command::Learn { chain: Chain::Squad, node })
            .map(|()| sandbox.camp().record.xp)
    };
    assert_eq!([1, 8].map(&mut learn), [Err(Refusal::Locked), Err(Refusal::NoPlace)]);
    // 100, 100 × 1.5 × 1.15, 250 × 1.3, 600 × 1.45, and then 600 × 1.5 × 1.6.
    assert_eq!(
        [0, 0, 1, 2, 2].map(&mut learn),
        [Ok(1900), Ok(1728), Ok(1403), Ok(533), Err(Refusal::NotEnoughXp)]
    );
}

#[test]
fn the_whole_tree_costs_34_million_and_feeds_the_stats_that_gear_does() {
    let mut sandbox = open("agent 0 carbine - -\nagent 1 saber - -", 1).unwrap();
    let figures = |sandbox: &Sandbox| {
        let [gunner, fencer] = [0, 1].map(|index| {
            Sheet::of(sandbox.rules(), sandbox.camp(), &sandbox.camp().home.kits[index])
        });
        [
            gunner.damage(sandbox.rules(), &sandbox.camp().home.kits[0]),
            gunner[Stat::Health],
            fencer[Stat::Parry],
            gunner[Stat::Light],
        ]
    };
    assert_eq!(figures(&sandbox), [120, 100, 34, 420]);
    assert_eq!((sandbox.buy_whole_tree() + 500_000) / 1_000_000, 34);
    assert_eq!((sandbox.camp().points(), figures(&sandbox)), (200, [144, 150, 49, 620]));
    assert_eq!(
        sandbox.try_command(Command::Learn { chain: Chain::Blades, node: 7 }),
        Err(Refusal::Highest)
    );
}

/// All that happens to a full squad that goes straight down until it is wiped out. No event holds a
/// stat, so two logs differ only if play did.
fn event_log(seed: u64, node: Option<usize>) -> Vec<Event> {
    let mut sandbox = open(FULL.split("node").next().unwrap(), seed).unwrap();
    if let Some(node) = node {
        sandbox.camp_mut().tree.as_flattened_mut()[node] = LEVELS;
    }
    sandbox.enter_floor(24);
    while sandbox.walk_to(sandbox.camp().raid.down).is_some() {
        sandbox.try_command(Command::Descend).unwrap();
    }
    sandbox.events
}

#[test]
fn each_of_the_forty_nodes_changes_play() {
    let plain: Vec<_> = (0..4).map(|seed| event_log(seed, None)).collect();
    assert!(plain[0] == event_log(0, None));
    let idle: Vec<_> = (0..40)
        .filter(|&node| {
            (0..).zip(&plain).all(|(seed, plain)| event_log(seed, Some(node)) == *plain)
        })
        .collect();
    assert_eq!(idle, [0; 0]);
}
