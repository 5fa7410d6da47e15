//! A match's figures over time.

use egui::Ui;
use egui_plot::{GridMark, HoverPosition, Line, Plot, VLine};
use gemlock_core::{Frame, Game, Lineup, Seat};

use crate::{Chronicle, Commentator, Reading, theme};

/// One graph at a time, with a line for each player.
#[derive(Default)]
pub struct Graphs {
    /// The index of the measure that is shown. One past the last means actions a minute.
    selected: usize,
    /// The seat whose line is bold.
    pub emphasis: Option<Seat>,
    /// The frame that is marked with a vertical line.
    pub(crate) cursor: Option<Frame>,
    /// Samples after this frame are hidden.
    pub(crate) horizon: Option<Frame>,
}

impl Graphs {
    /// Fills `ui`. `names` must already be escaped for display. Returns the frame that was clicked.
    pub fn show<C: Commentator>(
        &mut self,
        ui: &mut Ui,
        chronicle: &Chronicle<C>,
        names: &[String],
        lineup: &Lineup,
    ) -> Option<Frame> {
        ui.horizontal(|ui| {
            let titles = C::MEASURES.iter().map(|measure| measure.name).chain(["actions_a_minute"]);
            for (index, name) in titles.enumerate() {
                ui.selectable_value(
                    &mut self.selected,
                    index,
                    gemlock_text::sentence(&name.replace('_', " ")),
                );
            }
        });
        let minute = f64::from(60 * C::Game::TICK_RATE);
        let clock = |minutes: f64| Frame((minutes * 60.0).round() as u32).clock(1);
        let number = |mark: GridMark, _: &_| match mark.value {
            value if value < 0.0 || value.fract() != 0.0 => String::new(),
            value => theme::grouped(value as u64),
        };
        let label = |hover: &HoverPosition<'_>| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } if !plot_name.is_empty() => {
                Some(format!(
                    "{plot_name}: {} at {}",
                    theme::grouped(position.y as u64),
                    clock(position.x)
                ))
            }
            _ => None,
        };
        let plot =
            Plot::new(("graph", self.selected)).label_formatter(label).include_y(0).include_x(0.2);
        let plot =
            plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
        let plot =
            plot.x_axis_formatter(
                |mark, _| if mark.value < 0.0 { String::new() } else { clock(mark.value) },
            );
        let shown = plot
            .y_axis_formatter(number)
            .y_axis_min_width(44.0)
            .grid_color(theme::EDGE)
            .show(ui, |plot| {
                for (seat, name) in Seat::all(names.len()).zip(names) {
                    let all = chronicle.readings(seat);
                    let known =
                        all.partition_point(|it| self.horizon.is_none_or(|last| it.frame <= last));
                    let point = |(index, it): (usize, &Reading)| {
                        let value = it.values.get(self.selected).copied();
                        [
                            f64::from(it.frame.0) / minute,
                            value.unwrap_or_else(|| actions_per_minute(&all[..=index], minute)),
                        ]
                    };
                    let line = Line::new(
                        name,
                        all[..known].iter().enumerate().map(point).collect::<Vec<_>>(),
                    );
                    let width = if Some(seat) == self.emphasis { 3.0 } else { 1.5 };
                    plot.line(line.color(theme::player(lineup, seat)).width(width));
                }
                if let Some(now) = self.cursor {
                    plot.vline(VLine::new("", f64::from(now.0) / minute).color(theme::TEXT));
                }
                plot.pointer_coordinate()
            });
        shown.inner.filter(|_| shown.response.clicked()).map(|at| Frame((at.x * minute) as u32))
    }
}

/// Actions a minute, over the minute up to the last sample. `minute` is its length in frames.
fn actions_per_minute(readings: &[Reading], minute: f64) -> f64 {
    let Some((last, earlier)) = readings.split_last() else { return 0.0 };
    let since =
        earlier.iter().rfind(|it| f64::from(last.frame - it.frame) >= minute).or(earlier.first());
    since.map_or(0.0, |since| {
        f64::from(last.actions - since.actions) * minute / f64::from(last.frame - since.frame)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn actions_are_counted_over_the_last_minute() {
        let readings = [(0, 0), (900, 40), (1800, 50), (2700, 52)];
        let readings = readings.map(|(frame, actions)| Reading {
            frame: Frame(frame),
            actions,
            values: Vec::new(),
        });
        assert_eq!(
            [1, 2, 3, 4].map(|known| actions_per_minute(&readings[..known], 1800.0)),
            [0.0, 80.0, 50.0, 12.0]
        );
    }
}
