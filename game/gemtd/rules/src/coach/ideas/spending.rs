//! Other uses of the round's gold.

use gemlock_core::Choice;

use super::{Appraiser, Plan, Trial, best_first};
use crate::state::{Board, Tower};
use crate::{Command, Gold, Stats, Track};

/// Upgrades are considered for this many of the best towers.
const SHORTLIST: usize = 12;
/// A shopping list names at most this many towers, so that it can be read.
const MAX_TOWERS: usize = 3;
const MAX_UPGRADES: usize = 40;
/// How many single upgrades are put before the plan's own, each as an idea.
const SINGLE_UPGRADES: usize = 2;

/// The next level of one track of one tower.
#[derive(Clone, Copy)]
struct Upgrade {
    tower: Tower,
    track: Track,
    price: Gold,
    gain: u64,
}

impl Upgrade {
    fn command(&self) -> Command {
        Command::Upgrade { at: self.tower.cell, track: self.track }
    }
}

pub(super) fn other_purchases(appraiser: &mut Appraiser<'_>, trial: &Trial) -> Vec<Plan> {
    let Trial { plan, combined, ready, .. } = trial;
    let own = &plan.purchases[..];
    let mut lists = vec![[own, &shop(appraiser, ready, ready.player.gold, MAX_TOWERS)].concat()];
    lists.push(shop(appraiser, combined, combined.player.gold, MAX_TOWERS));
    lists.push(shop(appraiser, combined, combined.player.gold, 1));

    let mut singles = Vec::new();
    for (_, tower) in appraiser.ranked(combined).into_iter().take(SHORTLIST) {
        let upgrades = upgrades(appraiser, combined, &tower, combined.player.gold);
        singles.extend(upgrades.iter().map(|upgrade| (upgrade.gain, upgrade.command())));
    }
    let singles = best_first(singles).into_iter().filter(|command| !own.contains(command));
    let firsts = singles.take(SINGLE_UPGRADES).map(|command| vec![command]);
    lists.extend(firsts.chain(support(appraiser, combined)).map(|first| [&first, own].concat()));
    lists.into_iter().map(|purchases| Plan { purchases, ..plan.clone() }).collect()
}

/// The upgrades that add most damage for `gold`, on at most `max_towers` towers.
fn shop(
    appraiser: &mut Appraiser<'_>,
    board: &Board,
    mut gold: Gold,
    max_towers: usize,
) -> Vec<Command> {
    let towers = appraiser.ranked(board).into_iter().take(SHORTLIST);
    let mut open: Vec<_> =
        towers.flat_map(|(_, it)| upgrades(appraiser, board, &it, gold)).collect();
    let (mut list, mut cells) = (Vec::new(), Vec::new());
    while list.len() < MAX_UPGRADES
        && let Some(&best) = open.iter().max_by_key(|it| it.gain / u64::from(it.price.0.max(1)))
    {
        gold.take(best.price);
        list.push(best.command());
        if !cells.contains(&best.tower.cell) {
            cells.push(best.tower.cell);
        }
        open.retain(|it| {
            let has_room = cells.len() < max_towers || cells.contains(&it.tower.cell);
            has_room && it.price <= gold && it.tower.cell != best.tower.cell
        });
        let upgraded = best.tower.upgraded(appraiser.game.rules(), best.track);
        open.extend(upgrades(appraiser, board, &upgraded, gold));
    }
    list
}

/// A tower's upgrades that `gold` pays for, and that add damage.
fn upgrades(
    appraiser: &mut Appraiser<'_>,
    board: &Board,
    tower: &Tower,
    gold: Gold,
) -> Vec<Upgrade> {
    let (rules, before) = (appraiser.game.rules(), appraiser.value(tower));
    let upgrade = |&track: &Track| {
        let price = tower.upgrade_price(rules, &board.hero, track).ok().filter(|&it| it <= gold)?;
        let gain = appraiser.value(&tower.upgraded(rules, track)).saturating_sub(before);
        (gain > 0).then_some(Upgrade { tower: *tower, track, price, gain })
    };
    Track::ALL.iter().filter_map(upgrade).collect()
}

/// More strength for the strongest slow and for the strongest aura, which add no damage of their own.
fn support(appraiser: &mut Appraiser<'_>, board: &Board) -> Vec<Vec<Command>> {
    let (rules, ranked) = (appraiser.game.rules(), appraiser.ranked(board));
    let strengths: [fn(Stats) -> u32; 2] = [|it| it.slow.strength, |it| it.aura.1];
    let strongest = |strength: fn(Stats) -> u32| {
        let of = |tower: &Tower| strength(Stats::of(rules, tower, &board.hero));
        let useful = ranked.iter().rev().filter(|(value, tower)| *value > 0 && of(tower) > 0);
        let (_, tower) = useful.max_by_key(|(_, tower)| of(tower))?;
        Some(vec![Command::Upgrade { at: tower.cell, track: Track::Strength }; 2])
    };
    strengths.into_iter().filter_map(strongest).collect()
}
