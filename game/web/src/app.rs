//! The canvas: the world in a texture, with egui's panels over it.

use eframe::egui_wgpu::RenderState;
use egui::{Align2, Area, Color32, Id, Rect, RichText, TextureId, Ui, pos2};
use gemlock_core::replay::Replay;
use gemlock_renderer::{Color, Scene};
use gemlock_text::{escape, sentence};
use gemlock_viewer::{Effects, Painter, Scenery, Supply, theme};

use crate::page;
use crate::show::{Show, Title};
use crate::tuner::Tuner;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

struct App {
    titles: Vec<Title>,
    gpu: RenderState,
    scenery: Scenery,
    scene: Scene,
    world: (wgpu::TextureView, TextureId),
    tuner: Option<Tuner>,
    show: Option<Box<dyn Show>>,
    /// What there is to say while there is no match to show.
    waiting: String,
    failure: Option<String>,
}

pub(crate) async fn start(titles: Vec<Title>) {
    let Some(canvas) = page::canvas() else { return };
    let options = eframe::WebOptions { dithering: false, ..Default::default() };
    let create: eframe::AppCreator<'_> =
        Box::new(|context| Ok(Box::new(App::new(titles, context)?)));
    if let Err(error) = eframe::WebRunner::new().start(canvas, options, create).await {
        let cause = error.as_string().unwrap_or_default();
        page::tell(
            &format!("The viewer needs WebGPU or WebGL2, and this browser offers neither. {cause}"),
            true,
        );
    }
}

impl App {
    fn new(
        titles: Vec<Title>,
        context: &eframe::CreationContext<'_>,
    ) -> Result<Self, gemlock_renderer::Error> {
        let gpu = context.wgpu_render_state.clone().ok_or(gemlock_renderer::Error::NoAdapter)?;
        let mut panels = gpu.renderer.write();
        let scenery = Scenery::new(&gpu.device, &gpu.queue, FORMAT, &mut panels)?;
        let target = Painter::target(&gpu.device, FORMAT, [1, 1]);
        let id = panels.register_native_texture(&gpu.device, &target, wgpu::FilterMode::Linear);
        drop(panels);
        theme::apply(&context.egui_ctx);
        page::name_backend(if gpu.adapter.get_info().backend == wgpu::Backend::Gl {
            "WebGL2"
        } else {
            "WebGPU"
        });
        Ok(Self {
            titles,
            gpu,
            scenery,
            scene: Scene::default(),
            world: (target, id),
            tuner: page::parameter("watch")
                .map(|url| Tuner::follow(&url, context.egui_ctx.clone())),
            show: None,
            waiting: "Drop a replay here".into(),
            failure: None,
        })
    }

    fn receive(&mut self) -> Result<(), String> {
        let Some(tuner) = &self.tuner else { return Ok(()) };
        match (tuner.take()?, &mut self.show) {
            ((bytes, supply), Some(show)) => return show.extend(&bytes, supply),
            ((bytes, Supply::Open(status)), None) if bytes.is_empty() => {
                self.waiting =
                    status.explain(None).unwrap_or_else(|| "Waiting for the match…".into());
            }
            ((bytes, supply), None) => {
                let replay = Replay::from_bytes(bytes).map_err(|error| error.to_string())?;
                let game = &replay.setup().game;
                let title = self.titles.iter().find(|title| title.name == game);
                let open = title.ok_or_else(|| format!("this viewer has no game {game:?}"))?.open;
                self.show = Some(open(replay, supply, tuner)?);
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
        page::tell(&text, false);
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Some(file) = ui.input_mut(|input| input.raw.dropped_files.drain(..).next()) {
            (self.tuner, self.show, self.failure) =
                (Some(Tuner::read(file, ui.ctx().clone())), None, None);
        }
        if let Err(failure) = self.receive() {
            self.show
                .iter_mut()
                .for_each(|show| _ = show.extend(&[], Supply::Lost(failure.clone())));
            (self.tuner, self.failure) = (None, Some(failure));
        }
        self.prepare(ui);
        let is_software = self.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        self.scene.set_bloom(!is_software);
        match &mut self.show {
            Some(show) => show.show(
                ui,
                &mut self.scene,
                if is_software { Effects::Low } else { Effects::High },
            ),
            None => {
                (self.titles[0].poster)(&mut self.scene, 0.0);
                self.show_message(ui, self.failure.as_ref().unwrap_or(&self.waiting));
            }
        }
        if let Err(error) = self.scenery.paint(ui.ctx(), &self.scene, &self.world.0) {
            page::tell(&sentence(&error.to_string()), true);
        }
    }
}
