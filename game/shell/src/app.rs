//! The window's contents: one screen at a time. It needs no display, so tests drive it directly.

use egui::{Event, Id, Key, Modal, RichText, Ui};
use gemlock_cli::{Error, Source};
use gemlock_renderer::Scene;
pub(crate) use gemlock_text::sentence;

use crate::desk::Desk;
use crate::menu::Menu;
use crate::{Effects, hotkeys, theme, watching};

/// The menus, a lobby or a match.
pub(crate) trait Screen {
    /// Lays itself out, and says what should take its place.
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Next>;

    /// Draws the world under its panels. Returns `false` to have the poster instead.
    fn draw(&mut self, _desk: &Desk, _time: f64, _scene: &mut Scene) -> bool {
        false
    }

    /// Whether nothing is lost if a replay that is dropped on the window takes its place.
    fn is_idle(&self) -> bool {
        false
    }

    /// A word or two for the title bar.
    fn name(&self) -> String;
}

pub(crate) type Opened = Result<Box<dyn Screen>, Error>;

pub(crate) enum Next {
    Menu,
    /// An error is shown over the screen that was.
    Open(Opened),
    Quit,
}

pub(crate) struct App {
    pub(crate) desk: Desk,
    screen: Box<dyn Screen>,
    pub(crate) has_quit: bool,
}

impl App {
    pub(crate) fn new(
        mut desk: Desk,
        first: impl FnOnce(&mut Desk) -> Opened,
    ) -> Result<Self, Error> {
        Ok(Self { screen: first(&mut desk)?, desk, has_quit: false })
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let desk = &mut self.desk;
        desk.wants_to_quit |= takes_command_q(ui);
        desk.keys.update(ui.ctx());
        desk.settings.value.fullscreen ^= desk.keys.pressed(&hotkeys::FULLSCREEN);
        show_alert(ui, desk);
        let dropped = ui.input_mut(|input| input.raw.dropped_files.drain(..).next());
        let dropped = dropped.map(|file| match self.screen.is_idle() {
            true => watching::open(desk, Source::File(file.path().to_owned()), None),
            false => Err(Error::new("leave the match before you watch a replay")),
        });
        match self.screen.show(ui, desk).or(dropped.map(Next::Open)) {
            None => {}
            Some(Next::Menu) => {
                // The match must have saved itself before the menu looks for one to continue.
                self.screen = Box::new(Menu::default());
                self.screen = Box::new(Menu::new(desk));
            }
            Some(Next::Open(Ok(screen))) => self.screen = screen,
            Some(Next::Open(Err(error))) => desk.complain(error),
            Some(Next::Quit) => self.has_quit = true,
        }
        self.has_quit |= desk.wants_to_quit;
        if !ui.input(|input| input.pointer.any_down()) {
            let saved = desk.settings.save();
            desk.check(saved);
        }
    }

    /// Returns whether the picture moves by itself.
    pub(crate) fn draw(&mut self, time: f64, scene: &mut Scene) -> bool {
        let is_rich = self.desk.effects() == Effects::High;
        scene.set_bloom(is_rich);
        if self.screen.draw(&self.desk, time, scene) {
            return true;
        }
        (self.desk.title.poster)(scene, if is_rich { time } else { 0.0 });
        if !is_rich {
            scene.settle();
        }
        is_rich
    }

    pub(crate) fn title_bar(&self) -> String {
        format!("{} - {}", self.desk.title.title, self.screen.name())
    }
}

/// Whether a key that no one can rebind went down. Nobody else then hears of it. It may come with
/// Shift, which some layouts need for a digit, and with no other modifier.
pub(crate) fn takes_key(ui: &Ui, key: Key) -> bool {
    takes_event(ui, |event| {
        matches!(event, Event::Key { key: pressed, pressed: true, modifiers, .. }
            if *pressed == key && (modifiers.is_none() || modifiers.shift_only()))
    })
}

/// A Mac's way to quit. A repeat does not count, since it would answer the question that a match asks.
fn takes_command_q(ui: &Ui) -> bool {
    takes_event(ui, |event| {
        matches!(event, Event::Key { key: Key::Q, pressed: true, repeat: false, modifiers, .. }
            if modifiers.mac_cmd)
    })
}

fn takes_event(ui: &Ui, is_wanted: impl Fn(&Event) -> bool) -> bool {
    ui.input_mut(|input| input.events.extract_if(.., |event| is_wanted(event)).count() > 0)
}

/// Escape, unless a list that is open or a field that was being typed in has a use for it.
pub(crate) fn takes_escape(ui: &Ui) -> bool {
    !ui.ctx().any_popup_open() && !egui::Popup::is_any_open(ui.ctx()) && takes_key(ui, Key::Escape)
}

fn show_alert(ui: &Ui, desk: &mut Desk) {
    let Some(text) = &desk.alert else { return };
    let id = Id::unique("alert");
    let alert = Modal::new(id).frame(theme::card().inner_margin(20)).show(ui.ctx(), |ui| {
        ui.ctx().move_to_top(ui.layer_id());
        ui.set_width(440.0);
        ui.label(RichText::new("That did not work").heading().color(theme::WARNING));
        egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| ui.label(sentence(text)));
        ui.add_space(6.0);
        ui.add_sized([120.0, 32.0], theme::primary("OK")).clicked()
    });
    if alert.inner || takes_key(ui, Key::Enter) || takes_key(ui, Key::Escape) {
        desk.alert = None;
    }
    desk.keys.release();
}
