//! The canvas: the world in a texture, with egui's panels over it.

use eframe::egui_wgpu::RenderState;
use egui::{Align2, Area, Color32, Id, Rect, RichText, TextureId, Ui, pos2};
use gemlock_core::replay::Replay;
use gemlock_renderer::{Color, Scene};
use gemlock_runtime::GameTable;
use gemlock_text::{escape, sentence};
use gemlock_viewer::{Effects, Painter, Scenery, StreamState, theme};

use crate::loader::ReplayLoader;
use crate::page;
use crate::viewer::{AnyViewer, WebGame};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

struct App {
    games: GameTable<WebGame>,
    gpu: RenderState,
    scenery: Scenery,
    scene: Scene,
    world: (wgpu::TextureView, TextureId),
    loader: Option<ReplayLoader>,
    viewer: Option<Box<dyn AnyViewer>>,
    /// The message that is shown while there is no match.
    waiting: String,
    failure: Option<String>,
}

pub(crate) async fn start(games: GameTable<WebGame>) {
    let Some(canvas) = page::canvas() else { return };
    let options = eframe::WebOptions { dithering: false, ..Default::default() };
    let create: eframe::AppCreator<'_> =
        Box::new(|context| Ok(Box::new(App::new(games, context)?)));
    if let Err(error) = eframe::WebRunner::new().start(canvas, options, create).await {
        let cause = error.as_string().unwrap_or_default();
        page::set_status(
            &format!("The viewer needs WebGPU or WebGL2, and this browser offers neither. {cause}"),
            true,
        );
    }
}

impl App {
    fn new(
        games: GameTable<WebGame>,
        context: &eframe::CreationContext<'_>,
    ) -> Result<Self, gemlock_renderer::Error> {
        let gpu = context.wgpu_render_state.clone().ok_or(gemlock_renderer::Error::NoAdapter)?;
        let mut panels = gpu.renderer.write();
        let scenery = Scenery::new(&gpu.device, &gpu.queue, FORMAT, &mut panels)?;
        let target = Painter::target(&gpu.device, FORMAT, [1, 1]);
        let id = panels.register_native_texture(&gpu.device, &target, wgpu::FilterMode::Linear);
        drop(panels);
        theme::apply(&context.egui_ctx);
        page::set_backend(if gpu.adapter.get_info().backend == wgpu::Backend::Gl {
            "WebGL2"
        } else {
            "WebGPU"
        });
        Ok(Self {
            games,
            gpu,
            scenery,
            scene: Scene::default(),
            world: (target, id),
            loader: page::parameter("watch")
                .map(|url| ReplayLoader::follow(&url, context.egui_ctx.clone())),
            viewer: None,
            waiting: "Drop a replay here".into(),
            failure: None,
        })
    }

    fn receive(&mut self) -> Result<(), String> {
        let Some(loader) = &self.loader else { return Ok(()) };
        match (loader.take()?, &mut self.viewer) {
            ((bytes, stream_state), Some(viewer)) => return viewer.extend(&bytes, stream_state),
            ((bytes, StreamState::Open(status)), None) if bytes.is_empty() => {
                self.waiting =
                    status.explain(None).unwrap_or_else(|| "Waiting for the match…".into());
            }
            ((bytes, stream_state), None) => {
                let replay = Replay::from_bytes(bytes).map_err(|error| error.to_string())?;
                let game = self.games.find(Some(&replay.setup().game));
                let open = game.map_err(|error| error.to_string())?.front.open;
                self.viewer = Some(open(replay, stream_state, loader)?);
            }
        }
        Ok(())
    }

    /// Starts an empty scene of the canvas's size, and lays its texture under the panels.
    fn prepare(&mut self, ui: &Ui) {
        let (whole, most) =
            (ui.ctx().content_rect(), self.gpu.device.limits().max_texture_dimension_2d);
        let size = <[f32; 2]>::from(whole.size() * ui.pixels_per_point())
            .map(|side| (side.round() as u32).clamp(1, most));
        if size != self.scene.size() {
            let (device, (target, id)) = (&self.gpu.device, &mut self.world);
            *target = Painter::target(device, FORMAT, size);
            self.gpu.renderer.write().update_egui_texture_from_wgpu_texture(
                device,
                target,
                wgpu::FilterMode::Linear,
                *id,
            );
        }
        let native = ui.ctx().native_pixels_per_point().unwrap_or(1.0);
        let zoom = theme::pixels_per_point(size, 100) / native;
        if ui.ctx().zoom_factor() != zoom {
            ui.ctx().set_zoom_factor(zoom);
        }
        self.scene.reset(size[0], size[1], Color::BLACK);
        ui.painter().image(
            self.world.1,
            whole,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }

    fn show_message(&self, ui: &Ui, text: &str) {
        let text = sentence(&escape(text));
        Area::new(Id::unique("message")).anchor(Align2::LEFT_CENTER, [70.0, 0.0]).show(ui.ctx(), |ui| {
            theme::card().inner_margin(20).show(ui, |ui| {
                ui.set_width(400.0);
                ui.label(theme::caption("Gemlock viewer").color(theme::ACCENT));
                ui.label(RichText::new(&text).size(20.0));
                ui.weak("A dropped file stays on your computer. For a link, add ?watch= and the URL of a replay or a broadcast.");
            });
        });
        page::set_status(&text, false);
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Some(file) = ui.input_mut(|input| input.raw.dropped_files.drain(..).next()) {
            self.loader = Some(ReplayLoader::read(file, ui.ctx().clone()));
            self.viewer = None;
            self.failure = None;
        }
        if let Err(failure) = self.receive() {
            if let Some(viewer) = &mut self.viewer {
                let _ = viewer.extend(&[], StreamState::Lost(failure.clone()));
            }
            self.loader = None;
            self.failure = Some(failure);
        }
        self.prepare(ui);
        let is_software = self.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        self.scene.set_bloom(!is_software);
        match &mut self.viewer {
            Some(viewer) => viewer.show(
                ui,
                &mut self.scene,
                if is_software { Effects::Low } else { Effects::High },
            ),
            None => {
                (self.games.all()[0].front.poster)(&mut self.scene, 0.0);
                self.show_message(ui, self.failure.as_ref().unwrap_or(&self.waiting));
            }
        }
        if let Err(error) = self.scenery.paint(ui.ctx(), &self.scene, &self.world.0) {
            page::set_status(&sentence(&error.to_string()), true);
        }
    }
}
