//! What a bot combines.

use gemlock_core::Choice;

use super::{Player, Style};
use crate::ruleset::{Keep, Rules};
use crate::state::{Board, Tower};
use crate::{Combination, Command, Gem, GemTd, Offer, Track};

/// A change to one of the round's gems that may let it combine.
#[derive(Clone, Copy)]
pub(super) enum Tweak {
    Recut(Gem),
    BuyQuality,
}

/// Each tweak that the bot can afford for a gem, with the gem that it gives.
pub(super) fn tweaks(
    rules: &Rules,
    board: &Board,
    style: &Style,
    tower: &Tower,
) -> impl Iterator<Item = (Tweak, Tower)> + use<> {
    let (tower, gold) = (*tower, board.player.gold);
    let can_recut =
        style.uses_abilities && board.recut_price(rules).is_ok_and(|price| price <= gold);
    let types = Gem::ALL.iter().filter(move |&&gem| can_recut && tower.gem != gem);
    let recuts = types.map(move |&gem| (Tweak::Recut(gem), Tower { gem: gem.into(), ..tower }));

    let price = tower.upgrade_price(rules, &board.hero, Track::Quality);
    let can_buy = style.upgrades && style.carries.is_none() && price.is_ok_and(|it| it <= gold);
    recuts.chain(can_buy.then(|| (Tweak::BuyQuality, tower.upgraded(rules, Track::Quality))))
}

impl Player {
    /// Queues the combination that gains the most value, after a tweak if it needs one. Where only one
    /// gem stays, it may keep a gem instead.
    pub(super) fn plan_combination(&mut self, game: &GemTd, board: &Board) {
        let must_keep = game.rules().combine.keep == Keep::One;
        let mut choices = Vec::new();
        if self.style.combines && !self.blunders() {
            let offers = board.offers(game.rules());
            choices.extend(offers.map(|it| (self.gain(game, board, &it), vec![it.command()])));
            if self.style.lays_shapes {
                self.add_tweaked_offers(game, board, &mut choices);
            }
        }
        if must_keep && board.player.lumber == 0 {
            choices.extend(board.fresh_gems().map(|(_, gem)| {
                (i128::from(self.value(game, board, gem).max(1)), vec![Command::Keep(gem.cell)])
            }));
        }
        let best = choices.into_iter().filter(|&(gain, _)| gain > 0).max_by_key(|&(gain, _)| gain);
        self.queue.extend(best.into_iter().flat_map(|(_, commands)| commands));
    }

    fn add_tweaked_offers(
        &self,
        game: &GemTd,
        board: &Board,
        choices: &mut Vec<(i128, Vec<Command>)>,
    ) {
        let (rules, mut trial) = (game.rules(), board.clone());
        for (index, gem) in board.fresh_gems() {
            for (tweak, changed) in tweaks(rules, board, &self.style, gem) {
                trial.towers[index] = changed;
                let first = match tweak {
                    Tweak::Recut(kind) => Command::Recut { at: gem.cell, gem: kind },
                    Tweak::BuyQuality => Command::Upgrade { at: gem.cell, track: Track::Quality },
                };
                let is_new = |&it: &Combination| board.offer(rules, index, it).is_err();
                let opened =
                    Combination::all(rules).filter_map(|it| trial.offer(rules, index, it).ok());
                for offer in opened.filter(|offer| is_new(&offer.combination)) {
                    let anywhere =
                        offer.parts.iter().map(|&at| trial.offer(rules, at, offer.combination));
                    for offer in anywhere.flatten() {
                        // A recut is credited with what it changes. Bought quality is not, since the
                        // gold would have added that elsewhere.
                        let gain = match tweak {
                            Tweak::Recut(_) => self.gain(game, board, &offer),
                            Tweak::BuyQuality => self.gain(game, &trial, &offer) / 2,
                        };
                        choices.push((gain, vec![first, offer.command()]));
                    }
                }
            }
            trial.towers[index] = *gem;
        }
    }

    fn gain(&self, game: &GemTd, board: &Board, offer: &Offer) -> i128 {
        let parts = offer.parts.iter().map(|&part| &board.towers[part]);
        // Where only one gem stays, the round's others are lost whatever the choice.
        let is_lost_anyway =
            |part: &Tower| game.rules().combine.keep == Keep::One && part.fresh.get();
        let lost = parts.filter(|part| !is_lost_anyway(part)).map(|it| self.value(game, board, it));
        i128::from(self.value(game, board, &offer.result)) - lost.map(i128::from).sum::<i128>()
    }
}
