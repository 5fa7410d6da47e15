//! What a ruleset must satisfy beyond the range of each value.

use gemlock_core::Choice;
use gemlock_core::ruleset::{Ruleset, RulesetError, require};

use super::{CreepKind, RecipeSource, Rules, Special};
use crate::{ActiveKind, Hex, Pattern, Talent};

/// Creeps are numbered in sixteen bits within a wave.
const MAX_CREEPS_IN_A_WAVE: u32 = 60_000;

/// A frame's work grows with a board's towers times its creeps. The standard rules need 50,000.
const MAX_TOWERS_TIMES_CREEPS: usize = 1_000_000;

/// Each splash looks at every creep, so more targets would multiply that work again.
const MAX_TARGETS_WITH_SPLASH: u32 = 4;

const MAX_SLOW_HEX_PERCENT: u32 = 90;

type CheckResult = Result<(), RulesetError>;

impl Ruleset for Rules {
    fn check(&self) -> CheckResult {
        self.check_route()?;
        self.check_rounds()?;
        self.specials
            .iter()
            .try_for_each(|(_, name, special)| self.check_special(name, special))?;
        self.check_creeps()?;
        self.check_work()?;
        self.check_talents()
    }

    fn check_playable(&self) -> CheckResult {
        super::playable::check(self)
    }
}

/// The index of the first item that equals an earlier one.
fn first_repeat<T: PartialEq>(items: impl Iterator<Item = T>) -> Option<usize> {
    let items: Vec<_> = items.collect();
    (0..items.len()).find(|&index| items[..index].contains(&items[index]))
}

impl Rules {
    fn check_route(&self) -> CheckResult {
        let (right, bottom) = (self.board.width.get() - 1, self.board.height.get() - 1);
        for (index, point) in self.board.points().enumerate() {
            let is_on_board = u32::from(point.x) <= right && u32::from(point.y) <= bottom;
            let problem =
                format!("expected a cell from (0, 0) to ({right}, {bottom}), not {point}");
            require(is_on_board, format!("board.route[{index}]"), problem)?;
        }
        if let Some(index) = first_repeat(self.board.points()) {
            let key = format!("board.route[{index}]");
            return Err(RulesetError::at(key, "expected a cell not yet on the route"));
        }
        Ok(())
    }

    fn check_rounds(&self) -> CheckResult {
        for (index, row) in self.draft.odds.iter().enumerate() {
            let sum: u32 = row.iter().map(|share| share.get()).sum();
            let problem = format!("expected odds that add up to 100, not {sum}");
            require(sum == 100, format!("draft.odds[{index}]"), problem)?;
        }
        if let Some(index) = first_repeat(self.round.lumber_by_wave.iter().map(|rule| rule.wave)) {
            let key = format!("round.lumber_by_wave[{index}].wave");
            return Err(RulesetError::at(key, "expected each wave at most once"));
        }
        if let Some(index) = first_repeat(self.combine.alike.iter().map(|alike| alike.count)) {
            let key = format!("combine.alike[{index}].count");
            return Err(RulesetError::at(key, "expected each count at most once"));
        }
        let slow = self.versus.hexes[Hex::Slow].strength.get();
        let problem =
            format!("expected a whole number from 1 to {MAX_SLOW_HEX_PERCENT}, not {slow}");
        require(slow <= MAX_SLOW_HEX_PERCENT, "versus.hexes.slow.strength", problem)?;
        let rising = self.quality.damage_percent.is_sorted();
        require(rising, "quality.damage_percent", "expected each to be at least the one before")?;
        let (par, clock) = (self.waves.par_percent.get(), self.waves.clock_percent.get());
        let problem = format!("expected more than par_percent ({par}), not {clock}");
        require(par < clock, "waves.clock_percent", problem)
    }

    fn check_special(&self, name: &str, special: &Special) -> CheckResult {
        let parts = special.parts.len();
        let needed = match special.shape {
            Pattern::Touching | Pattern::Line => parts,
            Pattern::Corner => 3,
            Pattern::Square => 4,
            Pattern::Cross => 5,
        };
        let fits = parts == needed || self.combine.recipes_from == RecipeSource::Board;
        let problem = format!("expected {needed} parts for a {}, not {parts}", special.shape);
        require(fits, format!("specials.{name}.parts"), problem)?;

        let active = &special.active;
        let has_percent = active.percent.get() > 0;
        let has_seconds = active.seconds.thousandths() > 0;
        let (is_whole, keys) = match active.kind {
            ActiveKind::Frenzy => (has_percent && has_seconds, "`percent` and `seconds`"),
            ActiveKind::Blast => (has_percent && !has_seconds, "`percent` and no `seconds`"),
            ActiveKind::Freeze => (!has_percent && has_seconds, "`seconds` and no `percent`"),
        };
        let problem = format!("expected {keys} for a {}", active.kind);
        require(is_whole, format!("specials.{name}.active"), problem)
    }

    fn check_creeps(&self) -> CheckResult {
        for (_, name, kind) in self.creeps.iter() {
            let Some(summon) = &kind.summon else { continue };
            let key = format!("creeps.{name}.summon.creep");
            let minion = self.find_creep(&summon.creep, &key)?;
            require(minion.summon.is_none(), &key, "expected a creep that does not summon")?;
            let problem = "expected a creep that flies if and only if its summoner does";
            require(minion.flying == kind.flying, key, problem)?;
        }
        let mut sent = 0;
        for (send, rules) in self.versus.sends.iter() {
            let kind = self.find_creep(&rules.creep, &format!("versus.sends.{send}.creep"))?;
            sent += self.creeps_per_group(kind) * rules.per_wave.get();
        }
        for (index, wave) in self.waves.list.iter().enumerate() {
            let key = format!("waves.list[{index}].creep");
            let most = sent + self.creeps_per_group(self.find_creep(&wave.creep, &key)?);
            let problem = format!(
                "expected at most {MAX_CREEPS_IN_A_WAVE} creeps with all sends and summons, not {most}"
            );
            require(most <= MAX_CREEPS_IN_A_WAVE, key, problem)?;
        }
        Ok(())
    }

    fn find_creep(&self, name: &str, key: &str) -> Result<&CreepKind, RulesetError> {
        self.creeps.position(name).map(|index| &self.creeps[index]).ok_or_else(|| {
            let known: Vec<_> = self.creeps.iter().map(|(_, name, _)| name).collect();
            RulesetError::at(key, format!("expected one of {}, not {name:?}", known.join(", ")))
        })
    }

    /// The number of creeps in one group of this kind, including all that it can summon.
    pub(super) fn creeps_per_group(&self, kind: &CreepKind) -> u32 {
        let minions = kind.summon.as_ref().map_or(0, |summon| {
            summon.times.get() * self.creeps[self.creep_named(&summon.creep)].count.get()
        });
        kind.count.get() * (1 + minions)
    }

    fn check_work(&self) -> CheckResult {
        let towers = self.max_towers();
        let creeps = self.combat.max_creeps.get() as usize;
        let most = MAX_TOWERS_TIMES_CREEPS / towers;
        let problem =
            format!("expected at most {most} for boards of {towers} towers, not {creeps}");
        require(creeps <= most, "combat.max_creeps", problem)?;

        let gems = self.gems.iter().map(|(gem, weapon)| (format!("gems.{gem}"), weapon));
        let specials =
            self.specials.iter().map(|(_, name, s)| (format!("specials.{name}.tower"), &s.tower));
        gems.chain(specials).try_for_each(|(key, weapon)| {
            let targets = weapon.most_targets();
            let problem = format!(
                "expected at most {MAX_TARGETS_WITH_SPLASH} targets with splash, not {targets}"
            );
            require(!weapon.can_splash() || targets <= MAX_TARGETS_WITH_SPLASH, key, problem)
        })
    }

    fn check_talents(&self) -> CheckResult {
        Talent::ALL.iter().try_for_each(|&talent| {
            let mut chain = std::iter::successors(Some(talent), |&t| self.hero.talents[t].requires);
            let key = format!("hero.talents.{talent}.requires");
            let problem = "expected a talent that does not lead round in a circle";
            require(chain.nth(Talent::COUNT).is_none(), key, problem)
        })
    }
}
