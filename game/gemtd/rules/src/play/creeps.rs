//! What creeps do: spawn, summon, walk, steal, wear towers down, and leak.

use gemlock_core::Choice;

use super::StepContext;
use crate::ruleset::{CreepKind, Rules, frames};
use crate::state::{Board, Creep, Leaks, Message, MessageKind, Spawner};
use crate::{Gold, Happening, Hex, SendKind, percent_of, work};

/// `count` creeps of one kind in a spawn queue.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub(super) kind: u8,
    pub(super) count: u32,
    sent: u8,
}

type SpawnQueue = [Group; SendKind::COUNT];

impl Board {
    pub(super) fn own_groups(&self, rules: &Rules) -> SpawnQueue {
        let kind = rules.creep_named(&rules.wave(self.player.round).creep);
        let mut queue = SpawnQueue::default();
        queue[0] = Group { kind, count: rules.creeps[kind].count.get(), sent: 0 };
        queue
    }

    pub(super) fn sent_groups(&self, rules: &Rules) -> SpawnQueue {
        std::array::from_fn(|send| match u32::from(self.versus.incoming[send]) {
            0 => Group::default(),
            sends => {
                let kind = rules.creep_named(&rules.versus.sends[SendKind::ALL[send]].creep);
                Group { kind, count: sends * rules.creeps[kind].count.get(), sent: send as u8 + 1 }
            }
        })
    }

    /// How many of this round's creeps have yet to spawn.
    pub fn waiting_creeps(&self, rules: &Rules) -> u32 {
        let waiting = |queue: SpawnQueue, spawner: Spawner| {
            queue.iter().map(|group| group.count).sum::<u32>().saturating_sub(spawner.spawned)
        };
        waiting(self.own_groups(rules), self.wave.own)
            + waiting(self.sent_groups(rules), self.wave.sent)
    }
}

/// The group that the creep at index `place` of the queue belongs to.
fn group_at(queue: &SpawnQueue, place: u32) -> Option<Group> {
    let mut end = 0;
    queue.iter().copied().find(|group| {
        end += group.count;
        place < end
    })
}

impl StepContext<'_, '_> {
    /// The wave's own creeps and the sent ones spawn from separate queues. While the pool is full,
    /// they wait.
    pub(super) fn spawn(&mut self) {
        self.board.wave.own = self.spawn_from(self.board.wave.own, Board::own_groups);
        self.board.wave.sent = self.spawn_from(self.board.wave.sent, Board::sent_groups);
    }

    fn spawn_from(
        &mut self,
        mut spawner: Spawner,
        queue: fn(&Board, &Rules) -> SpawnQueue,
    ) -> Spawner {
        while self.now >= spawner.next_at {
            let Some(group) = group_at(&queue(self.board, self.rules), spawner.spawned) else {
                // The queue is exhausted, so it never needs checking again.
                return Spawner { next_at: gemlock_core::Frame(u32::MAX), ..spawner };
            };
            if !self.try_add(Creep { kind: group.kind, sent: group.sent, ..Creep::default() }) {
                break;
            }
            let next_at = self.now + frames(self.rules.creeps[group.kind].gap_s);
            spawner = Spawner { next_at, spawned: spawner.spawned + 1 };
        }
        spawner
    }

    /// Adds a creep with its id, health and timers set. Returns `false` if the pool is full.
    fn try_add(&mut self, creep: Creep) -> bool {
        let kind = &self.rules.creeps[creep.kind];
        let health = self.game.creep_health(kind, self.board.player.round);
        let summons_at = self.now + kind.summon.as_ref().map_or(0, |summon| frames(summon.every_s));
        let id = self.board.wave.creeps;
        let creep = Creep { id, health, max_health: health, summons_at, ..creep };
        let is_admitted = self.board.creeps.try_push(creep).is_ok();
        self.board.wave.creeps = self.board.wave.creeps.saturating_add(is_admitted.into());
        is_admitted
    }

    /// A summoner calls a group of minions to where it stands. While the pool is full, it keeps
    /// trying for the rest of them.
    pub(super) fn summon(&mut self) {
        for index in 0..self.board.creeps.len() {
            let Creep { kind, sent, progress, legs, summons_at, .. } = self.board.creeps[index];
            let Some(summon) = &self.rules.creeps[kind].summon else { continue };
            if self.now < summons_at {
                continue;
            }
            self.cache.work += work::STRIKE;
            let kind = self.rules.creep_named(&summon.creep);
            let group = self.rules.creeps[kind].count.get();
            while u32::from(self.board.creeps[index].minions) < group * summon.times.get()
                && self.try_add(Creep { kind, sent, progress, legs, ..Creep::default() })
            {
                let summoner = &mut self.board.creeps[index];
                summoner.minions += 1;
                if u32::from(summoner.minions).is_multiple_of(group) {
                    summoner.summons_at = self.now + frames(summon.every_s);
                    break;
                }
            }
        }
    }

    pub(super) fn walk(&mut self) {
        let (wave, now) = (self.wave(), self.now);
        let is_enraged = now >= self.board.wave.enrages_at;
        let hexed_percent = percent_of(100 + self.hex(Hex::Haste), self.time_percent());
        let slowest = self.rules.combat.slowest_percent.get();
        let (mut plunder, lives_before) = (Gold(0), self.board.player.lives);
        // Creeps of one kind mostly follow each other.
        let mut last_pace = None;
        for index in 0..self.board.creeps.len() {
            let creep = &mut self.board.creeps[index];
            let kind = &self.rules.creeps[creep.kind];
            let percent = if is_enraged {
                100 + self.rules.waves.enraged_speed_percent.get()
            } else if now < creep.stunned_until {
                continue;
            } else {
                100_u32.saturating_sub(creep.slow(now)).max(slowest)
            };
            let (_, pace) = last_pace
                .filter(|&(of, _)| of == creep.kind)
                .unwrap_or_else(|| *last_pace.insert((creep.kind, kind.pace(wave))));
            creep.progress += pace.percent(percent_of(percent, hexed_percent));
            let leg_ends = self.cache.route(kind.flying).leg_ends();
            if leg_ends.get(usize::from(creep.legs)).is_none_or(|&end| creep.progress >= end) {
                creep.legs = creep.legs.saturating_add(1);
                if usize::from(creep.legs) < leg_ends.len() {
                    self.steal(index, kind);
                } else {
                    plunder.earn(self.leak(index, kind, is_enraged));
                }
            }
        }
        if plunder > Gold(0) {
            let message = Message { amount: plunder.0, ..Message::of(MessageKind::Plunder) };
            self.send_to(self.board.versus.attacker, message);
        }
        self.tell_allies_of_leaks(lives_before - self.board.player.lives);
    }

    /// A thief takes gold at each checkpoint.
    fn steal(&mut self, creep: usize, kind: &CreepKind) {
        let Some(theft) = &kind.theft else { return };
        let wanted = Gold(percent_of(self.wave().bounty.get(), theft.bounty_percent.get()));
        let gold = self.board.player.gold.take(wanted);
        self.board.creeps[creep].loot.earn(gold);
        if gold > Gold(0) {
            self.emit(Happening::Robbed { gold });
        }
    }

    /// Deducts the lives for a leaked creep, and returns the gold owed to its sender.
    fn leak(&mut self, creep: usize, kind: &CreepKind, is_enraged: bool) -> Gold {
        let rage = if is_enraged { self.rules.waves.enraged_leak_damage.get() } else { 0 };
        let lives = (kind.leak_damage.get() + rage).min(self.board.player.lives);
        let Board { player, wave, totals, creeps, .. } = &mut *self.board;
        player.lives -= lives;
        wave.leaks = wave.leaks.saturating_add(1);
        totals.leaks = totals.leaks.saturating_add(1);
        let Creep { sent, loot, health, max_health, .. } = creeps[creep];
        creeps[creep].health = 0;
        self.emit(Happening::Leaked { lives });

        let send = SendKind::ALL.get(usize::from(sent).wrapping_sub(1)).copied();
        let plunder = send.map_or(Gold(0), |send| {
            let percent = self.rules.versus.sends[send].leak_bounty_percent.get();
            Gold(percent_of(self.wave().bounty.get(), percent).saturating_add(loot.0))
        });
        let leaks = Leaks { health, max_health, plunder, lives, creeps: 1 };
        self.report(|report| report.add_leaks(send, leaks));
        plunder
    }

    /// A siege creep wears down the nearest tower that still works.
    pub(super) fn besiege(&mut self) {
        for index in 0..self.board.creeps.len() {
            let creep = &self.board.creeps[index];
            let Some(siege) = &self.rules.creeps[creep.kind].siege else { continue };
            if creep.health == 0 || self.now < creep.besieges_at.max(creep.stunned_until) {
                continue;
            }
            self.board.creeps[index].besieges_at = self.now + frames(siege.every_s);
            self.cache.work += work::LOOK * self.board.towers.len();
            let position = self.cache.positions[index];
            let radius = siege.radius_cells.fx();
            let Board { towers, turrets, .. } = &mut *self.board;
            let nearest = (towers.iter_mut().zip(turrets.iter_mut()))
                .filter(|(tower, _)| !tower.disabled.get())
                .filter(|(tower, _)| position.is_within(radius, tower.cell.centre()))
                .min_by_key(|(tower, _)| (tower.cell.centre() - position).length_squared_bits());
            let Some((tower, turret)) = nearest else { continue };
            turret.wear = turret.wear.saturating_add(siege.wear.get() as u8);
            if u32::from(turret.wear) >= self.rules.combat.tower_durability.get() {
                tower.disabled = true.into();
                let at = tower.cell;
                self.emit(Happening::Disabled { at });
                self.refresh_cache();
            }
        }
    }

    /// Brings the cache up to date with the towers and the creeps.
    pub(super) fn refresh_cache(&mut self) {
        self.cache.refresh(self.game, self.board);
        self.cache.locate(self.rules, &self.board.creeps);
    }

    /// Removes the creeps that died or leaked. Shots at them fly on to where they were.
    pub(super) fn bury(&mut self) {
        let Board { creeps, projectiles, .. } = &mut *self.board;
        creeps.retain(|creep| {
            if creep.health == 0 {
                self.cache.work += work::LOOK * projectiles.len();
                let shots = projectiles.iter_mut().filter(|shot| shot.target == creep.id);
                shots.for_each(|shot| shot.aim = creep.progress);
            }
            creep.health > 0
        });
    }
}
