//! Writes the tables of the players' manual from the standard ruleset, and keeps them current.

use std::fmt::Display;
use std::fs;

use gemlock_core::{Choice, Setup, World, ruleset};
use gemlock_gemtd::ruleset::{Active, CreepKind, Effects, Perks, Rules, Weapon};
use gemlock_gemtd::{ActiveKind, GemTd, Hex, Hits, Quality, Talent, Track};

const MANUAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/gemtd.md");

/// Each table stands between `<!-- table: NAME -->` and this.
const END: &str = "<!-- end -->";

#[test]
fn the_manuals_tables_are_those_of_the_standard_ruleset() {
    let rules = ruleset::read::<GemTd>("extends = 'standard'").unwrap();
    let written = fs::read_to_string(MANUAL).unwrap();
    let mut current = written.clone();
    for (name, table) in tables(&rules) {
        let mark = format!("<!-- table: {name} -->\n");
        let start = current.find(&mark).unwrap_or_else(|| panic!("no {mark}")) + mark.len();
        current.replace_range(start..start + current[start..].find(END).unwrap(), &table);
    }
    if current != written && std::env::var_os("UPDATE_MANUAL").is_some() {
        fs::write(MANUAL, &current).unwrap();
    }
    assert!(fs::read_to_string(MANUAL).unwrap() == current, "run this again with UPDATE_MANUAL=1");
}

fn table(headings: &str, rows: impl Iterator<Item = String>) -> String {
    let rule = "---|".repeat(headings.split('|').count());
    format!("| {headings} |\n|{rule}\n")
        + &rows.map(|row| format!("| {row} |\n")).collect::<String>()
}

fn title(name: impl Display) -> String {
    let name = name.to_string().replace('_', " ");
    name[..1].to_uppercase() + &name[1..]
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn tables(rules: &Rules) -> Vec<(&'static str, String)> {
    const WEAPON: &str = "Damage | Every | Range | Effects | Ability";
    let gems = rules.gems.iter().map(|(gem, w)| format!("{} | {}", title(gem), weapon(w)));
    let recipes = rules.specials.iter().map(|(number, name, special)| {
        format!("{number} | {} | {} | {}", title(name), list(special.parts.iter()), special.shape)
    });
    let specials = rules.specials.iter().map(|(_, name, special)| {
        format!("{} | {} | {}", title(name), weapon(&special.tower), active(&special.active))
    });
    let odds = rules
        .draft
        .odds
        .iter()
        .zip(1..)
        .map(|(row, number)| format!("{number} | {}", list(row.iter()).replace(',', " |")));
    let armour = rules.armour.iter().map(|(kind, armour)| {
        format!("{} | {}% | {}%", title(kind), armour.physical_percent, armour.magical_percent)
    });
    vec![
        ("odds", table("Row | Chipped | Flawed | Normal | Flawless | Perfect", odds)),
        ("gems", table(&format!("Gem | {WEAPON}"), gems)),
        ("qualities", qualities(rules)),
        ("upgrades", upgrades(rules)),
        ("recipes", table("No. | Tower | Parts, at least | Shape", recipes)),
        ("specials", table(&format!("Tower | {WEAPON} | Active"), specials)),
        ("armour", table("Armour | Physical | Magical", armour)),
        ("waves", waves(rules)),
        ("heroes", heroes(rules)),
        ("talents", talents(rules)),
        ("sends", sends(rules)),
        ("hexes", hexes(rules)),
        ("numbers", numbers(rules)),
    ]
}

fn weapon(weapon: &Weapon) -> String {
    let Weapon { damage, damage_type, cooldown_s, range_cells, .. } = weapon;
    let only = (weapon.hits != Hits::Both).then(|| format!("{} only", weapon.hits));
    let own = list(only.into_iter().chain(effects(&weapon.effects)));
    format!(
        "{damage} {damage_type} | {cooldown_s} s | {range_cells} | {own} | {}",
        list(effects(&weapon.ability))
    )
}

fn effects(effects: &Effects) -> impl Iterator<Item = String> {
    let all = effects.clone();
    [
        all.targets.map(|targets| format!("{targets} targets")),
        all.splash.map(|e| format!("{}% splash within {}", e.percent, e.radius_cells)),
        all.slow.map(|e| format!("{}% slow for {} s", e.percent, e.seconds)),
        all.poison.map(|e| format!("{}% poison for {} s", e.percent, e.seconds)),
        all.armour_break.map(|e| format!("breaks {} armour for {} s", e.armour, e.seconds)),
        all.stun.map(|e| format!("{}% to stun for {} s", e.percent, e.seconds)),
        all.critical.map(|e| format!("{}% to hit for {}%", e.chance_percent, e.damage_percent)),
        all.bonus.map(|e| format!("+{}% against {}", e.percent, e.against)),
        all.aura.map(|e| format!("+{}% {} aura within {}", e.percent, e.kind, e.radius_cells)),
        all.bounty_percent.map(|percent| format!("+{percent}% bounty")),
    ]
    .into_iter()
    .flatten()
}

fn active(Active { kind, gold, cooldown_s, percent, seconds, .. }: &Active) -> String {
    let effect = match kind {
        ActiveKind::Frenzy => format!("+{percent}% for {seconds} s"),
        ActiveKind::Blast => format!("{percent}%"),
        ActiveKind::Freeze => format!("{seconds} s"),
    };
    format!("{kind} {effect}, {gold} gold, every {cooldown_s} s")
}

fn qualities(rules: &Rules) -> String {
    let table_of = &rules.quality;
    let row = |(index, quality)| {
        let price = table_of.upgrade_gold.get(index).map(ToString::to_string).unwrap_or_default();
        let damage = table_of.damage_percent[index];
        let (range, effect) = (table_of.range_percent[index], table_of.effect_percent[index]);
        format!("{} | {damage}% | {range}% | {effect}% | {price}", title(quality))
    };
    table(
        "Quality | Damage | Range | Effects | Gold for the next",
        Quality::ALL.iter().enumerate().map(row),
    )
}

fn upgrades(rules: &Rules) -> String {
    let levelled = Track::ALL.iter().filter_map(|&track| {
        let levels = rules.upgrades.levels(track)?;
        Some(format!("{} | +{}% | {}", title(track), levels.gain_percent, list(levels.gold.iter())))
    });
    let ability = format!("Ability | unlocks it | {}", rules.upgrades.ability_gold);
    table("Track | Each level | Gold", levelled.chain([ability]))
}

fn traits(kind: &CreepKind) -> String {
    let resists = &kind.resists;
    let resisted = [
        ("slow", resists.slow),
        ("poison", resists.poison),
        ("stun", resists.stun),
        ("armour break", resists.armour_break),
    ];
    let resisted = resisted.into_iter().filter(|(_, share)| share.get() > 0);
    let has = [
        (kind.boss, "boss"),
        (kind.flying, "flies"),
        (kind.summon.is_some(), "summons"),
        (kind.siege.is_some(), "wears towers"),
        (kind.theft.is_some(), "steals"),
    ];
    let has = has.into_iter().filter(|(has, _)| *has).map(|(_, name)| name.to_owned());
    list(has.chain(resisted.map(|(effect, share)| format!("resists {share}% of {effect}"))))
}

fn waves(rules: &Rules) -> String {
    let versus = World::<GemTd>::new(&Setup::new::<GemTd>("versus", 2, 1).unwrap()).unwrap();
    let row = |number: u8| {
        let wave = rules.wave(number);
        let kind = &rules.creeps[rules.creep_named(&wave.creep)];
        let health = u64::from(wave.health.get()) * u64::from(kind.health_percent.get()) / 100;
        let speed = wave.speed.fx().percent(kind.speed_percent.get());
        let bounty = f64::from(wave.bounty.get() * kind.bounty_percent.get()) / 100.0;
        let armour = format!("{} {}", kind.armour(wave), kind.armour_type);
        let (creeps, leak) = (format!("{} {}", kind.count, wave.creep), kind.leak_damage);
        let in_versus = versus.game().creep_health(kind, number);
        format!(
            "{number} | {creeps} | {health} | {in_versus} | {armour} | {speed:.1} | {bounty} | {leak} | {}",
            traits(kind)
        )
    };
    table(
        "Wave | Creeps | Health | In Versus | Armour | Speed | Bounty | Leak | Traits",
        (1..=rules.last_wave()).map(row),
    )
}

fn heroes(rules: &Rules) -> String {
    let row = |(hero, perks): (_, &Perks)| {
        let all = perks.clone();
        let perks = [
            all.command.map(|it| {
                format!(
                    "+{}% damage in an aura of {}, which it can move every {} s during a wave",
                    it.damage_percent, it.radius_cells, it.move_cooldown_s
                )
            }),
            all.recut.map(|it| {
                assert_eq!((it.every_rounds.get(), it.gold.get()), (1, 0));
                "Changes the type of one new gem in each round".to_owned()
            }),
            all.discount_percent.map(|percent| format!("and pays {percent}% less for upgrades")),
            all.stones.map(|stones| format!("Free stones in each round: {stones}")),
            all.storm.map(|it| {
                format!(
                    "A meteor every {} s, for {}% of what all towers deal in a second",
                    it.cooldown_s, it.damage_percent
                )
            }),
        ];
        format!("{} | {}", title(hero), list(perks.into_iter().flatten()))
    };
    table("Hero | Perk", rules.heroes.as_ref().unwrap().iter().map(row))
}

fn talents(rules: &Rules) -> String {
    let rows = rules.hero.talents.iter().map(|(talent, rules)| {
        let gain = rules.per_rank;
        let gives = match talent {
            Talent::Banner => format!("+{gain}% damage in the hero's aura"),
            Talent::Drums => format!("+{gain}% attack speed in the hero's aura"),
            Talent::Meteor => format!("A meteor for {gain}% of an ordinary creep's health"),
            Talent::Quake => format!("The meteor stuns for {} s", f64::from(gain.get()) / 10.0),
            Talent::Affinity => format!("{gain}% of gems become the favoured one"),
            Talent::Mastery => format!("+{gain}% damage for favoured gems"),
            Talent::Prospector => format!("+{gain}% bounty"),
            Talent::Haggler => format!("{gain}% off every upgrade"),
        };
        let after = rules.requires.map(title).unwrap_or_default();
        format!("{} | {} | {gives} | {after}", title(talent), rules.ranks)
    });
    table("Talent | Ranks | Each rank | After all of", rows)
}

fn sends(rules: &Rules) -> String {
    let rows = rules.versus.sends.iter().map(|(name, send)| {
        let kind = &rules.creeps[rules.creep_named(&send.creep)];
        let creeps = format!(
            "{} with {}% health, {}% speed",
            kind.count, kind.health_percent, kind.speed_percent
        );
        let terms =
            format!("{} | {} | {} | {}", send.essence, send.income, send.from_wave, send.per_wave);
        format!("{} | {creeps} | {} | {} | {terms}", title(name), traits(kind), kind.leak_damage)
    });
    table("Send | Creeps | Traits | Leak | Essence | Income | From round | A wave", rows)
}

fn hexes(rules: &Rules) -> String {
    let rows = rules.versus.hexes.iter().map(|(name, hex)| {
        let strength = hex.strength;
        let effect = match name {
            Hex::Haste => format!("Creeps run {strength}% faster"),
            Hex::Slow => format!("Creeps walk, and take damage, {strength}% slower"),
            Hex::Harden => format!("Creeps have {strength} more armour"),
            Hex::Jam => format!("Towers attack {strength}% slower"),
            Hex::Mend => format!("Creeps heal {strength}% a second"),
            Hex::Famine => format!("Kills pay {strength}% less"),
        };
        let times = format!("{} s | {} s | {} s", hex.seconds, hex.cooldown_s, hex.cap_s);
        format!("{} | {effect} | {} | {times} | {}", title(name), hex.essence, hex.from_wave)
    });
    table("Hex | Effect | Essence | Lasts | Cooldown | Cap a wave | From round", rows)
}

fn numbers(rules: &Rules) -> String {
    let Rules { round, draft, combine, combat, waves, hero, versus, score, .. } = rules;
    let (resonance, strain) = (rules.resonance.as_ref().unwrap(), rules.strain.as_ref().unwrap());
    let dispel = versus.dispel.as_ref().unwrap();
    let rows = [
        format!("Start | {} lives, {} gold", round.lives, round.starting_gold),
        format!(
            "Build timer | {} s in round 1, then {} s; a bank of {} s",
            round.first_build_s, round.build_s, round.time_bank_s
        ),
        format!(
            "A row of odds | every {} waves, and every {} hero levels",
            draft.waves_per_row, draft.hero_levels_per_row
        ),
        format!("Removing a stone | {} gold", combine.stone_removal_gold),
        format!(
            "Resonance | +{}% damage for each type within {}",
            resonance.damage_percent, resonance.radius_cells
        ),
        format!(
            "Strain | {}% speed, after this percentage of a wave's health in waves 1 and up: {}",
            strain.speed_percent,
            list(strain.share_percent.iter())
        ),
        format!("A point of armour | {}% more damage needed", combat.armour_point_percent),
        format!("The slowest that towers make a creep | {}% of its speed", combat.slowest_percent),
        format!("Poison's cap | {} doses", combat.poison_stacks),
        format!("Immunity after a stun | {} s", combat.stun_immunity_s),
        format!("A tower's durability | {}", combat.tower_durability),
        format!(
            "Pools, for each board | {} creeps, {} projectiles",
            combat.max_creeps, combat.max_projectiles
        ),
        format!("A perfect wave | {} bounties more", waves.perfect_bounties),
        format!("Par | spawning, and {}% of the slowest creep's walk", waves.par_percent),
        format!(
            "The wave clock | spawning, {}% of that walk, and {} s",
            waves.clock_percent, waves.grace_s
        ),
        format!(
            "Enraged creeps | {}% faster, {} more leak damage",
            waves.enraged_speed_percent, waves.enraged_leak_damage
        ),
        format!("Experience for hero levels 2 and up | {}", list(hero.level_experience.iter())),
        format!("The hero's aura | within {}", hero.aura_radius_cells),
        format!(
            "The meteor | within {}, every {} s",
            hero.meteor_radius_cells, hero.meteor_cooldown_s
        ),
        format!(
            "Essence | {} a round, and up to {} for a fast clear; at most {} is carried over",
            versus.essence_per_round,
            versus.fast_clear_essence,
            versus.kept_essence.unwrap()
        ),
        format!(
            "Dispel | {} essence, every {} s, with a shield of {} s",
            dispel.essence, dispel.cooldown_s, dispel.shield_s
        ),
        format!(
            "Investments | {} essence a round each, for {} gold",
            versus.investment_essence,
            list(versus.investment_gold.iter())
        ),
        format!("The ring | drawn again every {} waves", versus.ring_waves),
        format!(
            "Points for a wave | {} times its number, {} a kill, {} a gold of bounty",
            score.per_wave, score.per_kill, score.per_gold
        ),
        format!(
            "Multipliers | +{}% perfect, up to +{}% fast, +{}% for at most {} leaks",
            score.perfect_percent, score.fast_percent, score.few_leaks_percent, score.few_leaks
        ),
        format!("Points at the end | {} a life", score.per_life),
    ];
    table("What | In `standard`", rows.into_iter())
}
