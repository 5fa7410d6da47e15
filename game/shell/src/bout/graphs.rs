//! The course of a match, read from its replay.

use std::path::Path;
use std::thread::{self, JoinHandle};

use egui::Ui;
use egui_plot::{GridMark, HoverPosition, Line, Plot};
use gemlock_cli::{Error, ReplayFile, terminal};
use gemlock_core::replay::Playback;
use gemlock_core::{Frame, Game, Seat, Setup};

use crate::{Interface, theme};

/// Each line has about so many points.
const SAMPLES: u32 = 240;

/// One figure: for each seat, its value by the minute.
struct Graph {
    name: &'static str,
    lines: Vec<Vec<[f64; 2]>>,
}

pub(super) struct Graphs {
    reading: Option<JoinHandle<Result<Vec<Graph>, Error>>>,
    graphs: Result<Vec<Graph>, Error>,
    chosen: usize,
}

impl Graphs {
    pub(super) fn read<I: Interface>(replay: Option<&Path>) -> Self {
        let reading =
            replay.map(Path::to_owned).map(|path| thread::spawn(move || measure::<I>(&path)));
        Self { reading, graphs: Err(Error::new("the match was not recorded")), chosen: 0 }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, setup: &Setup, own: Option<Seat>) {
        if let Some(done) = self.reading.take_if(|thread| thread.is_finished()) {
            self.graphs = done.join().unwrap_or_else(|_| Err(Error::new("its replay has crashed")));
        }
        let graphs = match &self.graphs {
            _ if self.reading.is_some() => return drop(ui.weak("Reading the replay…")),
            Err(error) => return drop(ui.weak(format!("There are no graphs: {error}"))),
            Ok(graphs) => graphs,
        };
        ui.horizontal(|ui| {
            for (index, graph) in graphs.iter().enumerate() {
                ui.selectable_value(&mut self.chosen, index, graph.name);
            }
        });
        let Some(graph) = graphs.get(self.chosen) else { return };
        let clock = |mark: GridMark, _: &_| Frame((mark.value * 60.0).round() as u32).clock(1);
        let number = |mark: GridMark, _: &_| theme::grouped(mark.value as u64);
        let label = |hover: &HoverPosition<'_>| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}: {}", theme::grouped(position.y as u64)))
            }
            HoverPosition::Elsewhere { .. } => None,
        };
        let plot = Plot::new(graph.name)
            .label_formatter(label)
            .include_y(0)
            .allow_drag(false)
            .allow_zoom(false);
        let plot = plot.allow_scroll(false).allow_boxed_zoom(false).grid_color(theme::EDGE);
        plot.x_axis_formatter(clock).y_axis_formatter(number).y_axis_min_width(44.0).show(
            ui,
            |plot| {
                for (seat, points) in Seat::all(graph.lines.len()).zip(&graph.lines) {
                    let line = Line::new(
                        terminal::escape(&setup.players[seat.index()].name),
                        points.clone(),
                    );
                    let width = if Some(seat) == own { 3.0 } else { 1.5 };
                    plot.line(line.color(theme::seat(seat)).width(width));
                }
            },
        );
    }
}

fn measure<I: Interface>(path: &Path) -> Result<Vec<Graph>, Error> {
    let file = ReplayFile::open(path)?;
    let mut playback = Playback::<I::Game>::new(file.replay())?;
    let (last, players) = (file.replay().frames(), playback.world().players());
    let graph = |(name, _)| Graph { name, lines: vec![Vec::new(); players] };
    let mut graphs: Vec<_> = I::measure(playback.world(), Seat(0)).into_iter().map(graph).collect();
    let mut has_ended = vec![false; players];
    for sample in 0..=u64::from(SAMPLES) {
        playback.advance_to(Frame((u64::from(last.0) * sample / u64::from(SAMPLES)) as u32));
        let world = playback.world();
        let minute = f64::from(world.frame().0) / f64::from(60 * I::Game::TICK_RATE);
        for seat in Seat::all(players) {
            if !std::mem::replace(&mut has_ended[seat.index()], world.is_out(seat)) {
                for (graph, (_, value)) in graphs.iter_mut().zip(I::measure(world, seat)) {
                    graph.lines[seat.index()].push([minute, value]);
                }
            }
        }
    }
    Ok(graphs)
}
