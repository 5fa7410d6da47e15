//! One operative's stats. Each has a tooltip that lists its sources.

use egui::Ui;
use gemlock_core::Choice;
use gemlock_descent::{Sheet, Slot, Stat};
use gemlock_viewer::page::{self, bold};

use super::{PALETTE, ScreenContext, heading, muted};
use crate::descriptions::{CALL_SIGNS, item_name, stat_sources};

pub(super) fn show(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let ScreenContext { rules, camp, .. } = *screen;
    let (index, percent) = (screen.state.shown_operative(camp), |value: u32| format!("{value}%"));
    let kit = &camp.outfit().kits[index];
    let (sheet, held, weapon) =
        (Sheet::of(rules, camp, kit), kit.worn[Slot::Hands.index()], kit.weapon(rules));
    let [damage, rate, range] = if kit.has_gun(rules) {
        [Stat::GunDamage, Stat::GunRate, Stat::GunRange]
    } else {
        [Stat::BladeDamage, Stat::BladeRate, Stat::Reach]
    };
    let (name, tenths) = (item_name(held), |value: u32| format!("{:.1}", value as f32 / 10.0));
    let rows: [(_, _, String, &[_]); _] = [
        (
            "Health",
            sheet[Stat::Health].to_string(),
            "A raid starts with it full.".into(),
            &[Stat::Health, Stat::Healing, Stat::Rest, Stat::Leech],
        ),
        (
            "Armour",
            percent(sheet[Stat::Armour]),
            "It comes off every blow, up to 80%.".into(),
            &[Stat::Armour, Stat::LastStand, Stat::Resistance],
        ),
        (
            "Damage",
            tenths(sheet.damage(rules, kit)),
            format!("{name} does {}.", tenths(rules.power(held))),
            &[damage, Stat::Pierce, Stat::Cleave, Stat::Execution, Stat::Teamwork],
        ),
        (
            "Attacks a second",
            format!(
                "{:.1}",
                (100 + sheet[rate]) as f32 * 10.0 / weapon.seconds.thousandths().max(1) as f32
            ),
            format!("{name} takes {} s.", weapon.seconds),
            &[rate, Stat::Reload, Stat::Magazine],
        ),
        (
            "Range",
            format!("{:.1}", sheet.range(rules, kit).to_f32()),
            format!("{name} reaches {} tiles.", weapon.range),
            &[range],
        ),
        (
            "Parry",
            percent(if kit.has_gun(rules) { 0 } else { sheet[Stat::Parry] }),
            "Only a blade parries, and only at arm's length.".into(),
            &[Stat::Parry, Stat::Riposte],
        ),
        (
            "Dodge",
            percent(sheet[Stat::Dodge]),
            "The chance to avoid any blow.".into(),
            &[Stat::Dodge],
        ),
        (
            "Fire, frost, shock",
            [Stat::Fire, Stat::Frost, Stat::Shock].map(|stat| percent(sheet[stat])).join(", "),
            "The chance of each status on a hit. Two of them react.".into(),
            &[
                Stat::Fire,
                Stat::Frost,
                Stat::Shock,
                Stat::Reaction,
                Stat::Burn,
                Stat::StatusTime,
                Stat::Chain,
            ],
        ),
        (
            "Speed",
            percent(sheet.pace(rules, kit)),
            "Heavy armour lowers it. The squad goes at the pace of its slowest.".into(),
            &[Stat::Speed],
        ),
        (
            "Sight",
            percent(100 + sheet[Stat::Sight]),
            format!("Of {} tiles. The squad sees as far as its best.", rules.squad.sight),
            &[Stat::Sight, Stat::Stealth],
        ),
        (
            "Rounds",
            sheet[Stat::Ammo].to_string(),
            "Handed out at the start of a raid.".into(),
            &[Stat::Ammo, Stat::PackSize],
        ),
        (
            "Light",
            sheet[Stat::Light].to_string(),
            "A full charge.".into(),
            &[Stat::Light, Stat::Thrift],
        ),
    ];
    ui.horizontal(|ui| ui.label(heading(CALL_SIGNS[index], 19.0)));
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 31.0;
    for (label, value, meaning, stats) in rows {
        let row = page::row(ui, muted(label, 16.0), bold(value, 16.0, PALETTE.text));
        page::tooltip(row, || {
            format!("{label}\n{meaning}{}", stat_sources(rules, camp, kit, stats))
        });
    }
}
