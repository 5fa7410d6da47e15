//! The bar at the top of the campaign's screens: the tabs, and what the realm owns.

use egui::{Align, Direction, Shape, Stroke, Ui};
use gemlock_core::Choice;
use gemlock_frontier::state::Phase;
use gemlock_frontier::{Command, House, Item, Offer, Place, Resource};
use gemlock_renderer::Rect;
use gemlock_viewer::page::{self, tooltip};
use gemlock_viewer::theme::color32;

use super::{BAD, PALETTE, ScreenContext, UiAction, amount, heading};
use crate::art;
use crate::descriptions::{self, name};

pub(super) fn show(ui: &mut Ui, screen: &ScreenContext<'_>) {
    let (realm, level) = (&screen.lord.realm, &screen.lord.level);
    let colors = [PALETTE.panel, PALETTE.panel.darken(0.3)].map(color32);
    let bar = page::rect(Rect::new(0.0, 0.0, 1280.0, 52.0));
    ui.painter().add(Shape::gradient_rect(bar, Direction::TopDown, colors));
    page::region(ui, Rect::new(16.0, 8.0, 320.0, 36.0), Align::Min).horizontal_centered(|ui| {
        if level.phase == Phase::None {
            Place::ALL.iter().for_each(|&place| show_tab(ui, screen, place));
        } else if let Some(node) = screen.rules.nodes.get(usize::from(level.node)) {
            ui.add(egui::Label::new(heading(name(&node.name), 22.0)).truncate());
        }
    });
    page::region(ui, Rect::new(345.0, 13.0, 900.0, 26.0), Align::Min).horizontal(|ui| {
        let mut stock = |drawing, count: u32| {
            let count =
                if count < 100_000 { count.to_string() } else { format!("{}k", count / 1000) };
            amount(ui, drawing, count, PALETTE.text)
        };
        tooltip(stock(art::COIN, realm.gold), || {
            "Gold\nThe merchant pays it. It buys houses and a larger workshop.".into()
        });
        for (&resource, count) in Resource::ALL.iter().zip(realm.raw) {
            tooltip(stock(art::piece(resource), count), || {
                format!("Raw {resource}\nWon in levels. Two make a piece in the workshop.")
            });
        }
        for (&item, count) in Item::ALL.iter().zip(realm.stock) {
            tooltip(stock(art::piece(item), count), || descriptions::item(item));
        }
    });
}

/// A red dot marks a closed tab that has something to do.
fn show_tab(ui: &mut Ui, screen: &ScreenContext<'_>, place: Place) {
    let ScreenContext { lord, rules, .. } = *screen;
    let is_open = lord.realm.place == place;
    let tab = page::tab(ui, name(place), 100.0, is_open);
    screen.emit_if(tab.clicked(), UiAction::Command(Command::Go(place)));
    let has_work = match place {
        Place::Map => false,
        Place::Workshop => {
            lord.check_offer(rules, Offer::Gold).is_ok()
                || lord.realm.orders == 0 && lord.realm.cleared != 0
        }
        Place::Houses => House::ALL.iter().any(|&house| {
            lord.realm.houses[house.index()].stored > 0
                || lord.realm.check_build(rules, house).is_ok()
        }),
    };
    if has_work && !is_open {
        let outline = Stroke::new(1.5, color32(PALETTE.text));
        ui.painter().circle(
            tab.rect.right_top() + egui::vec2(-4.0, 4.0),
            6.0,
            color32(BAD),
            outline,
        );
    }
}
