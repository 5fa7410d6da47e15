//! The real window: its events, and the pace of its pictures.

mod backlog;
mod canvas;
mod speaker;

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gemlock_cli::Error;
use gemlock_renderer::{Color, Scene};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use self::backlog::Backlog;
use self::canvas::Canvas;
use self::speaker::Speaker;
use crate::app::App;
use crate::{Effects, Panels, theme};

/// A window that is hidden, or has nothing moving in it, still looks at its match or lobby so often.
const IDLE: Duration = Duration::from_millis(100);

type Start = Box<dyn FnOnce() -> Result<App, Error>>;

/// Opens the window, then starts the app, and returns when either has ended.
pub(crate) fn run(start: Start) -> Result<(), Error> {
    let events = EventLoop::new().map_err(|error| cannot_open(display_problem(&error)))?;
    let mut runner = Runner { start: Some(start), open: None, result: Ok(()) };
    events.run_app(&mut runner).map_err(Error::new)?;
    runner.result
}

fn cannot_open(cause: impl Display) -> Error {
    Error::new(format_args!(
        "cannot open a window: {cause}. These commands need none: simulate, replay, rules, drive, \
         relay, and host or join with --headless. `gemlock --help` lists all"
    ))
}

/// winit puts the place in its own source before the cause.
fn display_problem(error: &impl Display) -> String {
    let text = error.to_string();
    let cause = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    format!("there is no display ({})", cause.map_or(&*text, |(_, cause)| cause).trim_matches('.'))
}

struct Runner {
    start: Option<Start>,
    open: Option<Open>,
    result: Result<(), Error>,
}

/// The window goes before the app, which may take seconds to leave a match in good order.
struct Open {
    canvas: Canvas,
    window: Arc<Window>,
    speaker: Speaker,
    backlog: Backlog,
    scene: Scene,
    title: String,
    is_hidden: bool,
    is_fullscreen: bool,
    /// When the last picture was begun, and when the next is due.
    last: Instant,
    due: Instant,
    app: App,
}

impl Runner {
    fn settle(&mut self, events: &ActiveEventLoop, result: Result<(), Error>) {
        if result.is_err() || self.open.as_ref().is_some_and(|open| open.app.has_quit) {
            self.result = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for Runner {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(start) = self.start.take() {
            let opened = Open::new(events, start).map(|open| self.open = Some(open));
            self.settle(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        let _ = open.canvas.input.on_window_event(&open.window, &event);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return events.exit(),
            WindowEvent::Occluded(is_hidden) => open.is_hidden = is_hidden,
            _ => {}
        }
        open.due = open.due.min(open.last + open.period());
        // Windows runs no timer while the edge of a window is dragged, but asks for pictures.
        if event == WindowEvent::RedrawRequested {
            self.about_to_wait(events);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        let shown = if Instant::now() >= open.due { open.show(events) } else { Ok(()) };
        events.set_control_flow(ControlFlow::WaitUntil(open.due));
        self.settle(events, shown);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open.take().inspect(|open| open.window.set_visible(false));
    }
}

impl Open {
    fn new(events: &ActiveEventLoop, start: Start) -> Result<Self, Error> {
        let size = LogicalSize::new(theme::LEAST_SIZE.x, theme::LEAST_SIZE.y);
        let attributes = Window::default_attributes().with_title("Gemlock").with_inner_size(size);
        let window = Arc::new(events.create_window(attributes).map_err(cannot_open)?);
        let canvas = Canvas::new(events, &window).map_err(cannot_open)?;
        let (mut app, speaker, now) = (start()?, Speaker::open(), Instant::now());
        app.desk.default_effects = if canvas.is_software { Effects::Low } else { Effects::High };
        app.desk.silence = speaker.problem();
        Ok(Self {
            canvas,
            window,
            speaker,
            backlog: Backlog::default(),
            scene: Scene::default(),
            title: String::new(),
            is_hidden: false,
            is_fullscreen: false,
            last: now,
            due: now,
            app,
        })
    }

    /// A little under the display's, so that it sets the pace wherever it holds a picture back.
    fn period(&self) -> Duration {
        self.canvas.refresh_period.mul_f32(0.9)
    }

    fn show(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        self.last = Instant::now();
        if self.canvas.is_lost() {
            self.canvas.release();
            self.canvas = Canvas::new(events, &self.window).map_err(cannot_open)?;
        }
        let Self { canvas, window, app, scene, .. } = self;
        let size: [u32; 2] = window.inner_size().into();
        let is_visible =
            !self.is_hidden && !size.contains(&0) && window.is_minimized() != Some(true);
        let context = canvas.input.egui_ctx().clone();
        if is_visible {
            let scale =
                theme::pixels_per_point(size, app.desk.settings.value.interface_percent.get());
            context.options_mut(|all| all.zoom_factor = scale / window.scale_factor() as f32);
        }
        let mut input = canvas.input.take_egui_input(window);
        input.events = self.backlog.pass(input.events);
        let mut output = context.run_ui(input, |ui| app.show(ui));
        canvas.input.handle_platform_output(window, std::mem::take(&mut output.platform_output));

        let panels = Panels::new(&context, output);
        scene.reset(size[0], size[1], Color::BLACK);
        let is_moving = is_visible && app.draw(context.input(|input| input.time), scene);
        canvas.present(panels, scene, is_visible).map_err(Error::new)?;

        self.speaker.play(&mut app.desk.sounds, app.desk.settings.value.volume_percent.get());
        let is_eager =
            is_moving || !self.backlog.is_empty() || is_visible && context.has_requested_repaint();
        self.due = self.last + if is_eager { self.period() } else { IDLE };
        self.dress();
        Ok(())
    }

    fn dress(&mut self) {
        let (title, is_fullscreen) =
            (self.app.title_bar(), self.app.desk.settings.value.fullscreen);
        if self.title != title {
            self.window.set_title(&title);
            self.title = title;
        }
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            self.window.set_fullscreen(is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }
}
