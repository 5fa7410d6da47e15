//! The ruleset's numbers in words.

use gemlock_core::Choice;
use gemlock_gemtd::ruleset::{Active, CreepKind, Rules, frames};
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{
    ActiveKind, DamageType, Hex, Hits, Lasting, Pattern, Priority, Stats, TICK_RATE, Talent, Track,
};

use crate::format::{abbreviated, title};

/// One of a tower's figures.
#[derive(PartialEq)]
pub(super) struct Stat {
    pub(super) name: &'static str,
    pub(super) value: String,
    pub(super) tooltip: &'static str,
}

/// The figures that every tower has come first, and are so many.
pub(super) const BASIC_STATS: usize = 3;

pub(super) fn seconds(frames: u32) -> String {
    format!("{} s", (frames as f32 / TICK_RATE as f32 * 10.0).round() / 10.0)
}

pub(super) fn tower_name(rules: &Rules, tower: &Tower) -> String {
    let kind = tower.recipe().map_or(tower.gem.get().name(), |recipe| rules.specials.name(recipe));
    format!("{} {}", title(tower.quality.get().name()), title(kind))
}

/// Against one creep with no armour, with criticals.
pub(super) fn damage_per_second(stats: &Stats) -> u64 {
    let (chance, percent) =
        (f64::from(stats.critical.0) / 100.0, f64::from(stats.critical.1) / 100.0);
    let mean_hit = f64::from(stats.damage) * (1.0 + chance * (percent - 1.0));
    (mean_hit * f64::from(stats.attacks_per_100_s()) / 100.0).round() as u64
}

pub(super) fn stat_list(stats: &Stats) -> Vec<Stat> {
    let lasting = |effect: Lasting, unit: &str| {
        format!("{}{unit} for {}", abbreviated(effect.strength), seconds(effect.frames))
    };
    let damage = match stats.damage_type {
        DamageType::Physical => {
            "Physical damage of one hit, before armour. Plated creeps stop much of it."
        }
        DamageType::Magical => {
            "Magical damage of one hit, before armour. Warded creeps stop much of it."
        }
        DamageType::Mixed => "Damage of one hit, before armour: half physical and half magical.",
    };
    let Stats { splash, critical, bonus, aura, .. } = *stats;
    let all: [(_, _, &dyn Fn() -> String, _); _] = [
        (true, "Damage", &|| abbreviated(stats.damage).to_string(), damage),
        (
            true,
            "Speed",
            &|| format!("{:.2}", stats.attacks_per_100_s() as f32 / 100.0),
            "Attacks a second.",
        ),
        (true, "Range", &|| format!("{:.1}", stats.range.to_f32()), "How far it shoots, in cells."),
        (
            stats.hits != Hits::Both,
            "Hits",
            &|| format!("{} only", stats.hits),
            "It cannot hit other creeps.",
        ),
        (
            stats.targets > 1,
            "Targets",
            &|| stats.targets.to_string(),
            "It shoots at so many creeps at once.",
        ),
        (
            splash.0 > 0,
            "Splash",
            &|| format!("{}% within {:.1}", splash.0, splash.1.to_f32()),
            "Creeps within so many cells of the target take this share of the hit, and its effects.",
        ),
        (
            stats.slow.strength > 0,
            "Slow",
            &|| lasting(stats.slow, "%"),
            "Only the strongest slow counts.",
        ),
        (
            stats.poison.strength > 0,
            "Poison",
            &|| lasting(stats.poison, "/s"),
            "Damage over time. Doses add up.",
        ),
        (
            stats.armour_break.strength > 0,
            "Breaks armour",
            &|| lasting(stats.armour_break, ""),
            "The creep loses so much armour, against all towers.",
        ),
        (
            stats.stun.strength > 0,
            "Stun",
            &|| lasting(stats.stun, "%"),
            "The chance that a hit stops the creep.",
        ),
        (
            critical.0 > 0,
            "Critical",
            &|| format!("{}% for ×{}", critical.0, critical.1 as f32 / 100.0),
            "The chance of a harder hit, and how much harder.",
        ),
        (
            bonus.1 > 0,
            "Bonus",
            &|| format!("+{}% against {}", bonus.1, bonus.0),
            "More damage to those creeps.",
        ),
        (
            aura.1 > 0,
            "Aura",
            &|| format!("+{}% {} within {:.1}", aura.1, aura.0, aura.2.to_f32()),
            "It helps all towers within so many cells. Only the strongest aura of a kind counts.",
        ),
        (
            stats.bounty_percent > 0,
            "Bounty",
            &|| format!("+{}%", stats.bounty_percent),
            "Its kills pay more gold.",
        ),
    ];
    let held = all.into_iter().filter(|(holds, ..)| *holds);
    held.map(|(_, name, value, tooltip)| Stat { name, value: value(), tooltip }).collect()
}

/// What sets a tower apart, in one line.
pub(super) fn summary(stats: &Stats) -> String {
    let all = stat_list(stats);
    let telling = if all.len() > BASIC_STATS { &all[BASIC_STATS..] } else { &all[1..] };
    telling
        .iter()
        .map(|figure| format!("{} {}", figure.name, figure.value))
        .collect::<Vec<_>>()
        .join(" · ")
}

/// Each figure that differs, with its old value if it had one.
pub(super) fn changes(before: &Stats, after: &Stats) -> Vec<(Option<String>, Stat)> {
    let old = stat_list(before);
    let was =
        |name| old.iter().find(|figure| figure.name == name).map(|figure| figure.value.clone());
    stat_list(after)
        .into_iter()
        .filter(|new| !old.contains(new))
        .map(|new| (was(new.name), new))
        .collect()
}

pub(super) fn track(track: Track) -> &'static str {
    match track {
        Track::Damage => "More damage with each hit.",
        Track::Speed => "More attacks a second.",
        Track::Range => "A longer reach.",
        Track::Strength => "Stronger effects, such as slow, poison, splash and auras.",
        Track::Duration => "Effects that last longer.",
        Track::Quality => "The next quality, which improves everything.",
        Track::Ability => "Unlocks this tower's own extra effect.",
    }
}

pub(super) fn priority(priority: Priority) -> &'static str {
    match priority {
        Priority::First => "Attacks the creep that is closest to the exit.",
        Priority::Weakest => "Attacks the creep with the least health.",
        Priority::Strongest => "Attacks the creep with the most health.",
        Priority::Nearest => "Attacks the creep that is closest to the tower.",
    }
}

pub(super) fn pattern(pattern: Pattern) -> &'static str {
    match pattern {
        Pattern::Touching => "The parts must touch, by sides or by corners.",
        Pattern::Line => "The parts must lie in a straight line without gaps. A diagonal counts.",
        Pattern::Corner => "The parts must fill three cells of a two-by-two square.",
        Pattern::Square => "The parts must fill a two-by-two square.",
        Pattern::Cross => "The parts must fill a cell and the four beside it.",
    }
}

pub(super) fn active(active: &Active) -> String {
    let (percent, time) = (active.percent.get(), seconds(frames(active.seconds)));
    let deed = match active.kind {
        ActiveKind::Frenzy => format!("attacks {percent}% faster for {time}"),
        ActiveKind::Blast => format!("hits every creep in range for {percent}% of a hit"),
        ActiveKind::Freeze => format!("stuns every creep in range for {time}"),
    };
    let (name, rest) = (title(active.kind.name()), seconds(frames(active.cooldown_s)));
    format!("{name}: for {} gold it {deed}, at most every {rest}.", active.gold.get())
}

pub(super) fn talent(rules: &Rules, talent: Talent) -> String {
    let gain = rules.hero.talents[talent].per_rank.get();
    match talent {
        Talent::Banner => format!("Towers near the hero do {gain}% more damage"),
        Talent::Drums => format!("Towers near the hero attack {gain}% faster"),
        Talent::Meteor => format!("A meteor takes {gain}% of an ordinary creep's health"),
        Talent::Quake => format!("The meteor stuns for {} s", gain as f32 / 10.0),
        Talent::Affinity => format!("{gain}% of new gems turn out as the favoured one"),
        Talent::Mastery => format!("Favoured gems do {gain}% more damage"),
        Talent::Prospector => format!("Kills pay {gain}% more gold"),
        Talent::Haggler => format!("Upgrades cost {gain}% less"),
    }
}

pub(super) fn hex(rules: &Rules, hex: Hex) -> String {
    let strength = rules.versus.hexes[hex].strength.get();
    match hex {
        Hex::Haste => format!("Creeps run {strength}% faster"),
        Hex::Slow => {
            format!("Creeps walk and take damage {strength}% more slowly, which delays the clear")
        }
        Hex::Harden => format!("Creeps gain {strength} armour"),
        Hex::Jam => format!("Towers attack {strength}% more slowly"),
        Hex::Mend => format!("Creeps regain {strength}% of their health each second"),
        Hex::Famine => format!("Kills pay {strength}% less gold"),
    }
}

/// What there is to know about a kind of creep in a wave, a sentence a line.
pub(super) fn creep(rules: &Rules, kind: &CreepKind, wave: u8) -> String {
    let (wave, through) = (rules.wave(wave), &rules.armour[kind.armour_type]);
    let (physical, magical) = (through.physical_percent.get(), through.magical_percent.get());
    let more = kind.armour(wave) * rules.combat.armour_point_percent.get();
    let resists = &kind.resists;
    let resisted = [
        ("slow", resists.slow),
        ("poison", resists.poison),
        ("stun", resists.stun),
        ("armour break", resists.armour_break),
    ];
    let lines = [
        (
            true,
            format!(
                "Each pays {} gold, and costs {} if it gets through.",
                kind.bounty(wave),
                lives(kind.leak_damage.get())
            ),
        ),
        (
            true,
            format!("It moves {:.1} cells a second.", kind.pace(wave).to_f32() * TICK_RATE as f32),
        ),
        (more > 0, format!("Its armour means {more}% more damage to kill it.")),
        (
            (physical, magical) != (100, 100),
            format!("It takes {physical}% of physical and {magical}% of magical damage."),
        ),
        (kind.flying, "It flies straight from number to number.".into()),
        (kind.summon.is_some(), "It summons more creeps.".into()),
        (kind.siege.is_some(), "It wears down towers near it, until the wave ends.".into()),
        (kind.theft.is_some(), "It steals gold at each number that it passes.".into()),
    ];
    let resisted = resisted.map(|(effect, share)| {
        (share.get() > 0, format!("It resists {}% of {effect}.", share.get()))
    });
    lines
        .into_iter()
        .chain(resisted)
        .filter(|(holds, _)| *holds)
        .map(|(_, line)| line)
        .collect::<Vec<_>>()
        .join("\n")
}

fn lives(count: u32) -> String {
    if count == 1 { "a life".into() } else { format!("{count} lives") }
}
