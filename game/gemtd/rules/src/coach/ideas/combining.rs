//! Other combinations of the gems where they lie, and other gems to keep.

use gemlock_core::Choice;

use super::{Appraiser, Plan, Trial, best_first};
use crate::ruleset::Keep;
use crate::state::{Board, Tower};
use crate::{Combination, Command, Gem, Offer, Track, work};

pub(super) fn other_combinations(appraiser: &mut Appraiser<'_>, trial: &Trial) -> Vec<Plan> {
    let Trial { plan, drafted, .. } = trial;
    let keeps_one = appraiser.game.rules().combine.keep == Keep::One;
    let mut ideas = Vec::new();
    for offer in best_offers(appraiser, drafted, None) {
        ideas.push((gain(appraiser, drafted, &offer), vec![offer.command()]));
    }
    let mut board = drafted.clone();
    for (index, gem) in drafted.fresh_gems() {
        if keeps_one {
            ideas.push((appraiser.value(gem).into(), vec![Command::Keep(gem.cell)]));
        }
        for (command, changed) in preparations(appraiser, drafted, gem) {
            board.towers[index] = changed;
            for offer in best_offers(appraiser, &board, Some(index)) {
                // What the preparation costs could have bought something else.
                ideas.push((gain(appraiser, drafted, &offer) / 2, vec![command, offer.command()]));
            }
        }
        board.towers[index] = *gem;
    }
    ideas.retain(|(_, commands)| !commands.iter().all(|it| plan.combining.contains(it)));
    let mut plans: Vec<_> =
        best_first(ideas).into_iter().map(|it| plan.combining_first(it)).collect();
    if !keeps_one && !plan.combining.is_empty() {
        plans.insert(plans.len().min(2), Plan { combining: Vec::new(), ..plan.clone() });
    }
    plans
}

/// The ways to change a gem before it is combined, each with the gem that it makes.
fn preparations(appraiser: &Appraiser<'_>, board: &Board, gem: &Tower) -> Vec<(Command, Tower)> {
    let (rules, at, gold) = (appraiser.game.rules(), gem.cell, board.player.gold);
    let mut ways = Vec::new();
    if gem.upgrade_price(rules, &board.hero, Track::Quality).is_ok_and(|price| price <= gold) {
        let track = Track::Quality;
        ways.push((Command::Upgrade { at, track }, gem.upgraded(rules, track)));
    }
    if board.recut_price(rules).is_ok_and(|price| price <= gold) {
        let others = Gem::ALL.iter().filter(|&&other| gem.gem != other);
        ways.extend(
            others.map(|&it| (Command::Recut { at, gem: it }, Tower { gem: it.into(), ..*gem })),
        );
    }
    ways
}

/// Each open combination on its best cell. With `using`, only those that use the tower of that index.
fn best_offers(appraiser: &mut Appraiser<'_>, board: &Board, using: Option<usize>) -> Vec<Offer> {
    appraiser.work += work::CRAFT + work::RANK * (board.towers.len() * 20);
    let offers = board.offers(appraiser.game.rules());
    let offers = offers.filter(|offer| using.is_none_or(|index| offer.parts.contains(&index)));
    let offers: Vec<_> = offers.map(|offer| (appraiser.value(&offer.result), offer)).collect();
    let kind = |offer: &Offer| match offer.combination {
        Combination::Alike(_) => (offer.combination, Some(offer.result.gem)),
        Combination::Recipe(_) => (offer.combination, None),
    };
    let mut best = Vec::new();
    for offer in best_first(offers) {
        if best.iter().all(|other| kind(other) != kind(&offer)) {
            best.push(offer);
        }
    }
    best
}

/// The result's value, less that of the parts that would have stayed without it.
fn gain(appraiser: &mut Appraiser<'_>, board: &Board, offer: &Offer) -> i128 {
    let keeps_all = appraiser.game.rules().combine.keep != Keep::One;
    let parts = offer.parts.iter().map(|&part| &board.towers[part]);
    let staying = parts.filter(|part| keeps_all || !part.fresh.get());
    let lost: i128 = staying.map(|part| i128::from(appraiser.value(part))).sum();
    i128::from(appraiser.value(&offer.result)) - lost
}
