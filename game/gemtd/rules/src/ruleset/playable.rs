//! What a ruleset must satisfy for a new match: frames that keep up with the clock, and waves that end.
//!
//! Both are judged by the worst that players could make of each wave: every send bought, and every
//! tower of the costliest kind, fully upgraded and in range of every creep.

use gemlock_core::ruleset::{RulesetError, require};
use gemlock_core::{Work, percent_of};

use super::{CreepKind, LayoutKind, Levels, Rules, Wave, Weapon, frames};
use crate::map::Cell;
use crate::stats::{SUBFRAMES, faster};
use crate::{ActiveKind, AuraKind, TICK_RATE, Talent, work};

/// The most work for one frame of one board. Eight such boards take half of a frame's time, which
/// leaves the rest for rollbacks and drawing.
const MAX_FRAME_WORK: Work = Work(2_000_000);

/// The longest that a wave may last on a board without a maze.
const MAX_WAVE_MINUTES: u64 = 30;

/// Checks both limits. An error names the worst wave, so that one edit can fix the mod.
pub(super) fn check(rules: &Rules) -> Result<(), RulesetError> {
    // Of equally bad waves, `max_by_key` gives the last that it sees.
    let loads = || (1..=rules.last_wave()).rev().map(|number| WaveLoad::of(rules, number));
    loads().max_by_key(WaveLoad::longest_frames).map_or(Ok(()), |load| load.check_length())?;
    loads().max_by_key(|load| load.heaviest_frame().0).map_or(Ok(()), |load| load.check_work())
}

/// Every creep that one wave can contain, with all sends bought.
struct WaveLoad<'a> {
    rules: &'a Rules,
    number: u8,
    wave: &'a Wave,
    /// Each kind with its number of groups: the wave's own, and then the sends.
    groups: Vec<(&'a CreepKind, u32)>,
}

impl<'a> WaveLoad<'a> {
    fn of(rules: &'a Rules, number: u8) -> Self {
        let wave = rules.wave(number);
        let kind = |name: &str| &rules.creeps[rules.creep_named(name)];
        // A send is bought in the round before its wave.
        let sends = rules.versus.sends.iter().map(|(_, send)| send);
        let sends = sends
            .filter(|send| send.from_wave.get() < u32::from(number) && send.per_wave.get() > 0);
        let sent = sends.map(|send| (kind(&send.creep), send.per_wave.get()));
        let groups = [(kind(&wave.creep), 1)].into_iter().chain(sent).collect();
        Self { rules, number, wave, groups }
    }

    fn key(&self) -> String {
        format!("waves.list[{}]", self.number - 1)
    }

    fn check_length(&self) -> Result<(), RulesetError> {
        let minutes = self.longest_frames().div_ceil(60 * u64::from(TICK_RATE));
        let problem = format!(
            "wave {} can last {minutes} minutes even without a maze, and a new match allows \
             {MAX_WAVE_MINUTES}. It has {} creeps, {} at a time: make them fewer or faster, shorten \
             their gap_s, or raise combat.max_creeps",
            self.number,
            self.creeps(),
            self.creeps_at_once()
        );
        require(minutes <= MAX_WAVE_MINUTES, self.key(), problem)
    }

    fn check_work(&self) -> Result<(), RulesetError> {
        let (work, weapon) = self.heaviest_frame();
        let problem = format!(
            "a frame of wave {} can take {}% of the work that a new match allows, with {} towers \
             like {weapon} and {} creeps at once. Have fewer of either, slower attacks, or less \
             splash or siege",
            self.number,
            (work.0 * 100).div_ceil(MAX_FRAME_WORK.0),
            self.towers(),
            self.creeps_at_once()
        );
        require(work <= MAX_FRAME_WORK, self.key(), problem)
    }

    fn towers(&self) -> usize {
        let lumber = (1..=self.number).map(|wave| usize::from(self.rules.lumber(wave)));
        lumber.sum::<usize>().min(self.rules.max_towers())
    }

    fn creeps(&self) -> u32 {
        self.groups.iter().map(|&(kind, groups)| self.rules.creeps_per_group(kind) * groups).sum()
    }

    fn creeps_at_once(&self) -> u32 {
        self.creeps().min(self.rules.combat.max_creeps.get())
    }

    /// Every kind that spawns or is summoned, with its number of creeps.
    fn kinds(&self) -> impl Iterator<Item = (&'a CreepKind, u32)> {
        let rules = self.rules;
        self.groups.iter().flat_map(move |&(kind, groups)| {
            let minion =
                kind.summon.as_ref().map(|summon| &rules.creeps[rules.creep_named(&summon.creep)]);
            let minions = minion
                .map(|minion| (minion, (rules.creeps_per_group(kind) - kind.count.get()) * groups));
            [(kind, kind.count.get() * groups)].into_iter().chain(minions)
        })
    }

    /// The wave's longest possible duration: the creeps spawn, are held up until the clock enrages
    /// them, and then leak in batches the size of the creep pool.
    fn longest_frames(&self) -> u64 {
        let spawn_frames = |&(kind, groups): &(&CreepKind, u32)| {
            u64::from(frames(kind.gap_s)) * u64::from(kind.count.get() * groups)
        };
        let spawning =
            spawn_frames(&self.groups[0]).max(self.groups[1..].iter().map(spawn_frames).sum());
        let pace =
            self.kinds().map(|(kind, _)| kind.pace(self.wave).to_bits().unsigned_abs()).min();
        let walking = (open_route_cells(self.rules) << 16) / u64::from(pace.unwrap_or(1));
        let waves = &self.rules.waves;
        let clock = walking * u64::from(waves.clock_percent.get()) / 100;
        let enraged = walking * 100 / u64::from(100 + waves.enraged_speed_percent.get());
        let batches = self.creeps().div_ceil(self.creeps_at_once());
        spawning + clock + u64::from(frames(waves.grace_s)) + enraged * u64::from(batches)
    }

    /// The worst-case average work of a frame, and the ruleset key of the tower that causes it.
    fn heaviest_frame(&self) -> (Work, String) {
        let rules = self.rules;
        let towers = self.towers();
        let creeps = self.creeps_at_once() as usize;
        let haste_percent = haste_percent(rules);
        let attacks = weapons(rules).map(|(name, weapon, frenzy_percent)| {
            (tower_work(weapon, percent_of(haste_percent, frenzy_percent), creeps) * towers, name)
        });
        let (attacks, name) = attacks.max_by_key(|(work, _)| *work).expect("there are gems");
        let besieging = |(kind, count): (&CreepKind, u32)| {
            let siege = kind.siege.as_ref()?;
            let blows_to_disable = rules.combat.tower_durability.get().div_ceil(siege.wear.get());
            let disabling = work::cache_rebuild(towers) + work::MOVE * creeps;
            let blow = work::LOOK * towers + Work(disabling.0 / u64::from(blows_to_disable));
            Some((blow * creeps.min(count as usize)).0 / u64::from(frames(siege.every_s)))
        };
        let sieges = Work(self.kinds().filter_map(besieging).sum());
        (attacks + sieges + work::MOVE * creeps, name)
    }
}

/// The length of the route by straight steps, or the most that a shuffled one can have.
fn open_route_cells(rules: &Rules) -> u64 {
    let board = &rules.board;
    let steps = |from: Cell, to: Cell| u32::from(from.x.abs_diff(to.x) + from.y.abs_diff(to.y));
    let across = board.width.get() + board.height.get();
    let leg = |(from, to): (Cell, Cell)| match board.layout {
        LayoutKind::Fixed => steps(from, to),
        LayoutKind::Shuffled => across,
        LayoutKind::ShuffledInVersus => {
            steps(from, to).max(board.versus_side.map_or(across, |side| across.min(2 * side.get())))
        }
    };
    board.points().zip(board.points().skip(1)).map(leg).sum::<u32>().into()
}

/// Every kind of tower, with its attack speed in percent under its own active ability.
fn weapons(rules: &Rules) -> impl Iterator<Item = (String, &Weapon, u32)> {
    let gems = rules.gems.iter().map(|(gem, weapon)| (format!("gems.{gem}"), weapon, 100));
    gems.chain(rules.specials.iter().map(|(_, name, special)| {
        let is_frenzy = special.active.kind == ActiveKind::Frenzy;
        let gain = if is_frenzy { special.active.percent.get() } else { 0 };
        (format!("specials.{name}"), &special.tower, 100 + gain)
    }))
}

/// The attack speed of a tower that has every upgrade and stands in the strongest aura.
fn haste_percent(rules: &Rules) -> u32 {
    let bought = |levels: &Levels| 100 + levels.gain_percent.get() * levels.gold.len() as u32;
    let by_quality = rules.quality.effect_percent.iter().map(|percent| percent.get()).max();
    let strength = percent_of(by_quality.unwrap_or(100), bought(&rules.upgrades.strength));
    let auras = weapons(rules)
        .flat_map(|(_, weapon, _)| weapon.all_effects())
        .filter_map(|it| it.aura.as_ref());
    let auras = auras.filter(|aura| aura.kind == AuraKind::Speed);
    let drums = &rules.hero.talents[Talent::Drums];
    let strongest = (auras.map(|aura| percent_of(aura.percent.get(), strength)))
        .fold(drums.ranks.get() * drums.per_rank.get(), u32::max);
    percent_of(bought(&rules.upgrades.speed), strongest.saturating_add(100))
}

/// One tower's average work in a frame. A tower that finds no target looks again in every frame.
fn tower_work(weapon: &Weapon, haste_percent: u32, creeps: usize) -> Work {
    let splashed = if weapon.can_splash() { creeps } else { 1 };
    let strikes = creeps.min(weapon.most_targets() as usize) * splashed;
    let attack = work::RANK * creeps + (work::LOOK + work::STRIKE) * strikes;
    let cooldown = faster(weapon.cooldown_s.times(TICK_RATE * SUBFRAMES), haste_percent);
    work::LOOK * creeps + Work(attack.0 * u64::from(SUBFRAMES) / u64::from(cooldown))
}
