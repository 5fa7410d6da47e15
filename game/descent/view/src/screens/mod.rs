//! Picks the screen that the state calls for. Panels are egui's, and only the floor and the stairway
//! behind the base are drawn into the scene.

mod base;
mod floor;
mod hud;
mod lantern;
mod squad;
mod stats;
mod tree;

use std::cell::RefCell;

use egui::{Align, Response, RichText, StrokeKind, Ui};
use gemlock_descent::ruleset::Rules;
use gemlock_descent::state::{Camp, Item};
use gemlock_descent::{Command, Descent, Event, Screen, Spot, TICK_RATE, camp};
use gemlock_renderer::{Color, Rect, Scene, Vec2};
use gemlock_viewer::art::RecentEvents;
use gemlock_viewer::page::{self, Palette};
use gemlock_viewer::theme::color32;
use gemlock_viewer::{Action, Keys, Showing};

use crate::{art, descriptions, hotkeys};

const PALETTE: Palette = Palette {
    backdrop: Color::hex(0x030406),
    panel: Color::hex(0x11151b),
    edge: Color::hex(0x2a313c),
    text: Color::hex(0xd6dae0),
    muted: Color::hex(0x87919e),
    accent: Color::hex(0xd9a64e),
};
const DESCEND_COLOR: Color = Color::hex(0x46e07a);
const EXTRACT_COLOR: Color = Color::hex(0x48b4ff);
const BLOOD: Color = Color::hex(0xe0404a);

/// What the pointer did on a screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UiAction {
    Command(Command),
    ClickItem(Spot),
    RightClickItem(Spot),
    /// Shows an operative's stats.
    SelectOperative(u8),
    TurnToPage(usize),
    CloseDialog,
}

/// What the screens show that is not in the game's state.
#[derive(Default)]
pub(crate) struct UiState {
    pub(crate) events: RecentEvents<Event>,
    /// The operative who was clicked last.
    pub(crate) selected: usize,
    /// The page of the stash, or of the list of checkpoints.
    pub(crate) page: usize,
    /// The item whose destruction the player is being asked to confirm.
    pub(crate) destroying: Option<Spot>,
}

impl UiState {
    /// The operative whose stats are shown: the selected one if alive, or else the first who is.
    pub(crate) fn shown_operative(&self, camp: &Camp) -> usize {
        camp.living().min_by_key(|&index| index != self.selected).unwrap_or(0)
    }
}

/// The match in one rendered frame, and the actions of its widgets.
struct ScreenContext<'a> {
    state: &'a UiState,
    /// `None` for a spectator, who is shown no hotkeys.
    keys: Option<&'a Keys>,
    actions: RefCell<Vec<UiAction>>,
    rules: &'a Rules,
    camp: &'a Camp,
    /// The match time in frames, with a fraction.
    now: f32,
    /// How many frames the display is behind the state.
    lag: f32,
    /// Wall-clock seconds, for idle animations.
    time: f32,
}

impl<'a> ScreenContext<'a> {
    fn new(showing: &Showing<'a, Descent>, state: &'a UiState, keys: Option<&'a Keys>) -> Self {
        let (world, lag, time) = (showing.world, showing.lag, showing.time as f32);
        let (rules, camp, now) = (world.game().rules(), camp(world), world.frame().0 as f32 - lag);
        Self { state, keys, actions: RefCell::default(), rules, camp, now, lag, time }
    }

    /// The events of the last `seconds`, each with its age from 0 to 1.
    fn recent(&self, seconds: f32) -> impl DoubleEndedIterator<Item = (Event, f32)> {
        self.state.events.within(self.now, seconds * TICK_RATE as f32)
    }

    /// A label with its hotkeys before it, such as `[I] Squad`.
    fn with_keys(&self, actions: &[Action], label: &str) -> String {
        let Some(keys) = self.keys else { return label.into() };
        let keys: Vec<_> = actions.iter().map(|action| keys.label(action)).collect();
        format!("[{}] {label}", keys.join(" "))
    }

    fn emit_if(&self, condition: bool, action: UiAction) {
        if condition {
            self.actions.borrow_mut().push(action);
        }
    }

    /// Adds a button that fills `place`.
    fn button(&self, ui: &mut Ui, place: Rect, label: impl ToString, action: UiAction) {
        let mut ui = page::region(ui, place, Align::Min);
        self.emit_if(page::button(&mut ui, label, place.size().y, None), action);
    }
}

/// Lays out the panels. Returns the pixels that [`draw`] should fill, and what the pointer did.
pub(crate) fn show(
    ui: &mut Ui,
    state: &UiState,
    showing: &Showing<'_, Descent>,
    keys: Option<&Keys>,
) -> (Rect, Vec<UiAction>) {
    let screen = &ScreenContext::new(showing, state, keys);
    let area = page::show(ui, &PALETTE, |ui| {
        match screen.camp.raid.screen.get() {
            Screen::Depths => base::show_depths(ui, screen),
            Screen::Summary => base::show_summary(ui, screen),
            Screen::Squad => squad::show(ui, screen),
            Screen::Tree => tree::show(ui, screen),
            Screen::Floor => hud::show(ui, screen),
        }
        let refusal = screen.recent(2.5).rfind(|(event, _)| matches!(event, Event::Refused(_)));
        if let Some((Event::Refused(refusal), _)) = refusal {
            page::toast(ui, refusal, BLOOD);
        }
    });
    (area, screen.actions.take())
}

/// Draws the world into `area`, in pixels.
pub(crate) fn draw(scene: &mut Scene, area: Rect, state: &UiState, showing: &Showing<'_, Descent>) {
    let (camera, screen) =
        (page::camera(scene, area, &PALETTE), ScreenContext::new(showing, state, None));
    match screen.camp.raid.screen.get() {
        Screen::Depths => base::draw_stairway(scene, camera, screen.time),
        Screen::Floor => floor::draw(scene, camera, &screen),
        Screen::Summary | Screen::Squad | Screen::Tree => {}
    }
}

/// Draws the background of the menus.
pub(crate) fn poster(scene: &mut Scene, time: f32) {
    let camera = page::camera(scene, scene.bounds(), &PALETTE);
    base::draw_stairway(scene, camera, time);
}

/// The number of pages of the current screen's list.
pub(crate) fn pages(rules: &Rules, camp: &Camp) -> usize {
    if camp.raid.screen == Screen::Depths {
        base::pages(rules, camp)
    } else {
        squad::pages(rules, camp)
    }
}

fn heading(text: impl ToString, size: f32) -> RichText {
    page::bold(text, size, PALETTE.accent)
}

fn plain(text: impl ToString, size: f32) -> RichText {
    page::text(text, size, PALETTE.text)
}

fn muted(text: impl ToString, size: f32) -> RichText {
    page::text(text, size, PALETTE.muted)
}

/// Paints `cell` as an inventory cell that holds `item`, and gives it the item's tooltip.
fn show_item(ui: &Ui, rules: &Rules, item: Item, cell: Response) {
    let edge = item.kind().map_or(PALETTE.edge, |_| art::rarity(item.rarity.get()));
    let [fill, edge] = [PALETTE.backdrop.mix(edge, 0.2), edge.darken(0.15)].map(color32);
    ui.painter().rect(cell.rect, 5, fill, (1.5, edge), StrokeKind::Inside);
    if let Some(kind) = item.kind() {
        page::paint_drawing(ui, art::item(kind), cell.rect.center(), 0.42 * cell.rect.width());
        page::tooltip(cell, || descriptions::item(rules, item));
    }
}

/// Adds the page number between buttons for the previous and the next page.
fn show_pager(ui: &mut Ui, screen: &ScreenContext<'_>, corner: Vec2) {
    let (current, pages) = (screen.state.page, pages(screen.rules, screen.camp));
    let number = muted(format!("{} / {pages}", current + 1), 15.0);
    page::label_at(ui, page::point(corner) + egui::vec2(100.0, 13.0), number);
    for (right, key, label, to) in [
        (0.0, hotkeys::BACK, "<", current.checked_sub(1)),
        (134.0, hotkeys::EXTRACT, ">", Some(current + 1).filter(|&next| next < pages)),
    ] {
        let mut ui =
            page::region(ui, Rect::new(corner.x + right, corner.y, 66.0, 26.0), Align::Min);
        let refusal = to.is_none().then_some(&"There is no further page." as _);
        let is_clicked = page::button(&mut ui, screen.with_keys(&[key], label), 26.0, refusal);
        screen.emit_if(is_clicked, UiAction::TurnToPage(to.unwrap_or(current)));
    }
}
