//! The three houses on their meadow, each with a panel below it.

use egui::Ui;
use gemlock_core::{Choice, Frame};
use gemlock_frontier::{Command, Happening, House, Refusal, TICK_RATE};
use gemlock_renderer::{Camera, Color, Layer, Rect, Scene, Shape, vec2};
use gemlock_viewer::art::DrawArt;
use gemlock_viewer::page;

use super::{PALETTE, ScreenContext, amount, heading, muted, price_color, top_bar};
use crate::art;
use crate::descriptions::{self, name};

const MEADOW: Rect = Rect::new(0.0, 52.0, 1280.0, 380.0);

fn panel_rect(house: House) -> Rect {
    Rect::new(16.0 + 421.0 * house.index() as f32, 400.0, 406.0, 304.0)
}

pub(super) fn draw_meadow(layer: &mut Layer<'_>, rect: Rect) {
    let horizon = rect.min.y + 0.62 * rect.size().y;
    layer.draw(Shape::rect(rect).fill(Color::hex(0x3f7fc4)).gradient(Color::hex(0xf8e6c0)));
    for (x, rise, color) in
        [(200.0, 50.0, 0x6fa868), (1050.0, 70.0, 0x7fb062), (640.0, 0.0, 0x5f9e4a)]
    {
        let radii = vec2(if rise > 0.0 { 520.0 } else { 1500.0 }, 400.0);
        layer.draw(
            Shape::ellipse(vec2(x, horizon - rise + 400.0), radii)
                .fill(Color::hex(color))
                .gradient(Color::hex(0x2f6a34)),
        );
    }
    for x in [30.0, 80.0, 420.0, 465.0, 1190.0, 1245.0] {
        layer.drawing(art::TREE, vec2(x, horizon + x % 17.0), 34.0);
    }
}

pub(super) fn draw(scene: &mut Scene, camera: Camera, screen: &ScreenContext<'_>) {
    draw_meadow(&mut scene.layer(page::viewport(camera, MEADOW, MEADOW)), MEADOW);
    scene.settle();
    let mut layer = scene.layer(camera);
    for &house in House::ALL {
        let (drawing, size, sign_height) = match screen.lord.realm.houses[house.index()].level {
            0 => (art::PLOT, 70.0, 0.86),
            level => (art::house(house), 90.0 + 9.0 * f32::from(level), 1.1),
        };
        let foot = panel_rect(house).center().with_y(372.0);
        layer.drawing(drawing, foot - vec2(0.0, 0.8 * size), size);
        layer.drawing(art::piece(house.item()), foot - vec2(0.0, sign_height * size), 0.2 * size);
        for (what, age) in screen.recent(1.0) {
            if let Happening::Built { house: own, .. } | Happening::Collected { house: own, .. } =
                what
                && own == house
            {
                layer.sparks(foot - vec2(0.0, 90.0), 170.0, PALETTE.accent, age);
            }
        }
    }
}

pub(super) fn show(ui: &mut Ui, screen: &ScreenContext<'_>) {
    for &house in House::ALL {
        let mut ui = page::panel(ui, panel_rect(house));
        let status = match screen.lord.realm.houses[house.index()].level {
            0 => "not built".into(),
            level => format!("level {level}"),
        };
        ui.label(heading(format!("{} house, {status}", name(house)), 21.0));
        ui.add_space(4.0);
        ui.vertical(|ui| show_production(ui, screen, house));
        show_upgrade(&mut page::footer(&mut ui), screen, house);
    }
    top_bar::show(ui, screen);
}

fn show_production(ui: &mut Ui, screen: &ScreenContext<'_>, house: House) {
    let (building, item) = (screen.lord.realm.houses[house.index()], house.item());
    let Some(works) = screen.lord.realm.current_level(screen.rules, house) else {
        let effect = descriptions::item(item).replace('\n', ": ");
        ui.label(muted(format!("It makes items while you play. {effect}")));
        return;
    };
    let (frames, cap) = (works.seconds.get() * TICK_RATE, works.cap.get());
    let next = if u32::from(building.stored) >= cap {
        "full".into()
    } else {
        format!("next in {}", Frame(frames.saturating_sub(building.frames)).clock(TICK_RATE))
    };
    let stock = format!("{} of {cap}, {next}", building.stored);
    page::tooltip(amount(ui, art::piece(item), stock, PALETTE.text), || descriptions::item(item));
    page::meter(ui, 10.0, building.frames as f32 / frames as f32, PALETTE.accent);
    let refusal = (building.stored == 0).then_some(Refusal::NothingMade);
    screen.command_button(ui, "Collect", Command::Collect(house), refusal);
}

/// `ui` runs from the bottom up.
fn show_upgrade(ui: &mut Ui, screen: &ScreenContext<'_>, house: House) {
    let (realm, rules) = (&screen.lord.realm, screen.rules);
    let Some(next) = realm.next_level(rules, house) else {
        ui.add_space(40.0);
        ui.label(muted("There is no higher level."));
        return;
    };
    let label = if realm.houses[house.index()].level == 0 { "Build" } else { "Upgrade" };
    screen.command_button(ui, label, Command::Build(house), realm.check_build(rules, house).err());
    ui.horizontal(|ui| {
        let (gold, raw) = (next.gold.get(), next.raw.get());
        amount(ui, art::COIN, gold, price_color(gold, realm.gold));
        for &material in rules.houses[house].materials.iter() {
            amount(ui, art::piece(material), raw, price_color(raw, realm.raw[material.index()]));
        }
    });
    let period = Frame(next.seconds.get()).clock(1);
    ui.horizontal(|ui| {
        ui.label(muted(format!("Next: one every {period}, and room for {}", next.cap.get())))
    });
}
