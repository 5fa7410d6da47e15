//! Puts a round, and the difference between two plans, into a coach's words.

use gemlock_core::{Choice, World};

use super::plan::tower_of_mut;
use super::trial::{Deed, Trial};
use crate::map::Cell;
use crate::ruleset::Rules;
use crate::state::{Board, Phase, Tower};
use crate::{Command, GemTd, Priority, Track};

/// What a round did to a player, to follow their name. `lost` counts a whole team's lives, and `own`
/// those that got through this board.
pub(super) fn remark(world: &World<GemTd>, board: &Board, lost: u32, own: u32) -> String {
    let has_fallen = board.phase() == Phase::Fallen;
    let to_sends: u32 = board.report.sent.iter().map(|leaks| leaks.lives).sum();
    let blame = match to_sends {
        0 => String::new(),
        _ if to_sends >= own => " to sends".into(),
        _ => format!(", {to_sends} to sends"),
    };
    match own {
        _ if has_fallen && board.player.surrendered.get() => "gave up".into(),
        0 if has_fallen => "fell with the team".into(),
        0 if lost > 0 => format!("saw the team lose {}", lives(lost)),
        0 if world.is_over() && world.game().mode().is_versus() => "was outlasted".into(),
        0 if world.is_over() => "held the last wave".into(),
        0 => "held without a leak".into(),
        _ if has_fallen => format!("fell, losing {}{blame}", lives(own)),
        _ => format!("lost {}{blame}", lives(own)),
    }
}

fn lives(count: u32) -> String {
    if count == 1 { "a life".into() } else { format!("{count} lives") }
}

/// How a plan differs from the recorded one.
pub(super) struct Differences<'a> {
    recorded: &'a Trial,
    advised: &'a Trial,
    /// Each gem that is built elsewhere, on its new cell, with its old cell.
    moves: Vec<(Tower, Cell)>,
    added: Vec<Deed>,
    dropped: Vec<Deed>,
}

impl<'a> Differences<'a> {
    pub(super) fn between(recorded: &'a Trial, advised: &'a Trial) -> Self {
        let is_build = |deed: &&Deed| matches!(deed.command, Command::Build(_));
        let gems = advised.deeds.iter().filter(is_build).filter_map(|deed| deed.after);
        let moves: Vec<_> =
            gems.zip(recorded.plan.sites()).filter(|(gem, old)| gem.cell != *old).collect();
        let (mut added, mut dropped) = (advised.deeds.clone(), Vec::new());
        for &Deed { mut command, mut before, after } in &recorded.deeds {
            let cells = [tower_of_mut(&mut command), before.as_mut().map(|tower| &mut tower.cell)];
            for at in cells.into_iter().flatten() {
                *at = moves.iter().find(|(_, old)| old == at).map_or(*at, |(gem, _)| gem.cell);
            }
            match added.iter().position(|other| other.command == command) {
                Some(index) => drop(added.remove(index)),
                None => dropped.push(Deed { command, before, after }),
            }
        }
        Self { recorded, advised, moves, added, dropped }
    }

    /// `None` if there is no difference to speak of.
    pub(super) fn describe(&self, game: &GemTd) -> Option<String> {
        let rules = game.rules();
        let parts = [
            self.placement(rules),
            self.combining(rules),
            self.spending(rules),
            self.orders(rules),
        ];
        let sentences: Vec<_> = parts.into_iter().flatten().map(|it| sentence(&it)).collect();
        let [ground, air] = self.recorded.leaked.health;
        let cause = if air > ground { "Flyers got through. " } else { "" };
        (!sentences.is_empty()).then(|| format!("{cause}{}", sentences.join(" ")))
    }

    /// The cells on which the plan does something else.
    pub(super) fn cells(&self) -> Vec<Cell> {
        let cell = |deed: &Deed| match deed.command {
            Command::RemoveStone(at) | Command::LayStone(at) | Command::MoveHero(at) => Some(at),
            _ => deed.after.map(|tower| tower.cell),
        };
        let moved = self.moves.iter().map(|(gem, _)| gem.cell);
        let mut cells: Vec<_> = moved.chain(self.added.iter().filter_map(cell)).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    fn placement(&self, rules: &Rules) -> Option<String> {
        let mut clauses = Vec::new();
        for deed in &self.added {
            match deed.command {
                Command::RemoveStone(at) => clauses.push(format!("clear the stone on {at}")),
                Command::LayStone(at) => clauses.push(format!("lay a stone on {at}")),
                _ => {}
            }
        }
        let put = |(gem, _): &(Tower, Cell)| format!("the {} on {}", name(rules, gem), gem.cell);
        match self.moves[..] {
            [] => {}
            [moved] => clauses.push(format!("put {}, not {}", put(&moved), moved.1)),
            [(one, from), (other, to)] if (one.cell, other.cell) == (to, from) => {
                let (one, other) = (name(rules, &one), name(rules, &other));
                clauses.push(format!("swap the {one} on {from} with the {other} on {to}"));
            }
            _ => clauses.extend(list(self.moves.iter().map(put)).map(|it| format!("put {it}"))),
        }
        list(clauses)
    }

    fn combining(&self, rules: &Rules) -> Option<String> {
        let done = list(self.added.iter().filter_map(|deed| combination(rules, deed)));
        let undone = self.dropped.iter().filter(|deed| combination(rules, deed).is_some());
        let undone = undone.filter(|deed| !matches!(deed.command, Command::Recut { .. }));
        let undone = list(undone.filter_map(|it| it.after).map(|it| the(rules, &it)));
        match (done, undone) {
            (Some(done), Some(undone)) => Some(format!("{done}, instead of {undone}")),
            (None, Some(undone)) => Some(format!("do not make {undone}")),
            (done, None) => done,
        }
    }

    fn spending(&self, rules: &Rules) -> Option<String> {
        let bought = list(upgrades(&self.added).into_iter().map(|(tower, tracks)| {
            let tracks = list(tracks.chunk_by(Track::eq).map(|same| match same.len() {
                1 => same[0].name().to_owned(),
                levels => format!("{} ×{levels}", same[0].name()),
            }));
            format!("{} for {}", tracks.unwrap_or_default(), the(rules, &tower))
        }))?;
        let mut skipped = Vec::new();
        if self.dropped.iter().any(|deed| deed.command == Command::Invest) {
            skipped.push("investing".to_owned());
        }
        match &upgrades(&self.dropped)[..] {
            [] => {}
            [(tower, tracks)] if upgrades(&self.added).iter().any(|it| it.0.cell == tower.cell) => {
                skipped.extend(list(tracks.chunk_by(Track::eq).map(|it| it[0].name().to_owned())));
            }
            [(tower, _)] => skipped.push(format!("upgrading {}", the(rules, tower))),
            towers => skipped.push(format!("the upgrades on {} towers", towers.len())),
        }
        let left = |trial: &Trial| trial.ready.player.gold.0;
        let unspent = left(self.recorded).saturating_sub(left(self.advised));
        Some(match list(skipped) {
            Some(skipped) => format!("buy {bought}, instead of {skipped}"),
            None if unspent > 0 => format!("spend {unspent} idle gold on {bought}"),
            None => format!("buy {bought}"),
        })
    }

    fn orders(&self, rules: &Rules) -> Option<String> {
        let mut clauses: Vec<_> = self.added.iter().filter_map(|deed| order(rules, deed)).collect();
        clauses.dedup();
        list(clauses)
    }
}

fn combination(rules: &Rules, deed: &Deed) -> Option<String> {
    let (before, after) = (deed.before?, deed.after?);
    Some(match deed.command {
        Command::Recut { gem, .. } => format!("recut {} to {}", the(rules, &before), gem.name()),
        Command::Combine { at, count } => {
            format!("combine {count} gems into a {} on {at}", name(rules, &after))
        }
        Command::Craft { at, .. } => format!("craft {} on {at}", name(rules, &after)),
        Command::Keep(_) => format!("keep {}", the(rules, &after)),
        _ => return None,
    })
}

fn order(rules: &Rules, deed: &Deed) -> Option<String> {
    Some(match deed.command {
        Command::Learn(talent) => format!("learn {}", capitalised(talent.name())),
        Command::MoveHero(at) => format!("move the hero to {at}"),
        Command::SetPriority { priority, .. } => {
            let target = if priority == Priority::First { "foremost" } else { priority.name() };
            format!("aim {} at the {target} creep", the(rules, &deed.after?))
        }
        _ => return None,
    })
}

/// Each upgraded tower as it was before, with its tracks in order.
fn upgrades(deeds: &[Deed]) -> Vec<(Tower, Vec<Track>)> {
    let mut towers = Vec::<(Tower, Vec<Track>)>::new();
    for deed in deeds {
        let (Command::Upgrade { track, .. }, Some(tower)) = (deed.command, deed.before) else {
            continue;
        };
        match towers.iter_mut().find(|(it, _)| it.cell == tower.cell) {
            Some((_, tracks)) => tracks.push(track),
            None => towers.push((tower, vec![track])),
        }
    }
    towers.iter_mut().for_each(|(_, tracks)| tracks.sort_by_key(|track| track.index()));
    towers
}

/// Such as `flawed ruby`, or `Fire opal` for a special tower.
fn name(rules: &Rules, tower: &Tower) -> String {
    match tower.recipe() {
        Some(recipe) => capitalised(&rules.specials.name(recipe).replace('_', " ")),
        None => format!("{} {}", tower.quality.get().name(), tower.gem.get().name()),
    }
}

fn the(rules: &Rules, tower: &Tower) -> String {
    format!("the {} on {}", name(rules, tower), tower.cell)
}

/// `a, b and c`. `None` if there is no item.
fn list(items: impl IntoIterator<Item = String>) -> Option<String> {
    let mut items: Vec<_> = items.into_iter().collect();
    let last = items.pop()?;
    let has_lists = items.iter().chain([&last]).any(|item| item.contains(" and "));
    Some(match items.is_empty() {
        true => last,
        false => format!("{}{} and {last}", items.join(", "), if has_lists { "," } else { "" }),
    })
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}
