//! Describes towers, creeps, talents and hexes to the player.

use gemlock_core::{Choice, Frame, World};
use gemlock_gemtd::ruleset::{
    Active, CreepKind, DispelRules, Perks, RecutPerk, Resonance, Rules, Strain, frames,
};
use gemlock_gemtd::state::{Board, Phase, Tower};
use gemlock_gemtd::{
    ActiveKind, ArmourType, DamageType, GemTd, Hex, Hits, Lasting, Pattern, Priority, Stats,
    TICK_RATE, Talent, Track,
};
use gemlock_renderer::Color;

use crate::format::{abbreviated, countdown, title};
use crate::palette;

/// One of a tower's stats, formatted.
#[derive(PartialEq)]
pub(crate) struct Stat {
    pub(crate) name: &'static str,
    pub(crate) value: String,
    pub(crate) tooltip: &'static str,
}

/// How many stats every tower has. They come first in [`stat_list`].
const BASIC_STATS: usize = 3;

pub(crate) fn seconds(frames: u32) -> String {
    format!("{} s", (frames as f32 / TICK_RATE as f32 * 10.0).round() / 10.0)
}

/// The name of a tower's gem or recipe.
pub(crate) fn type_name(rules: &Rules, tower: &Tower) -> String {
    title(tower.recipe().map_or(tower.gem.get().name(), |recipe| rules.specials.name(recipe)))
}

pub(crate) fn tower_name(rules: &Rules, tower: &Tower) -> String {
    format!("{} {}", title(tower.quality.get().name()), type_name(rules, tower))
}

/// Mean damage against one creep with no armour, critical hits included.
pub(crate) fn damage_per_second(stats: &Stats) -> u64 {
    let (chance, percent) =
        (f64::from(stats.critical.0) / 100.0, f64::from(stats.critical.1) / 100.0);
    let mean_hit = f64::from(stats.damage) * (1.0 + chance * (percent - 1.0));
    (mean_hit * f64::from(stats.attacks_per_100_s()) / 100.0).round() as u64
}

pub(crate) fn stat_list(stats: &Stats) -> Vec<Stat> {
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
    let present = all.into_iter().filter(|(applies, ..)| *applies);
    present.map(|(_, name, value, tooltip)| Stat { name, value: value(), tooltip }).collect()
}

/// A tower's distinctive stats, in one line.
pub(crate) fn summary(stats: &Stats) -> String {
    let all = stat_list(stats);
    let notable = if all.len() > BASIC_STATS { &all[BASIC_STATS..] } else { &all[1..] };
    notable
        .iter()
        .map(|stat| format!("{} {}", stat.name, stat.value))
        .collect::<Vec<_>>()
        .join(" · ")
}

/// Each stat that differs, with its old value if it had one.
pub(crate) fn changes(before: &Stats, after: &Stats) -> Vec<(Option<String>, Stat)> {
    let old = stat_list(before);
    let old_value = |name| old.iter().find(|stat| stat.name == name).map(|stat| stat.value.clone());
    stat_list(after)
        .into_iter()
        .filter(|new| !old.contains(new))
        .map(|new| (old_value(new.name), new))
        .collect()
}

pub(crate) fn track(track: Track) -> &'static str {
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

pub(crate) fn priority(priority: Priority) -> &'static str {
    match priority {
        Priority::First => "Attacks the creep that is closest to the exit.",
        Priority::Weakest => "Attacks the creep with the least health.",
        Priority::Strongest => "Attacks the creep with the most health.",
        Priority::Nearest => "Attacks the creep that is closest to the tower.",
    }
}

pub(crate) fn pattern(pattern: Pattern) -> &'static str {
    match pattern {
        Pattern::Touching => "The parts must touch, by sides or by corners.",
        Pattern::Line => "The parts must lie in a straight line without gaps. A diagonal counts.",
        Pattern::Corner => "The parts must fill three cells of a two-by-two square.",
        Pattern::Square => "The parts must fill a two-by-two square.",
        Pattern::Cross => "The parts must fill a cell and the four beside it.",
    }
}

pub(crate) fn active(active: &Active) -> String {
    let (percent, time) = (active.percent.get(), seconds(frames(active.seconds)));
    let effect = match active.kind {
        ActiveKind::Frenzy => format!("attacks {percent}% faster for {time}"),
        ActiveKind::Blast => format!("hits every creep in range for {percent}% of a hit"),
        ActiveKind::Freeze => format!("stuns every creep in range for {time}"),
    };
    let (name, cooldown) = (title(active.kind.name()), seconds(frames(active.cooldown_s)));
    format!("{name}: for {} gold it {effect}, at most every {cooldown}.", active.gold.get())
}

pub(crate) fn talent(rules: &Rules, talent: Talent) -> String {
    let gain = rules.hero.talents[talent].per_rank.get();
    match talent {
        Talent::Banner => format!("Towers near the hero do {gain}% more damage"),
        Talent::Drums => format!("Towers near the hero attack {gain}% faster"),
        Talent::Meteor => format!(
            "A meteor takes {gain}% of an ordinary creep's health, or a storm's does {gain}% more"
        ),
        Talent::Quake => format!("The meteor stuns for {} s", gain as f32 / 10.0),
        Talent::Affinity => format!("{gain}% of new gems turn out as the favoured one"),
        Talent::Mastery => format!("Favoured gems do {gain}% more damage"),
        Talent::Prospector => format!("Kills pay {gain}% more gold"),
        Talent::Haggler => format!("Upgrades cost {gain}% less"),
    }
}

/// What a hero has beside the talents, one sentence for each perk.
pub(crate) fn perks(perks: &Perks) -> String {
    let command = perks.command.as_ref().map(|perk| {
        let (percent, radius) = (perk.damage_percent.get(), perk.radius_cells.fx().to_f32());
        let cooldown = seconds(frames(perk.move_cooldown_s));
        format!("Towers within {radius:.1} cells do {percent}% more damage. It can move during a wave, every {cooldown}.")
    });
    let stones = Some(perks.stones_per_round()).filter(|&stones| stones > 0).map(|stones| {
        format!("Lays {} in each round, free of charge.", gemlock_text::count(stones, "stone"))
    });
    let storm = perks.storm.as_ref().map(|perk| {
        let (percent, cooldown) = (perk.damage_percent.get(), seconds(frames(perk.cooldown_s)));
        format!("Has the meteor from the start: {percent}% of what all towers deal in a second, every {cooldown}.")
    });
    let recut = perks.recut.as_ref().map(|perk| format!("{}.", recut(perk)));
    let discount = perks.discount_percent.map(|percent| format!("Upgrades cost {percent}% less."));
    [command, recut, discount, stones, storm].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub(crate) fn recut(perk: &RecutPerk) -> String {
    let price = match perk.gold.get() {
        0 => String::new(),
        gold => format!(" for {gold} gold"),
    };
    let period = match perk.every_rounds.get() {
        1 => "round".into(),
        rounds => format!("{rounds} rounds"),
    };
    format!("Changes the type of one of a round's gems{price}, every {period}")
}

pub(crate) fn resonance(resonance: &Resonance) -> String {
    let (percent, radius) = (resonance.damage_percent.get(), resonance.radius_cells.fx().to_f32());
    format!(
        "A tower does {percent}% more damage for each other type of gem within {radius:.1} cells that \
         is of at least its own quality."
    )
}

pub(crate) fn strain(strain: &Strain) -> String {
    let (shares, speed) = (&strain.share_percent, strain.speed_percent.get());
    let (share, wave) = (shares[shares.len() - 1].get(), shares.len());
    let early =
        if wave > 1 { format!(" Before wave {wave} the share is larger.") } else { String::new() };
    format!(
        "A tower that has dealt {share}% of a wave's health attacks at {speed}% of its speed until the \
         wave ends, so several good towers beat one great one.{early}"
    )
}

/// `None` if gold can buy any number of qualities.
pub(crate) fn quality_limit(rules: &Rules) -> Option<String> {
    let steps = gemlock_text::count(rules.quality.bought_steps?.get(), "step");
    Some(format!(
        "Gold raises a tower's quality by at most {steps}. Beyond that, only combining does."
    ))
}

pub(crate) fn dispel(dispel: &DispelRules) -> String {
    let [shield, cooldown] = [frames(dispel.shield_s), frames(dispel.cooldown_s)].map(seconds);
    format!(
        "A dispel ends every hex on your board, and wards off new ones for {shield}. It costs {} \
         essence, at most every {cooldown}.",
        dispel.essence.get()
    )
}

pub(crate) fn hex(rules: &Rules, hex: Hex) -> String {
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

/// Describes a kind of creep in a wave, one sentence a line.
pub(crate) fn creep(rules: &Rules, kind: &CreepKind, wave: u8) -> String {
    let (wave, armour) = (rules.wave(wave), &rules.armour[kind.armour_type]);
    let (physical, magical) = (armour.physical_percent.get(), armour.magical_percent.get());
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
        .filter(|(applies, _)| *applies)
        .map(|(_, line)| line)
        .collect::<Vec<_>>()
        .join("\n")
}

pub(crate) fn lives(count: u32) -> String {
    if count == 1 { "a life".into() } else { format!("{count} lives") }
}

/// What a board is doing, in a few words.
pub(crate) fn board_status(world: &World<GemTd>, board: &Board) -> (String, Color) {
    let now = world.frame();
    match board.phase() {
        Phase::Fallen => ("Out".into(), palette::FAINT),
        _ if world.is_over() => ("Finished".into(), palette::GOLD),
        _ if board.player.surrendered.get() => ("Gave up".into(), palette::FAINT),
        Phase::Build if board.draft.deadline == Frame(0) => ("Building".into(), palette::SKY),
        Phase::Build => match (board.draft.deadline - now).saturating_sub(board.draft.bank) {
            0 => (format!("Time bank {}", countdown(board.draft.deadline - now)), palette::WARNING),
            left => (format!("Building {}", countdown(left)), palette::SKY),
        },
        Phase::Ready if board.wave.starts_at == Frame(0) => ("Ready".into(), palette::GOOD),
        Phase::Ready => {
            (format!("Wave in {}", countdown(board.wave.starts_at - now)), palette::GOLD)
        }
        Phase::Wave => {
            let left = board.creeps.len() as u32 + board.waiting_creeps(world.game().rules());
            match now >= board.wave.enrages_at {
                true => (format!("Enraged · {left} left"), palette::DANGER),
                false => (format!("Fighting · {left} left"), palette::WARNING),
            }
        }
        Phase::Cleared => match board.wave.leaks {
            0 => ("Perfect clear".into(), palette::GOOD),
            _ => ("Cleared".into(), palette::MUTED),
        },
    }
}

/// A kind of creep's traits, in one line.
pub(crate) fn creep_traits(kind: &CreepKind) -> String {
    let armour = title(kind.armour_type.name());
    let traits = [
        (kind.boss, "Boss"),
        (kind.flying, "Flies"),
        (kind.speed_percent.get() > 100, "Fast"),
        (kind.summon.is_some(), "Summons"),
        (kind.siege.is_some(), "Disables towers"),
        (kind.theft.is_some(), "Steals gold"),
        (kind.armour_type != ArmourType::Light, &armour),
    ];
    let present: Vec<_> =
        traits.iter().filter(|(applies, _)| *applies).map(|(_, word)| *word).collect();
    present.join(" · ")
}
