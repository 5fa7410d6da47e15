//! Combining gems that are alike, crafting special towers, and keeping one of five.

use std::cmp::Reverse;
use std::ops::Deref;

use gemlock_core::Choice;

use super::{CommandResult, StepContext, require};
use crate::map::Cell;
use crate::ruleset::{Ingredient, Keep, MAX_LUMBER, RecipeSource, Rules, Special};
use crate::state::{Board, Stone, Tower};
use crate::{Command, Happening, Quality, Refusal};

/// A way to make one tower from several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combination {
    /// This many gems of one type and quality.
    Alike(u8),
    /// The recipe with this index.
    Recipe(u8),
}

/// A combination that a board allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    /// Which one.
    pub combination: Combination,
    /// The towers that it uses up.
    pub parts: Parts,
    /// The tower that it makes.
    pub result: Tower,
}

/// A short list of indices into a board's `towers`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    len: usize,
    towers: [usize; MAX_LUMBER as usize],
}

impl Deref for Parts {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.towers[..self.len]
    }
}

impl Extend<usize> for Parts {
    /// Ignores indices beyond the capacity, which no round's gems can exceed.
    fn extend<I: IntoIterator<Item = usize>>(&mut self, towers: I) {
        for (slot, tower) in self.towers[self.len..].iter_mut().zip(towers) {
            *slot = tower;
            self.len += 1;
        }
    }
}

impl FromIterator<usize> for Parts {
    fn from_iter<I: IntoIterator<Item = usize>>(towers: I) -> Self {
        let mut parts = Self::default();
        parts.extend(towers);
        parts
    }
}

impl Combination {
    /// Every combination of a ruleset: gems that are alike, and then the recipes.
    pub(crate) fn all(rules: &Rules) -> impl Iterator<Item = Self> {
        let alike = rules.combine.alike.iter().map(|alike| Self::Alike(alike.count.get() as u8));
        alike.chain(rules.specials.iter().map(|(recipe, ..)| Self::Recipe(recipe)))
    }
}

impl Offer {
    /// The command that takes the offer.
    pub fn command(&self) -> Command {
        match self.combination {
            Combination::Alike(count) => Command::Combine { at: self.result.cell, count },
            Combination::Recipe(recipe) => Command::Craft { at: self.result.cell, recipe },
        }
    }
}

impl Board {
    /// Every combination that is open now, once for each cell that its result could stand on.
    pub fn offers<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Offer> + 'a {
        Combination::all(rules).flat_map(move |combination| {
            (0..self.towers.len()).filter_map(move |at| self.offer(rules, at, combination).ok())
        })
    }

    /// What a combination would use and make, with its result in place of `towers[at]`.
    pub(crate) fn offer(
        &self,
        rules: &Rules,
        at: usize,
        combination: Combination,
    ) -> Result<Offer, Refusal> {
        self.check_can_improve_towers()?;
        let mut result = self.towers[at];
        let parts = match combination {
            Combination::Alike(count) => {
                let alike =
                    rules.combine.alike.iter().find(|alike| alike.count.get() == u32::from(count));
                let gain = alike.ok_or(Refusal::NoSuchCombination)?.qualities.get();
                require(result.fresh.get(), Refusal::NotFresh)?;
                result.quality = result.quality.get().raised(gain).into();
                self.gather_alike(at, count.into()).ok_or(Refusal::TooFewAlike)?
            }
            Combination::Recipe(recipe) => {
                let special = rules.specials.get(recipe).ok_or(Refusal::NoSuchCombination)?;
                let parts = match rules.combine.recipes_from {
                    RecipeSource::Round if !result.fresh.get() => return Err(Refusal::NotFresh),
                    _ if !special.parts.iter().any(|part| suits(&result, part)) => None,
                    RecipeSource::Round => self.gather_shape(at, special),
                    RecipeSource::Board => self.gather_anywhere(at, special),
                };
                let parts = parts.ok_or(Refusal::RecipeNotMet)?;
                result = result.crafted(rules, recipe, parts.iter().map(|&i| &self.towers[i]));
                parts
            }
        };
        // Upgrades are not lost: the result has the best level of each track among its parts.
        for part in parts.iter().map(|&part| &self.towers[part]) {
            result.levels =
                std::array::from_fn(|track| result.levels[track].max(part.levels[track]));
            result.bought_qualities = result.bought_qualities.max(part.bought_qualities);
            result.ability = (result.ability.get() || part.ability.get()).into();
        }
        Ok(Offer { combination, parts, result: Tower { fresh: false.into(), ..result } })
    }

    /// The gem at `at`, and the earliest of the round's others like it.
    fn gather_alike(&self, at: usize, count: usize) -> Option<Parts> {
        let kind = |tower: &Tower| (tower.gem, tower.quality);
        let others =
            self.fresh_gems().filter(|&(i, gem)| i != at && kind(gem) == kind(&self.towers[at]));
        let parts: Parts = [at].into_iter().chain(others.map(|(i, _)| i)).take(count).collect();
        (parts.len() == count).then_some(parts)
    }

    /// Of the sets of this round's gems that include `at` and meet the recipe, the best.
    fn gather_shape(&self, at: usize, special: &Special) -> Option<Parts> {
        let is_useful = |gem| special.parts.iter().any(|part| suits(gem, part));
        let others = self.fresh_gems().filter(|&(index, gem)| index != at && is_useful(gem));
        let others: Parts = others.map(|(index, _)| index).collect();
        let choices = (0_u32..1 << others.len())
            .filter(|c| c.count_ones() as usize + 1 == special.parts.len());
        let sets = choices.map(|choice| {
            let chosen = others.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
            [at].into_iter().chain(chosen.map(|(_, &index)| index)).collect::<Parts>()
        });
        let forms_shape = |parts: &Parts| {
            let mut cells = parts.towers.map(|index| self.towers[index].cell);
            special.shape.fits(&mut cells[..parts.len()])
        };
        let quality = |parts: &Parts| {
            parts.iter().map(|&i| self.towers[i].quality.get().index()).sum::<usize>()
        };
        sets.filter(|parts| self.meets(parts, special) && forms_shape(parts))
            .min_by_key(|parts| Reverse(quality(parts)))
    }

    /// The gem at `at`, and the best on the board for each of the other parts.
    fn gather_anywhere(&self, at: usize, special: &Special) -> Option<Parts> {
        let own = special.parts.iter().position(|part| self.towers[at].gem == part.gem)?;
        let mut parts: Parts = [at].into_iter().collect();
        for (_, part) in special.parts.iter().enumerate().filter(|(index, _)| *index != own) {
            let any_quality = Ingredient { quality: Quality::Chipped, ..*part };
            let free = (0..self.towers.len()).filter(|index| !parts.contains(index));
            let suitable = free.filter(|&index| suits(&self.towers[index], &any_quality));
            let best = suitable.min_by_key(|&index| Reverse(self.towers[index].quality.get()))?;
            parts.extend([best]);
        }
        self.meets(&parts, special).then_some(parts)
    }

    fn meets(&self, gems: &Parts, special: &Special) -> bool {
        special.is_met_by(gems.iter().map(|&index| &self.towers[index]))
    }
}

impl Special {
    /// Whether each of the recipe's parts can be assigned a gem of its own. That holds if, for
    /// every part, the gems that suit it are at least as many as the parts that ask for the same
    /// gem at that quality or better.
    pub(crate) fn is_met_by<'a>(&self, gems: impl Iterator<Item = &'a Tower> + Clone) -> bool {
        self.parts.iter().all(|part| {
            let asking =
                self.parts.iter().filter(|p| p.gem == part.gem && p.quality >= part.quality);
            gems.clone().filter(|gem| suits(gem, part)).count() >= asking.count()
        })
    }
}

impl Tower {
    /// The special tower that stands here once a recipe is crafted. It has the mean quality of its
    /// parts, rounded down, and all of their power.
    pub(crate) fn crafted<'a>(
        self,
        rules: &Rules,
        recipe: u8,
        parts: impl ExactSizeIterator<Item = &'a Self>,
    ) -> Self {
        let power = |quality: Quality| rules.quality.damage_percent[quality.index()].get();
        let count = parts.len() as u32;
        let sum: u32 = parts.map(|part| power(part.quality.get())).sum();
        let reached = Quality::ALL.iter().rfind(|&&quality| power(quality) * count <= sum);
        let quality = reached.copied().unwrap_or(Quality::Chipped);
        let power_percent = u16::try_from(sum * 100 / power(quality)).unwrap_or(u16::MAX);
        Self { special: recipe + 1, quality: quality.into(), power_percent, ..self }
    }
}

fn suits(tower: &Tower, part: &Ingredient) -> bool {
    tower.recipe().is_none() && tower.gem == part.gem && tower.quality.get() >= part.quality
}

impl StepContext<'_, '_> {
    pub(super) fn combine(&mut self, cell: Cell, combination: Combination) -> CommandResult {
        self.board.check_can_improve_towers()?;
        let at = self.board.find_tower(cell)?;
        let Offer { parts, result, .. } = self.board.offer(self.rules, at, combination)?;
        let uses_fresh = parts.iter().any(|&part| self.board.towers[part].fresh.get());
        let is_the_keep = uses_fresh && self.rules.combine.keep == Keep::One;
        self.board.towers[at] = result;
        self.turn_to_stone(|i, tower| {
            i != at && parts.contains(&i) || is_the_keep && tower.fresh.get()
        });
        self.emit(match combination {
            Combination::Alike(count) => Happening::Combined { at: cell, count },
            Combination::Recipe(recipe) => Happening::Crafted { at: cell, recipe },
        });
        Ok(())
    }

    pub(super) fn keep(&mut self, cell: Cell) -> CommandResult {
        require(self.rules.combine.keep == Keep::One, Refusal::AllAreKept)?;
        self.board.check_can_improve_towers()?;
        let at = self.board.find_tower(cell)?;
        require(self.board.towers[at].fresh.get(), Refusal::NotFresh)?;
        self.keep_only(at);
        Ok(())
    }

    /// Keeps a gem for a player who ran out of time: the earliest gem of the highest quality.
    pub(super) fn keep_best(&mut self) {
        let best = self.board.fresh_gems().min_by_key(|(_, gem)| Reverse(gem.quality.get()));
        if let Some((at, _)) = best {
            self.keep_only(at);
        }
    }

    fn keep_only(&mut self, at: usize) {
        self.board.towers[at].fresh = false.into();
        self.turn_to_stone(|_, tower| tower.fresh.get());
    }

    fn turn_to_stone(&mut self, is_selected: impl Fn(usize, &Tower) -> bool) {
        let Board { player, towers, turrets, stones, .. } = &mut *self.board;
        for index in (0..towers.len()).rev() {
            if is_selected(index, &towers[index]) {
                turrets.remove(index);
                let stone = Stone { cell: towers.remove(index).cell, round: player.round };
                // Every stone was once a gem, and the pool has room for all that lumber can buy.
                stones.try_push(stone).ok();
            }
        }
    }
}
