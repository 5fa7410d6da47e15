//! A level's panels: the foe or the mine on the left, and what has been gathered on the right.

use std::f32::consts::{PI, TAU};

use egui::{Label, Sense, Shape, Stroke, Ui, vec2};
use gemlock_core::{Choice, Frame};
use gemlock_frontier::state::Phase;
use gemlock_frontier::{Command, Happening, Item, Piece, Resource, TICK_RATE};
use gemlock_renderer::{Color, Rect};
use gemlock_viewer::page::{self, bold, text, tooltip};
use gemlock_viewer::theme::color32;

use super::{
    BAD, GOOD, LEFT_PANEL, PALETTE, RIGHT_PANEL, ScreenContext, UiAction, amount, board, duel,
    heading, muted, top_bar,
};
use crate::art;
use crate::descriptions::{self, name};

const LEAVE: UiAction = UiAction::Command(Command::Leave);

pub(super) fn show(ui: &mut Ui, screen: &ScreenContext<'_>) {
    board::show(ui, screen);
    show_goal(&mut page::panel(ui, LEFT_PANEL), screen);
    let mut right = page::panel(ui, RIGHT_PANEL);
    show_points(&mut right, screen);
    if screen.game.is_duel() {
        return duel::show_race(ui, &mut right, screen);
    }
    show_inventory(&mut right, screen);
    top_bar::show(ui, screen);
    if screen.state.is_retreating {
        let (mut ui, is_dismissed) = page::dialog(ui, [400.0, 200.0].into());
        screen.emit_if(is_dismissed, UiAction::CloseDialog);
        ui.add_space(10.0);
        ui.label(text("You would keep half of what you matched.", 17.0, PALETTE.text));
        let mut ui = page::footer(&mut ui);
        screen.button(&mut ui, "Retreat", LEAVE);
        screen.button(&mut ui, "Play on", UiAction::CloseDialog);
    } else if !screen.lord.level.is_running() {
        show_result(ui, screen);
    }
}

fn show_goal(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let (level, rules) = (&screen.lord.level, screen.game.level_of(screen.lord));
    ui.label(heading(rules.foe.map_or("Mine".into(), name), 24.0));
    let mut at = ui.allocate_space(vec2(200.0, 212.0)).1.center();
    let (mut zoom, mut flash) = (1.0, 0.0);
    for (what, age) in screen.recent(0.4) {
        match what {
            Happening::Matched { piece: Piece::Sword | Piece::Pickaxe, .. } => {
                at.x += 12.0 * (1.0 - age) * (30.0 * age).sin();
                flash = (3.0 * (1.0 - age)).ceil() * 0.2;
            }
            Happening::Attacked { .. } => zoom *= 1.0 + 0.4 * (PI * age).sin(),
            _ => {}
        }
    }
    at.y += rules.foe.map_or(0.0, |_| 4.0 * (2.5 * screen.time).sin());
    let portrait = page::drawing_image(ui, art::level(rules), 88.0, Color::WHITE, flash);
    page::paint_image(ui, portrait, at, zoom);

    let goal = rules.goal.get();
    let (shown, color, tool, advice) = match rules.foe {
        Some(_) => {
            (goal.saturating_sub(level.progress), BAD, Piece::Sword, "Match swords to wound it")
        }
        None => (level.progress.min(goal), GOOD, Piece::Pickaxe, "Match pickaxes to dig"),
    };
    let meter = page::meter(ui, 28.0, shown as f32 / goal as f32, color.darken(0.25));
    ui.place(meter.rect, Label::new(bold(format!("{shown} / {goal}"), 17.0, PALETTE.text)));
    ui.add_space(6.0);
    amount(ui, art::piece(tool), advice, PALETTE.muted);
    ui.add_space(30.0);
    match rules.seconds {
        Some(seconds) => show_clock(ui, screen, seconds.get() * TICK_RATE),
        None => show_defence(ui, screen),
    }
}

fn show_clock(ui: &mut Ui, screen: &ScreenContext<'_>, total_frames: u32) {
    let level = &screen.lord.level;
    let now = if level.is_running() { screen.showing.world.frame() } else { level.until };
    let left = (level.ends_at - now).min(total_frames);
    let center = ui.allocate_space(vec2(200.0, 192.0)).1.center();
    let color = if left < 15 * TICK_RATE { BAD } else { PALETTE.accent };
    for (share, color) in [(1.0, PALETTE.backdrop), (left as f32 / total_frames as f32, color)] {
        let point = |step: u8| {
            center + 80.0 * egui::Vec2::angled(TAU * (share * f32::from(step) / 64.0 - 0.25))
        };
        ui.painter()
            .add(Shape::line((0..=64).map(point).collect(), Stroke::new(14.0, color32(color))));
    }
    page::label_at(ui, center, bold(Frame(left.div_ceil(TICK_RATE)).clock(1), 40.0, PALETTE.text));
    ui.label(muted("until the mine collapses"));
}

fn show_defence(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let (level, combat) = (&screen.lord.level, &screen.rules.combat);
    ui.label(match combat.moves_per_attack.get() - level.moves % combat.moves_per_attack.get() {
        1 => bold("Strikes after this move", 20.0, BAD.lighten(0.3)),
        moves => bold(format!("Strikes in {moves} moves"), 20.0, PALETTE.text),
    });
    let hearts = ui.allocate_space(vec2(240.0, 134.0)).1;
    let (columns, pitch) = if combat.health.get() > 10 { (10, 24.0) } else { (5, 48.0) };
    for heart in 0..combat.health.get() as u8 {
        let at = vec2(
            pitch * (f32::from(heart % columns) + 0.5),
            46.0 + 44.0 * f32::from(heart / columns),
        );
        let dimming = if heart < level.health { 0.0 } else { 0.9 };
        let image = page::drawing_image(ui, art::HEART, 0.4 * pitch, PALETTE.backdrop, dimming);
        page::paint_image(ui, image, hearts.min + at, 1.0);
    }
    let (shield, full) = (level.shield, combat.full_shield());
    let (status, color) = if shield >= full {
        ("Its next blow is blocked".into(), GOOD)
    } else {
        (format!("{shield} of {full} to block it"), PALETTE.muted)
    };
    let gauge = ui.scope(|ui| {
        amount(ui, art::piece(Piece::Shield), status, color);
        page::meter(ui, 14.0, shield as f32 / full as f32, Color::hex(0x4f8ff0));
    });
    tooltip(gauge.response, || {
        format!(
            "Shield\nMatch shields to fill it. {full} block a blow. After each blow it is empty again."
        )
    });
    for (what, age) in screen.recent(1.0) {
        if let Happening::Attacked { damage } = what {
            let (message, color) =
                if damage == 0 { ("Blocked".into(), GOOD) } else { (format!("−{damage}"), BAD) };
            ui.painter().rect_filled(
                page::rect(LEFT_PANEL),
                10,
                color32(color.alpha(0.2 * (1.0 - age))),
            );
            page::floating_text(ui, hearts.center(), &message, 40.0, color, age);
        }
    }
}

fn show_points(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let (points, matching) = (screen.lord.level.points, &screen.rules.matching);
    let [bomb, rainbow] = [matching.bomb_points.get(), matching.rainbow_points.get()];
    ui.label(heading(format!("{points} points"), 20.0));
    ui.add_space(8.0);
    let meter = page::meter(ui, 16.0, points as f32 / rainbow as f32, PALETTE.accent);
    for (item, points) in [(Item::Bomb, bomb), (Item::Rainbow, rainbow)] {
        let along = (meter.rect.width() - 8.0) * points as f32 / rainbow as f32;
        page::paint_drawing(
            ui,
            art::piece(item),
            meter.rect.left_center() + vec2(along, 0.0),
            17.0,
        );
    }
    tooltip(meter, || {
        format!(
            "Points\nA move that ends with {bomb} makes a bomb, and one with {rainbow} a rainbow. They then start again."
        )
    });
    ui.add_space(30.0);
}

fn show_inventory(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let level = &screen.lord.level;
    ui.vertical(|ui| {
        ui.label(muted("Matched"));
        for resources in screen.game.level_of(screen.lord).resources.chunks(3) {
            ui.columns(3, |columns| {
                for (ui, &resource) in columns.iter_mut().zip(resources) {
                    amount(ui, art::piece(resource), level.matched[resource.index()], PALETTE.text);
                }
            });
        }
    });
    let below = Rect { min: RIGHT_PANEL.min.with_y(308.0), ..RIGHT_PANEL };
    let mut carried = page::region(ui, below.inset(20.0), egui::Align::Min);
    carried.label(muted("Carried"));
    for (&item, count) in Item::ALL.iter().zip(level.carried) {
        carried.horizontal(|ui| {
            let (rect, icon) = ui.allocate_exact_size(vec2(50.0, 44.0), Sense::hover());
            let dimming = if count == 0 { 0.7 } else { 0.0 };
            let image = page::drawing_image(ui, art::piece(item), 21.0, PALETTE.panel, dimming);
            page::paint_image(ui, image, rect.center(), 1.0);
            tooltip(icon, || descriptions::item(item));
            let refusal =
                (count == 0).then_some("You carry none. Choose items before a level starts.");
            screen.command_button(ui, &format!("Place ({count})"), Command::Place(item), refusal);
        });
    }
    screen.button(&mut page::footer(ui), "Retreat", UiAction::AskToRetreat);
}

fn show_result(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let (level, (mut ui, _)) = (&screen.lord.level, page::dialog(ui, [480.0, 290.0].into()));
    let (title, remark) = match (level.phase == Phase::Won, level.is_first.get()) {
        (true, true) => ("Victory", "The fog lifts. You keep all this, with the reward:"),
        (true, false) => ("Victory", "You keep all that you matched:"),
        (false, _) => (descriptions::loss(level.loss.get()), "You keep half of what you matched:"),
    };
    ui.add_space(10.0);
    ui.label(heading(title, 32.0));
    ui.label(text(remark, 17.0, PALETTE.text));
    ui.add_space(18.0);
    ui.columns(Resource::COUNT, |columns| {
        for ((ui, &resource), count) in columns.iter_mut().zip(Resource::ALL).zip(level.matched) {
            ui.vertical_centered(|ui| {
                page::drawing(ui, art::piece(resource), 22.0);
                ui.label(bold(count, 19.0, PALETTE.text));
            });
        }
    });
    screen.button(&mut page::footer(&mut ui), "Continue", LEAVE);
    for (_, age) in screen.recent(1.4).filter(|(what, _)| matches!(what, Happening::Won { .. })) {
        for corner in [ui.max_rect().left_top(), ui.max_rect().right_top()] {
            page::paint_sparks(&ui, corner, 170.0, PALETTE.accent, age);
        }
    }
}
