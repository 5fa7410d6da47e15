//! The window's contents: one screen at a time. It needs no display, so tests drive it directly.

use std::rc::Rc;

use egui::{Id, Key, Modal, RichText, Ui};
use gemlock_renderer::Scene;
use gemlock_runtime::{Error, GameTable, Platform};
use gemlock_text::sentence;
use gemlock_viewer::{Effects, theme};

use crate::context::AppContext;
use crate::gamepad::{self, GamepadUse};
use crate::hotkeys;
use crate::router::{GameScreens, Router};
use crate::screen::{Route, Screen};
use crate::widgets::{takes_command_q, takes_key};

/// The current screen. For each rendered frame call [`show`](Self::show) and then
/// [`draw`](Self::draw), and at the end [`close`](Self::close).
pub struct App {
    /// What the screens share.
    pub context: AppContext,
    router: Router,
    screen: Box<dyn Screen>,
    title: String,
    has_quit: bool,
}

impl App {
    /// Opens the first screen, for the game of that name or else the default.
    pub fn new(
        platform: Rc<dyn Platform>,
        games: GameTable<GameScreens>,
        game: Option<&str>,
        first: Route,
    ) -> Result<Self, Error> {
        let router = Router::new(games);
        let mut context = AppContext::new(platform, router.presentations(), game)?;
        let screen = router.open(first, &mut context)?;
        let mut app = Self { context, router, screen, title: String::new(), has_quit: false };
        app.update_title();
        Ok(app)
    }

    /// The keys that the gamepad's buttons stand for in the menus. Add them to egui's input before
    /// [`show`](Self::show), since egui moves its focus before that.
    pub fn gamepad_keys(&self, egui: &egui::Context) -> Vec<egui::Event> {
        let usage = if self.context.alert.is_some() {
            GamepadUse::Menus
        } else {
            self.screen.gamepad_use()
        };
        gamepad::key_events(&self.context.gamepad, usage, egui)
    }

    /// Lays out the panels and handles input.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = &mut self.context;
        context.wants_to_quit |= takes_command_q(ui);
        context.keys.update(ui.ctx());
        context.keys.set_gamepad(context.gamepad);
        context.settings.value.fullscreen ^= context.keys.pressed(&hotkeys::FULLSCREEN);
        show_alert(ui, context);
        let mut dropped = ui.input_mut(|input| input.raw.dropped_files.drain(..).next());
        if dropped.take_if(|_| !self.screen.is_idle()).is_some() {
            context.alert("leave the match before you watch a replay");
        }
        let dropped = dropped.map(|file| Route::watch_file(file.path()));
        if let Some(route) = self.screen.show(ui, context).or(dropped) {
            self.navigate(route);
        }
        self.has_quit |= self.context.wants_to_quit;
        if !ui.input(|input| input.pointer.any_down()) {
            let saved = self.context.settings.save();
            self.context.check(saved);
        }
        self.update_title();
    }

    /// The title names the screen, so the log gets each change of it.
    fn update_title(&mut self) {
        let title = format!("{} - {}", self.context.game.front.title, self.screen.name());
        if title != self.title {
            tracing::info!(title, "screen");
            self.title = title;
        }
    }

    fn navigate(&mut self, route: Route) {
        match route {
            Route::Quit => return self.has_quit = true,
            // A match must have saved itself before the menu looks for one to continue.
            Route::Menu => drop(self.context.check(self.screen.close())),
            _ => {}
        }
        let opened = self.router.open(route, &mut self.context);
        if let Some(screen) = self.context.check(opened) {
            self.context.check(self.screen.close());
            self.screen = screen;
        }
    }

    /// Draws the world under the panels. Returns whether it is animated.
    pub fn draw(&mut self, time: f64, scene: &mut Scene) -> bool {
        let is_rich = self.context.effects() == Effects::High;
        scene.set_bloom(is_rich);
        if self.screen.draw(&self.context, time, scene) {
            return true;
        }
        (self.context.game.front.poster)(scene, if is_rich { time } else { 0.0 });
        if !is_rich {
            scene.settle();
        }
        is_rich
    }

    /// The text for the window's title bar.
    pub fn title_bar(&self) -> &str {
        &self.title
    }

    /// Whether the player has quit.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Saves a local match, or leaves an online one in good order, which may take some seconds.
    pub fn close(mut self) -> Result<(), Error> {
        self.screen.close()
    }
}

fn show_alert(ui: &Ui, context: &mut AppContext) {
    let Some(text) = &context.alert else { return };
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
        context.alert = None;
    }
    context.keys.release();
}
