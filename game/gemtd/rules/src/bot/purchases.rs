//! What a bot buys with gold and talent points, and where it puts the hero.

use std::cmp::Reverse;

use gemlock_core::{Choice, Rng};

use super::Player;
use crate::state::{Board, Tower};
use crate::{Command, Gem, GemTd, Gold, HeroClass, Priority, Refusal, Stats, Talent, Track};

/// Upgrades are considered for this many of the strongest towers, and for as many more on the best
/// cells.
const SHORTLIST: usize = 12;

/// The most upgrades that a bot has time to click in one build phase.
const MAX_PURCHASES: usize = 24;

/// A wave's approximate income, in bounties of an ordinary creep.
const BOUNTIES_PER_WAVE: u32 = 15;

/// The order in which a bot learns its talents.
pub(super) fn choose_talents(hero: Option<HeroClass>, rng: &mut Rng) -> [Talent; 6] {
    use Talent::{Affinity, Banner, Drums, Haggler, Mastery, Meteor, Prospector, Quake};
    let orders = [
        [Prospector, Banner, Meteor, Haggler, Drums, Quake],
        [Affinity, Banner, Meteor, Mastery, Drums, Quake],
        [Meteor, Prospector, Quake, Banner, Drums, Haggler],
    ];
    let any = orders[rng.below(3) as usize];
    match hero {
        Some(HeroClass::Warlord) => [Banner, Drums, Prospector, Meteor, Haggler, Quake],
        Some(HeroClass::Stormcaller) => [Meteor, Banner, Drums, Quake, Prospector, Haggler],
        _ => any,
    }
}

/// The next level of one track, with its price and its value for money.
#[derive(Clone, Copy)]
struct UpgradeOption {
    track: Track,
    price: Gold,
    gain_per_gold: u64,
}

impl Player {
    pub(super) fn choose_talent(&mut self, game: &GemTd, board: &Board) -> Option<Command> {
        let talents = if self.style.uses_abilities { &self.talents[..] } else { &[] };
        talents.iter().find_map(|&talent| match board.hero.check_talent(game.rules(), talent) {
            Ok(()) => Some(Command::Learn(talent)),
            Err(Refusal::NoFavourite) => {
                let gems = [Gem::Aquamarine, Gem::Diamond, Gem::Emerald, Gem::Ruby, Gem::Topaz];
                let any = gems[self.rng.below(gems.len() as u32) as usize];
                Some(Command::Favour(self.style.favourite.unwrap_or(any)))
            }
            Err(_) => None,
        })
    }

    /// Queues the upgrades that add the most value for `gold`, then the hero's move and the towers'
    /// priorities.
    pub(super) fn plan_purchases(&mut self, game: &GemTd, board: &Board, gold: Gold) {
        let mut strongest: Vec<(u64, Tower)> =
            board.towers.iter().map(|tower| (self.value(game, board, tower), *tower)).collect();
        strongest.sort_by_key(|&(value, _)| Reverse(value));
        self.strongest = strongest.iter().take(SHORTLIST).map(|(_, tower)| tower.cell).collect();
        if self.style.upgrades && board.player.lumber == 0 {
            let mut towers: Vec<Tower> = strongest.iter().map(|&(_, tower)| tower).collect();
            self.keep_to_carries(&mut towers);
            let rest = towers.get_mut(SHORTLIST..).unwrap_or_default();
            rest.sort_by_cached_key(|tower| {
                Reverse((self.is_supporting(game, tower.cell), self.traffic.site_value(tower.cell)))
            });
            towers.truncate(2 * SHORTLIST);
            self.plan_upgrades(game, board, &mut towers, gold);
        }
        if self.style.uses_abilities {
            self.place_hero(game, board, &strongest);
            self.aim_poison(game, board, &strongest);
        }
    }

    /// If the style has carries, drops all other towers from a list that has the best first.
    fn keep_to_carries(&mut self, towers: &mut Vec<Tower>) {
        let Some(wanted) = self.style.carries else { return };
        let is_suitable = |tower: &&Tower| {
            self.style.favourite.is_none_or(|gem| tower.gem == gem)
                && !self.carries.contains(&tower.cell)
        };
        if self.carries.len() < usize::from(wanted) {
            self.carries.extend(towers.iter().find(is_suitable).map(|tower| tower.cell));
        }
        towers.retain(|tower| self.carries.contains(&tower.cell));
    }

    fn plan_upgrades(&mut self, game: &GemTd, board: &Board, towers: &mut [Tower], mut gold: Gold) {
        // A bot that plans ahead also weighs what the next wave's bounty would let it buy.
        let bounty = game.rules().wave(board.player.round).bounty.get();
        let expected =
            if self.style.plans_ahead { bounty.saturating_mul(BOUNTIES_PER_WAVE) } else { 0 };
        let budget = |gold: Gold| Gold(gold.0.saturating_add(expected));
        let mut options: Vec<_> =
            towers.iter().map(|t| self.best_upgrade(game, board, t, budget(gold))).collect();
        for _ in 0..MAX_PURCHASES {
            for (option, tower) in options.iter_mut().zip(&*towers) {
                if option.is_some_and(|option| option.price > budget(gold)) {
                    *option = self.best_upgrade(game, board, tower, budget(gold));
                }
            }
            let open: Vec<_> =
                options.iter().enumerate().filter_map(|(i, d)| Some((i, (*d)?))).collect();
            let worth = |option: &UpgradeOption| {
                option.gain_per_gold / if option.price > gold { 3 } else { 2 }
            };
            let Some(&best) = open.iter().max_by_key(|(_, option)| worth(option)) else { return };
            let (index, option) = if self.blunders() {
                open[self.rng.below(open.len() as u32) as usize]
            } else {
                best
            };
            if option.price > gold {
                return;
            }
            gold.take(option.price);
            self.queue.push_back(Command::Upgrade { at: towers[index].cell, track: option.track });
            towers[index] = towers[index].upgraded(game.rules(), option.track);
            options[index] = self.best_upgrade(game, board, &towers[index], budget(gold));
        }
    }

    fn best_upgrade(
        &self,
        game: &GemTd,
        board: &Board,
        tower: &Tower,
        gold: Gold,
    ) -> Option<UpgradeOption> {
        let value = |tower: &Tower| {
            self.value(game, board, tower).saturating_add(self.support(game, board, tower))
        };
        let before = value(tower);
        let options = Track::ALL.iter().filter_map(|&track| {
            let price = tower
                .upgrade_price(game.rules(), &board.hero, track)
                .ok()
                .filter(|&p| p <= gold)?;
            let gain = value(&tower.upgraded(game.rules(), track)).saturating_sub(before);
            Some(UpgradeOption { track, price, gain_per_gold: gain / u64::from(price.0.max(1)) })
        });
        options.filter(|option| option.gain_per_gold > 0).max_by_key(|option| option.gain_per_gold)
    }

    pub(super) fn value(&self, game: &GemTd, board: &Board, tower: &Tower) -> u64 {
        let resonance = tower.resonance_percent(game.rules(), &board.towers);
        let stats = Stats::of(game.rules(), tower, &board.hero).resonating(resonance);
        let value = self.traffic.tower_value(tower.cell, &stats);
        game.rules()
            .strain
            .as_ref()
            .map_or(value, |strain| strain.limit(value, self.strained_value))
    }

    /// Puts the hero on the strong tower that has most value around it.
    fn place_hero(&mut self, game: &GemTd, board: &Board, strongest: &[(u64, Tower)]) {
        let radius = board.hero.aura_radius(game.rules());
        let around = |centre: &crate::map::Cell| {
            let near = strongest
                .iter()
                .filter(|(_, t)| centre.centre().is_within(radius, t.cell.centre()));
            near.map(|&(value, _)| value).fold(0, u64::saturating_add)
        };
        let best = strongest.iter().take(SHORTLIST).map(|(_, tower)| tower.cell).max_by_key(around);
        if let Some(cell) = best
            .filter(|&c| c != board.hero.cell && board.hero.aura_damage_percent(game.rules()) > 0)
        {
            self.queue.push_back(Command::MoveHero(cell));
        }
    }

    /// Makes strong poison towers target the strongest creep, since poison is wasted on one that is
    /// about to die.
    fn aim_poison(&mut self, game: &GemTd, board: &Board, strongest: &[(u64, Tower)]) {
        for (_, tower) in strongest.iter().take(SHORTLIST / 2) {
            let priority =
                board.tower_at(tower.cell).map(|index| board.turrets[index].priority.get());
            if tower.weapon(game.rules()).effects.poison.is_some()
                && priority == Some(Priority::First)
            {
                self.queue.push_back(Command::SetPriority {
                    at: tower.cell,
                    priority: Priority::Strongest,
                });
            }
        }
    }
}
