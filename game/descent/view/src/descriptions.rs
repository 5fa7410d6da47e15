//! The text of tooltips and of the help panel.

use egui::Ui;
use gemlock_descent::ruleset::Rules;
use gemlock_descent::state::{Camp, Item, Kit};
use gemlock_descent::{Kind, Rarity, Sheet, Source, Stat};
use gemlock_viewer::theme::{section, title};

pub(crate) const CALL_SIGNS: [&str; 5] = ["One", "Two", "Three", "Four", "Five"];

pub(crate) fn name(term: impl ToString) -> String {
    title(&term.to_string()).replace("Smg", "SMG")
}

pub(crate) fn item_name(item: Item) -> String {
    match item.rarity.get() {
        Rarity::Common => name(item.kind.get()),
        rarity => format!("{} ({rarity})", name(item.kind.get())),
    }
}

pub(crate) fn effect(stat: Stat, amount: u32) -> String {
    let pattern = match stat {
        Stat::GunDamage => "+#% gun damage",
        Stat::Ammo => "+# rounds at the start",
        Stat::Reload => "reloads #% faster",
        Stat::Pierce => "ignores # armour",
        Stat::GunRange => "+#% gun range",
        Stat::Magazine => "+#% rounds in a magazine",
        Stat::GunRate => "fires #% faster",
        Stat::Execution => "+#% gun damage to creatures under 35% health",
        Stat::BladeDamage => "+#% blade damage",
        Stat::Dodge => "+#% to dodge",
        Stat::Parry => "+#% to parry with a blade",
        Stat::BladeRate => "strikes #% faster with a blade",
        Stat::Reach => "+#% blade reach",
        Stat::Riposte => "a parry strikes back for #% damage",
        Stat::Cleave => "a blade also does #% to all others in reach",
        Stat::Leech => "+# health for a kill with a blade",
        Stat::Fire => "+#% to set on fire",
        Stat::Frost => "+#% to freeze",
        Stat::Reaction => "+#% damage from reactions",
        Stat::Burn => "+#% damage from burning",
        Stat::Shock => "+#% to shock",
        Stat::StatusTime => "statuses on creatures last #% longer",
        Stat::Resistance => "own statuses end #% sooner",
        Stat::Chain => "+#% that a reaction leaps to a neighbour",
        Stat::Light => "+# light in a charge",
        Stat::Carry => "carries # more",
        Stat::Healing => "+#% from bandages and stimpacks",
        Stat::Find => "+#% that a kill drops an item",
        Stat::PackSize => "+# rounds in a pack",
        Stat::Thrift => "a step costs #% less light",
        Stat::Learning => "+#% experience",
        Stat::Salvage => "+#% that an item survives a wipe",
        Stat::Health => "+# health",
        Stat::Speed => "+#% speed",
        Stat::Armour => "takes #% less damage",
        Stat::Sight => "+#% sight",
        Stat::Stealth => "is noticed from #% nearer",
        Stat::Rest => "heals #% on the way down",
        Stat::Teamwork => "+#% damage for each other living operative",
        Stat::LastStand => "takes #% less damage under 35% health",
    };
    pattern.replace('#', &amount.to_string())
}

pub(crate) fn item(rules: &Rules, item: Item) -> String {
    let (kind, power, rarity) =
        (item.kind.get(), rules.power(item), &rules.rarities[item.rarity.get()]);
    let mut lines = vec![item_name(item)];
    lines.extend(item.affixes().map(name).reduce(|all, affix| format!("{all}, {affix}")));
    if let Some(weapon) = kind.weapon().map(|weapon| &rules.weapons[weapon]) {
        lines.push(format!(
            "{:.1} damage every {} s, up to {} tiles away",
            power as f32 / 10.0,
            weapon.seconds,
            weapon.range
        ));
        let noise =
            weapon.noise.map_or("silent".into(), |steps| format!("heard {steps} tiles away"));
        lines.extend(weapon.magazine.map(|rounds| {
            format!("Holds {rounds}, reloads in {} s, {noise}", weapon.reload.unwrap_or_default())
        }));
    }
    lines.extend(match kind {
        Kind::Bandage | Kind::Stimpack => Some(format!(
            "Heals {power}. Used below {}% health, once no fight is on",
            rules.squad.heal_below_percent
        )),
        Kind::Ammo => Some(format!("{power} rounds. Used when an operative has none left")),
        Kind::Battery => {
            Some(format!("{}% of a charge. Used when the light runs out", rarity.power_percent))
        }
        _ => None,
    });
    lines
        .extend(Sheet::item_bonuses(rules, item, false).map(|(stat, amount)| effect(stat, amount)));
    lines.extend(
        rules.items[kind].speed_percent.map(|percent| format!("Slows to {percent}% while worn")),
    );
    lines.push(format!(
        "Weighs {} in the bag, where it has a {}% chance to survive a wipe",
        rules.items[kind].weight, rarity.wipe_percent
    ));
    lines.join("\n")
}

/// One line for each contribution to `stats`, naming its source. Each starts with a line break.
pub(crate) fn stat_sources(rules: &Rules, camp: &Camp, kit: &Kit, stats: &[Stat]) -> String {
    let line = |(source, stat, amount)| match source {
        Source::Gear(item) => format!("\n{}: {}", item_name(item), effect(stat, amount)),
        Source::Node(node) => format!("\n{}: {}", name(&node.name), effect(stat, amount)),
        Source::Trait => format!("\nOwn nature: {}", effect(stat, amount)),
        Source::Base => format!("\nEveryone has {amount}"),
    };
    Sheet::parts(rules, camp, kit).filter(|(_, stat, _)| stats.contains(stat)).map(line).collect()
}

pub(crate) fn help(ui: &mut Ui, rules: &Rules) {
    section(
        ui,
        "The bet",
        "Steer the squad through the dark. It fights, picks things up and dresses its wounds by itself. \
        At the far end of each floor, the green ring leads down and the blue one home.",
    );
    section(
        ui,
        "What you keep",
        "Experience and your depth record, always. One who falls is gone, with what they wore. \
        If all fall, about half of the bag comes home, and rare things least.",
    );
    section(
        ui,
        "Light",
        &format!(
            "It is spent on each tile that you steer, and never by waiting or in a fight. Without it you see {}% as far, \
        and creatures see you first.",
            rules.light.dark_sight_percent
        ),
    );
    section(
        ui,
        "Weight",
        &format!(
            "The living share the bag. Above {} each they slow down, and above {} they lift no more. What is worn weighs nothing.",
            rules.carrying.free, rules.carrying.most
        ),
    );
    section(
        ui,
        "Fights",
        "A creature flushes red before it strikes: step away and it misses. Stand still, and blades go for what is near. \
        Guns wake the floor. Two elements on one creature react.",
    );
    section(
        ui,
        "Saving",
        "The profile is saved at the base and when a raid ends. Quitting in the middle of one is a wipe.",
    );
}
