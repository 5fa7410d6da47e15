//! The real window: its events, and each run of the app in it.

mod backlog;
mod canvas;
mod desktop;
mod keyboard;
mod pacing;
mod recovery;
mod speaker;

use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use egui_system_font_provider::SystemFontProvider;
use gemlock_cli::Error;
use gemlock_renderer::{Color, Scene};
use gemlock_ui::App;
use gemlock_viewer::GamepadDriver;
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Fullscreen, UserAttentionType, Window, WindowId};

use self::backlog::InputBacklog;
use self::canvas::Canvas;
use self::keyboard::KeyFilter;
use self::pacing::{Demand, Pacer};
use self::recovery::{DeviceRecovery, RecoveryStep};
use self::speaker::Speaker;
use crate::{Effects, OpenGamepads, Panels, theme};

type StartApp = Box<dyn FnOnce() -> Result<App, Error>>;

/// Opens the window, then starts the app, and returns when either has ended.
pub(crate) fn run(start: StartApp, gamepads: Option<OpenGamepads>) -> Result<(), Error> {
    let events = desktop::event_loop().map_err(|error| cannot_open(display_problem(&error)))?;
    let mut runner = Runner { start: Some(start), gamepads, open: None, result: Ok(()) };
    events.run_app(&mut runner).map_err(Error::new)?;
    runner.result
}

fn cannot_open(cause: impl Display) -> Error {
    Error::new(format_args!(
        "cannot open a window: {cause}. These commands need none: simulate, replay, rules, drive, \
         relay, and host or join with --headless. --help lists all"
    ))
}

fn display_problem(error: &EventLoopError) -> String {
    let EventLoopError::Os(error) = error else { return error.to_string() };
    // winit offers the cause only as text, after a position in its own source.
    let text = error.to_string();
    let cause = text.split_once(": ").map_or(&*text, |(_, cause)| cause);
    format!("there is no display ({})", cause.trim_matches('.'))
}

struct Runner {
    start: Option<StartApp>,
    gamepads: Option<OpenGamepads>,
    open: Option<OpenWindow>,
    result: Result<(), Error>,
}

struct OpenWindow {
    /// The surface and device, or the error that lost them. Without them the app runs on undrawn.
    canvas: Result<Canvas, gemlock_renderer::Error>,
    recovery: DeviceRecovery,
    input: egui_winit::State,
    window: Arc<Window>,
    speaker: Speaker,
    gamepads: Option<Box<dyn GamepadDriver>>,
    key_filter: KeyFilter,
    backlog: InputBacklog,
    pacer: Pacer,
    scene: Scene,
    title: String,
    is_occluded: bool,
    is_fullscreen: bool,
    /// Animations count from here, so that their time never runs back when egui's context is new.
    opened: Instant,
    app: App,
}

impl Runner {
    fn settle(&mut self, events: &ActiveEventLoop, result: Result<(), Error>) {
        if result.is_err() || self.open.as_ref().is_some_and(|open| open.app.has_quit()) {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for Runner {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(start) = self.start.take() {
            let opened =
                OpenWindow::new(events, start, self.gamepads).map(|open| self.open = Some(open));
            self.settle(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if open.key_filter.admits(&event) {
            let _ = open.input.on_window_event(&open.window, &event);
        }
        match event {
            WindowEvent::Destroyed => return events.exit(),
            WindowEvent::CloseRequested => open.request_close(),
            WindowEvent::Occluded(is_occluded) => open.is_occluded = is_occluded,
            WindowEvent::MouseInput { state, .. } if state.is_pressed() => open.pacer.on_click(),
            _ => {}
        }
        // Windows runs no timer while the edge of a window is dragged, but asks for redraws.
        if event == WindowEvent::RedrawRequested {
            open.pacer.on_redraw();
            self.about_to_wait(events);
        } else {
            open.pacer.on_event();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        let shown = if Instant::now() >= open.pacer.due() { open.show(events) } else { Ok(()) };
        events.set_control_flow(ControlFlow::WaitUntil(open.pacer.due()));
        self.settle(events, shown);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let Some(open) = self.open.take() else { return };
        open.window.set_visible(false);
        if let Err(error) = open.into_app().close() {
            gemlock_cli::terminal::error(error);
        }
    }
}

impl OpenWindow {
    fn new(
        events: &ActiveEventLoop,
        start: StartApp,
        gamepads: Option<OpenGamepads>,
    ) -> Result<Self, Error> {
        let window = events.create_window(desktop::first_window(events)).map_err(cannot_open)?;
        let window = Arc::new(window);
        let canvas = Canvas::open(events, &window, true).map_err(cannot_open)?;
        let (mut app, speaker, now) = (start()?, Speaker::open(), Instant::now());
        let is_wayland = desktop::is_wayland(events);
        app.context.default_effects = suitable_effects(&canvas);
        app.context.sound_problem = speaker.problem();
        // winit reports no dropped file on Wayland.
        app.context.takes_dropped_files = !is_wayland;
        Ok(Self {
            input: new_input(&window, &canvas),
            canvas: Ok(canvas),
            recovery: DeviceRecovery::default(),
            window,
            speaker,
            gamepads: gamepads.and_then(|open| open().inspect_err(warn_of_gamepads).ok()),
            key_filter: KeyFilter::default(),
            backlog: InputBacklog::default(),
            pacer: Pacer::new(now, is_wayland),
            scene: Scene::default(),
            title: String::new(),
            is_occluded: false,
            is_fullscreen: false,
            opened: now,
            app,
        })
    }

    /// Closes the window. The app may then take seconds to leave a match in good order.
    fn into_app(self) -> App {
        self.app
    }

    /// A match asks first, and a window that is closed from the taskbar must show that question.
    fn request_close(&mut self) {
        self.app.context.wants_to_quit = true;
        if !self.window.has_focus() {
            self.window.set_minimized(false);
            self.window.request_user_attention(Some(UserAttentionType::Informational));
        }
    }

    /// Runs the app once. All but the drawing goes on while nothing can be seen.
    fn show(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        self.recover(events)?;
        let Self { window, input, app, scene, pacer, .. } = self;
        let rate = || window.current_monitor()?.refresh_rate_millihertz();
        let may_present = pacer.begin(Instant::now(), rate);
        let size: [u32; 2] = window.inner_size().into();
        let is_shown =
            !self.is_occluded && !size.contains(&0) && window.is_minimized() != Some(true);
        let draws = is_shown && may_present && self.canvas.is_ok();

        let context = input.egui_ctx().clone();
        if is_shown {
            let scale = theme::pixels_per_point(size, app.context.interface_percent());
            context.options_mut(|all| all.zoom_factor = scale / window.scale_factor() as f32);
        }
        let time = self.opened.elapsed().as_secs_f64();
        let mut raw = egui::RawInput { time: Some(time), ..input.take_egui_input(window) };
        // A gamepad reaches every program, so only the window with the focus may act on it.
        let gamepad = self.gamepads.as_mut().map(|driver| driver.poll());
        app.context.gamepad = gamepad.filter(|_| raw.focused).unwrap_or_default();
        raw.events.extend(app.gamepad_keys(&context));
        raw.events = self.backlog.pass(raw.events);
        let mut output = context.run_ui(raw, |ui| {
            #[cfg(target_os = "macos")]
            desktop::hide_on_request(events, ui.ctx());
            app.show(ui);
        });
        input.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        let volume = app.context.volume_percent();
        self.speaker.play(&mut app.context.sounds, volume);

        let mut demand = Demand::Idle;
        if draws {
            scene.reset(size[0], size[1], Color::BLACK);
            if app.draw(time, scene) || context.has_requested_repaint() {
                demand = Demand::Animation;
            }
        } else {
            output.shapes.clear();
        }
        if !self.backlog.is_empty() {
            demand = Demand::Input;
        }
        let has_presented = self.present(Panels::new(&context, output), draws)?;
        if self.pacer.end(demand, has_presented) {
            self.window.request_redraw();
        }
        self.apply_style();
        Ok(())
    }

    /// Returns whether a frame went to the screen.
    fn present(&mut self, panels: Panels, draws: bool) -> Result<bool, Error> {
        let Ok(canvas) = &mut self.canvas else { return Ok(false) };
        match canvas.present(self.input.egui_ctx(), panels, &self.scene, draws) {
            Ok(true) => {
                self.recovery.on_present(canvas.is_software);
                Ok(true)
            }
            Ok(false) => Ok(false),
            Err(error @ gemlock_renderer::Error::Device(_)) => {
                tracing::warn!(%error, "the graphics device has failed");
                gemlock_cli::terminal::warn(&error);
                if let Ok(failed) = std::mem::replace(&mut self.canvas, Err(error)) {
                    failed.discard();
                }
                Ok(false)
            }
            Err(error) => Err(Error::new(error)),
        }
    }

    /// Opens another device, if the last has failed and it is time to try.
    fn recover(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let Err(cause) = &self.canvas else { return Ok(()) };
        self.canvas = match self.recovery.poll(Instant::now()) {
            RecoveryStep::Wait => return Ok(()),
            RecoveryStep::GiveUp => {
                return Err(Error::new(format_args!("cannot draw any more: {cause}")));
            }
            RecoveryStep::Open { accepts_software } => {
                Canvas::open(events, &self.window, accepts_software)
            }
        };
        if let Ok(canvas) = &self.canvas {
            // egui's textures went with the old device. A key that came up meanwhile must not stick.
            let unread = self.input.egui_input_mut().take();
            self.input = new_input(&self.window, canvas);
            *self.input.egui_input_mut() = unread;
            self.input.set_max_texture_side(canvas.max_texture_side() as usize);
            self.app.context.default_effects = suitable_effects(canvas);
        }
        Ok(())
    }

    fn apply_style(&mut self) {
        let (title, is_fullscreen) = (self.app.title_bar(), self.app.context.is_fullscreen());
        if self.title != title {
            self.window.set_title(title);
            self.title = title.to_owned();
        }
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            self.window.set_fullscreen(is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }
}

fn warn_of_gamepads(problem: &impl Display) {
    tracing::warn!(%problem, "gamepads cannot be read");
    gemlock_cli::terminal::warn(format_args!("gamepads cannot be read: {problem}"));
}

fn suitable_effects(canvas: &Canvas) -> Effects {
    if canvas.is_software { Effects::Low } else { Effects::High }
}

/// A new egui context, and what feeds it. It serves one canvas.
fn new_input(window: &Window, canvas: &Canvas) -> egui_winit::State {
    let context = egui::Context::default();
    theme::apply(&context);
    context.add_font_provider(Arc::new(SystemFontProvider::new()));
    let (scale, side) = (window.scale_factor() as f32, canvas.max_texture_side() as usize);
    egui_winit::State::new(context, egui::ViewportId::ROOT, window, Some(scale), None, Some(side))
}
