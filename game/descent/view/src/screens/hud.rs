//! The panels over the floor: the squad's health, light and load, hints, and recent events.

use egui::{Align, Color32, Label, Layout, Response, Ui, pos2, vec2};
use gemlock_descent::state::SQUAD;
use gemlock_descent::{Event, Sheet, Stat, TICK_RATE};
use gemlock_renderer::{Color, Rect};
use gemlock_viewer::page::{self, bold, text, tooltip};
use gemlock_viewer::theme::{color32, grouped};

use super::{BLOOD, DESCEND_COLOR, EXTRACT_COLOR, PALETTE, ScreenContext, heading, muted, plain};
use crate::descriptions::{CALL_SIGNS, item_name, name};
use crate::{art, hotkeys};

pub(super) fn show(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let camp = screen.camp;
    let mut corner = page::region(ui, Rect::new(20.0, 14.0, 900.0, 300.0), Align::Min);
    corner.spacing_mut().item_spacing.y = 5.0;
    corner.label(heading(format!("D{}", camp.raid.depth), 30.0));
    corner.label(muted(format!("{} experience", grouped(camp.raid.xp)), 15.0));
    corner.add_space(24.0);
    show_event_log(&mut corner, screen);

    let present = (0..SQUAD).filter(|&index| camp.away.kits[index].present.get());
    for (row, index) in present.rev().enumerate() {
        let place = Rect::new(20.0, 660.0 - 48.0 * row as f32, 190.0, 42.0);
        show_operative(&mut page::region(ui, place, Align::Min), screen, index);
    }
    let gauges = Rect::new(1028.0, 602.0, 244.0, 108.0);
    ui.painter().rect_filled(page::rect(gauges), 8, Color32::from_black_alpha(220));
    let mut gauges = page::region(ui, gauges.inset(12.0), Align::Min);
    show_light(&mut gauges, screen);
    gauges.add_space(4.0);
    show_load(&mut gauges, screen);

    show_hints(ui, screen);
    for (_, age) in screen.recent(1.0).filter(|(event, _)| matches!(event, Event::Arrived { .. })) {
        ui.painter().rect_filled(ui.max_rect(), 0, Color32::BLACK.gamma_multiply(1.0 - age * age));
    }
}

fn show_hints(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let (camp, shade) = (screen.camp, Color::BLACK.alpha(0.7));
    let exits = [
        (camp.raid.down, hotkeys::DESCEND, "Go deeper", DESCEND_COLOR),
        (camp.raid.up, hotkeys::EXTRACT, "Go home with the bag", EXTRACT_COLOR),
    ];
    for (row, (_, key, label, color)) in
        exits.into_iter().filter(|(exit, ..)| camp.is_at(*exit)).enumerate()
    {
        let prompt = bold(screen.with_keys(&[key], label), 22.0, color);
        page::badge(ui, pos2(640.0, 520.0 + 36.0 * row as f32), prompt, shade);
    }
    if screen.keys.is_none() {
        return;
    }
    if camp.record.runs == 0 && camp.raid.now.0 < 12 * TICK_RATE {
        let advice = "The exits are the two dots on the map: green leads down, and blue home.";
        page::badge(ui, pos2(640.0, 664.0), plain(advice, 17.0), shade);
    }
    let steer = screen.with_keys(&hotkeys::STEER, "Steer");
    let squad = screen.with_keys(&[hotkeys::SQUAD], "Squad and bag");
    page::label_at(ui, pos2(640.0, 704.0), muted(format!("{steer}      {squad}"), 14.0));
}

fn show_operative(ui: &mut Ui, screen: &ScreenContext<'_>, index: usize) {
    let (operative, kit) = (&screen.camp.operatives[index], &screen.camp.away.kits[index]);
    let call_sign = bold(CALL_SIGNS[index], 15.0, PALETTE.text);
    if operative.body.health == 0 {
        let label = ui.label(call_sign).rect.expand2(vec2(4.0, -4.0));
        ui.painter().line_segment([label.left_bottom(), label.right_top()], (3.0, color32(BLOOD)));
        return;
    }
    let rounds =
        kit.has_gun(screen.rules).then(|| format!("{} + {}", operative.loaded, operative.ammo));
    let color = if operative.loaded + operative.ammo == 0 { BLOOD } else { PALETTE.muted };
    ui.spacing_mut().item_spacing.y = 4.0;
    page::row(ui, call_sign, text(rounds.unwrap_or_default(), 15.0, color));
    show_health(ui, screen, index);
}

/// A meter with an outline, which keeps its empty part visible on the black backdrop.
fn outlined_meter(ui: &mut Ui, height: f32, share: f32, color: Color) -> egui::Rect {
    let rect = page::meter(ui, height, share, color).rect;
    ui.painter().rect_stroke(
        rect,
        height / 2.0,
        (1.0, color32(PALETTE.edge)),
        egui::StrokeKind::Outside,
    );
    rect
}

pub(super) fn show_health(ui: &mut Ui, screen: &ScreenContext<'_>, index: usize) {
    let health = screen.camp.operatives[index].body.health;
    let full = Sheet::of(screen.rules, screen.camp, &screen.camp.away.kits[index]).full_health();
    let meter = outlined_meter(ui, 17.0, health as f32 / full as f32, BLOOD.darken(0.3));
    let figures = format!("{} / {}", health.div_ceil(10), full / 10);
    ui.place(meter, Label::new(bold(figures, 12.0, PALETTE.text)));
}

/// Adds a meter under a label and a value.
fn gauge(ui: &mut Ui, label: &str, value: &str, share: f32, color: Color) -> Response {
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        page::row(ui, bold(label, 15.0, color), muted(value, 15.0));
        outlined_meter(ui, 10.0, share, color);
    };
    ui.with_layout(Layout::top_down(Align::Min), contents).response
}

fn show_light(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let ScreenContext { rules, camp, .. } = *screen;
    let (light, full) = (camp.raid.light.to_f32(), Sheet::best(rules, camp)[Stat::Light]);
    let (label, value) = if camp.is_dark() {
        ("Dark", "they see you first".into())
    } else {
        ("Light", format!("{light:.0}"))
    };
    let color = if light < 60.0 { BLOOD } else { PALETTE.accent };
    tooltip(gauge(ui, label, &value, light / full as f32, color), || {
        let cost = rules.drain(camp.raid.depth).to_f32();
        format!(
            "Light\nA tile that you steer costs {cost:.2} on this floor. Standing and fighting cost nothing."
        )
    });
}

pub(super) fn show_load(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let ScreenContext { rules, camp, .. } = *screen;
    let ([free, most], load, percent) = (
        camp.load_limits(rules).map(|limit| limit as f32 / 1000.0),
        camp.load(rules) as f32 / 1000.0,
        camp.load_percent(rules),
    );
    let color = if percent < 100 { BLOOD } else { PALETTE.muted };
    let gauge =
        gauge(ui, &format!("Load {load:.1}"), &format!("{percent}% speed"), load / most, color);
    let mark = gauge.rect.lerp_inside([free / most, 1.0]);
    ui.painter().vline(mark.x, mark.y - 12.0..=mark.y + 2.0, (1.5, color32(PALETTE.text)));
    tooltip(gauge, || {
        let (living, slowest) = (camp.living().count(), rules.carrying.slowest_percent);
        format!(
            "Load\nThe bag's weight, shared by the {living} living. Up to {free} it costs nothing. At {most} it leaves {slowest}% speed, and no more is lifted."
        )
    });
}

fn show_event_log(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let call_sign = |index: u8| CALL_SIGNS[usize::from(index) % SQUAD];
    let lines = screen.recent(4.5).rev().filter_map(|(event, age)| {
        let (line, color) = match event {
            Event::Took(item) => (item_name(item), art::rarity(item.rarity.get()).lighten(0.2)),
            Event::LeftLying(item, refusal) => {
                (format!("{} stays. {refusal}", item_name(item)), BLOOD)
            }
            Event::Used(kind) => (format!("{} used", name(kind)), PALETTE.muted),
            Event::Fell(index) => (format!("{} has fallen", call_sign(index)), BLOOD),
            Event::Rescued(index) => {
                (format!("{} steps out of the capsule", call_sign(index)), EXTRACT_COLOR)
            }
            Event::WentDark => ("The light has gone out".into(), BLOOD),
            _ => return None,
        };
        Some(text(line, 16.0, color.alpha((4.0 * (1.0 - age)).min(1.0))))
    });
    for line in lines.take(5) {
        ui.label(line);
    }
}
