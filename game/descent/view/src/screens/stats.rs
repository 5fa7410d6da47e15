//! One operative's numbers. Each has a tip that says where it comes from.

use gemlock_core::Choice;
use gemlock_descent::{Sheet, Slot, Stat};
use gemlock_renderer::{Align, Rect, vec2};

use super::{Canvas, Table};
use crate::words::{CALL_SIGNS, item_name, origins};

pub(super) fn draw(canvas: &mut Canvas<'_>, table: &Table<'_>, card: Rect) {
    let Table { rules, camp, .. } = *table;
    let (index, percent) = (table.mind.picked(camp), |value: u32| format!("{value}%"));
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
    canvas.panel(card);
    canvas.text(CALL_SIGNS[index], card.min + vec2(20.0, 26.0), canvas.heading(19.0));
    for (number, (label, value, meaning, stats)) in rows.into_iter().enumerate() {
        let row = Rect::new(
            card.min.x + 20.0,
            card.min.y + 50.0 + 31.0 * number as f32,
            card.size().x - 40.0,
            31.0,
        );
        canvas.text(label, row.center().with_x(row.min.x), canvas.muted(16.0));
        canvas.text(
            value,
            row.center().with_x(row.max.x),
            canvas.plain(16.0).bold().align(Align::Right),
        );
        canvas.tip(row, || format!("{label}\n{meaning}{}", origins(rules, camp, kit, stats)));
    }
}
