//! The screens at the base: its tabs, the choice of depth, and the summary of a raid.

use egui::{Align, Sense, Ui};
use gemlock_descent::ruleset::Rules;
use gemlock_descent::state::Camp;
use gemlock_descent::{Command, Kind, Screen};
use gemlock_renderer::{Camera, Color, Rect, Scene, Shape, vec2};
use gemlock_viewer::art::DrawArt;
use gemlock_viewer::page::{self, bold, text};
use gemlock_viewer::theme::grouped;

use super::{
    BLOOD, DESCEND_COLOR, EXTRACT_COLOR, PALETTE, ScreenContext, UiAction, heading, muted, plain,
    show_item, show_pager,
};
use crate::{art, hotkeys};

const CHECKPOINTS_PER_PAGE: usize = 5;

/// Draws an operative with a lantern at the top of a stairway.
pub(super) fn draw_stairway(scene: &mut Scene, camera: Camera, time: f32) {
    let (mut layer, mouth) = (scene.layer(camera), vec2(930.0, 330.0));
    for step in 0..12_u8 {
        let (size, stone) = (
            0.8_f32.powi(step.into()),
            Color::hex(0x4a4036).darken(1.0 - 0.72_f32.powi(step.into())),
        );
        let arch = Rect::around(mouth + vec2(0.0, 30.0 * size), vec2(520.0, 620.0) * size);
        layer.draw(
            Shape::rect(arch)
                .rounded(70.0 * size)
                .fill(stone.darken(0.8))
                .gradient(stone)
                .outline(5.0 * size, stone.darken(0.5)),
        );
    }
    layer.drawing(art::OPERATIVE, vec2(860.0, 570.0), 84.0);
    layer.drawing(art::item(Kind::Lantern), vec2(920.0, 592.0), 26.0);
    scene.settle();
    let mut layer = scene.layer(camera);
    layer.draw(
        Shape::glow(vec2(920.0, 592.0), 150.0)
            .fill(PALETTE.accent.alpha(0.3 + 0.03 * (9.0 * time).sin())),
    );
    for side in [-9.0, 9.0] {
        layer.draw(
            Shape::ellipse(mouth + vec2(side, 0.0), vec2(4.0, 2.2))
                .fill(BLOOD.alpha((3.0 * (0.6 * time).cos()).clamp(0.0, 1.0))),
        );
    }
}

pub(super) fn show_tabs(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let squad = screen.with_keys(&[hotkeys::SQUAD], "Squad");
    page::region(ui, Rect::new(16.0, 10.0, 900.0, 36.0), Align::Min).horizontal_centered(|ui| {
        for (to, label) in
            [(Screen::Depths, "Raid"), (Screen::Squad, &squad), (Screen::Tree, "Tree")]
        {
            let tab = page::tab(ui, label, 120.0, screen.camp.raid.screen == to);
            screen.emit_if(tab.clicked(), UiAction::Command(Command::Go(to)));
        }
        ui.add_space(26.0);
        ui.label(heading(format!("{} experience", grouped(screen.camp.record.xp)), 18.0));
    });
}

/// The depths at which a raid can start, deepest first.
fn checkpoints(rules: &Rules, camp: &Camp) -> impl Iterator<Item = u32> {
    (1..=rules.checkpoint(camp.record.max_depth))
        .rev()
        .step_by(rules.depth.checkpoint_step.get() as usize)
}

pub(super) fn pages(rules: &Rules, camp: &Camp) -> usize {
    checkpoints(rules, camp).size_hint().0.div_ceil(CHECKPOINTS_PER_PAGE).max(1)
}

pub(super) fn show_depths(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let ScreenContext { rules, camp, state, .. } = *screen;
    show_tabs(ui, screen);
    let mut title = page::region(ui, Rect::new(60.0, 100.0, 600.0, 100.0), Align::Min);
    title.label(heading("How deep?", 38.0));
    let facts = format!(
        "Record: floor {}. Raids: {}. Came home: {}.",
        camp.record.max_depth, camp.record.runs, camp.record.extractions
    );
    title.label(muted(facts, 17.0));
    let mut list = page::region(ui, Rect::new(60.0, 206.0, 600.0, 400.0), Align::Min);
    for depth in
        checkpoints(rules, camp).skip(state.page * CHECKPOINTS_PER_PAGE).take(CHECKPOINTS_PER_PAGE)
    {
        let top = list.allocate_space(egui::vec2(600.0, 62.0)).1.top();
        let raid = UiAction::Command(Command::Raid { depth });
        screen.button(ui, Rect::new(60.0, top, 190.0, 56.0), format!("Go down to D{depth}"), raid);
        let (count, health) =
            (rules.depth.creatures.at(depth), rules.depth.health_percent.at(depth));
        let mut details = page::region(ui, Rect::new(268.0, top + 6.0, 392.0, 50.0), Align::Min);
        details.label(plain(format!("{count} creatures, at {health}% health"), 16.0));
        details
            .label(muted(format!("A tile costs {:.2} light", rules.drain(depth).to_f32()), 15.0));
    }
    let next = rules.checkpoint(camp.record.max_depth) + rules.depth.checkpoint_step.get();
    list.label(muted(
        format!("Reach floor {next} to start there, even if nobody comes back."),
        16.0,
    ));
    if pages(rules, camp) > 1 {
        show_pager(ui, screen, vec2(60.0, 620.0));
    }
}

pub(super) fn show_summary(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let ScreenContext { rules, camp, .. } = *screen;
    let (raid, survivors) =
        (&camp.raid, camp.operatives.iter().filter(|operative| operative.body.health > 0).count());
    let (title, color) =
        if survivors == 0 { ("Nobody came back", BLOOD) } else { ("Home", EXTRACT_COLOR) };
    let mut header = page::region(ui, Rect::new(0.0, 64.0, 1280.0, 130.0), Align::Center);
    header.label(bold(title, 42.0, color));
    let facts = format!(
        "Floor {}   ·   {survivors} alive   ·   {} killed   ·   {} experience",
        raid.depth,
        raid.kills,
        grouped(raid.xp)
    );
    header.label(plain(facts, 19.0));
    let checkpoint = rules.checkpoint(camp.record.max_depth);
    let (news, color) =
        match (checkpoint > rules.checkpoint(raid.old_record), raid.depth > raid.old_record) {
            (true, _) => (format!("Checkpoint D{checkpoint} is now open"), DESCEND_COLOR),
            (_, true) => {
                (format!("A new depth record. Your checkpoint is D{checkpoint}"), DESCEND_COLOR)
            }
            _ => (format!("Your checkpoint is D{checkpoint}"), PALETTE.muted),
        };
    header.label(text(news, 17.0, color));
    for (left, items, label, color) in [
        (120.0, &camp.kept, "carried out", EXTRACT_COLOR),
        (656.0, &camp.lost, "stayed below", BLOOD),
    ] {
        let mut panel = page::panel(ui, Rect::new(left, 204.0, 504.0, 364.0));
        panel.horizontal(|ui| {
            ui.label(bold(items.len(), 56.0, color));
            ui.add_space(10.0);
            ui.label(plain(label, 22.0));
        });
        panel.add_space(10.0);
        for row in items.chunks(8).take(4) {
            panel.horizontal(|ui| {
                for &item in row {
                    let cell = ui.allocate_response(egui::Vec2::splat(52.0), Sense::hover());
                    show_item(ui, rules, item, cell);
                }
            });
        }
    }
    let unstored = camp.home.bag.iter().filter_map(|item| item.kind()?.slot()).count();
    let (label, next) = if unstored > 0 {
        ("Choose what to keep", Screen::Squad)
    } else {
        ("Continue", Screen::Depths)
    };
    if unstored > 0 {
        let warning = format!(
            "The stash is full, and {unstored} of these are still in the bag. Make room, or risk them below again."
        );
        page::label_at(ui, egui::pos2(640.0, 596.0), heading(warning, 17.0));
    }
    screen.button(
        ui,
        Rect::new(500.0, 624.0, 280.0, 48.0),
        label,
        UiAction::Command(Command::Go(next)),
    );
}
