//! The chances over time, as a band for each side.

use egui::{
    Align2, Color32, FontId, Grid, Mesh, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, pos2,
};
use gemlock_core::review::{Chance, Chances};
use gemlock_core::{Frame, Seat};
use gemlock_text::{escape, sentence};

use super::ReviewContext;
use crate::theme;

/// The room for the labels of the axes.
const AXIS_WIDTH: f32 = 34.0;
const AXIS_HEIGHT: f32 = 15.0;
/// The least distance between two labels of chapters.
const LABEL_PITCH: f32 = 26.0;
const MARKER_RADIUS: f32 = 7.5;

/// The players who win together.
struct Side {
    /// One of them.
    seat: Seat,
    name: String,
    color: Color32,
}

impl Side {
    fn chance(&self, chances: &Chances) -> Chance {
        chances.seats.get(self.seat.index()).copied().unwrap_or_default()
    }
}

/// The sides, with that of the selected seat first.
fn sides(context: &ReviewContext<'_>) -> Vec<Side> {
    let lineup = context.lineup;
    let mut sides = Vec::<Side>::new();
    for seat in [context.seat].into_iter().chain(Seat::all(context.names.len())) {
        let is_ally = |side: &Side| {
            let team = lineup.team_of(seat);
            context.is_cooperative
                || side.seat == seat
                || team.is_some() && team == lineup.team_of(side.seat)
        };
        if sides.iter().any(is_ally) {
            continue;
        }
        let name = match lineup.team_name(seat) {
            Some(team) => escape(theme::title(team)),
            None if context.is_cooperative && context.names.len() > 1 => "Everyone".into(),
            None => context.names[seat.index()].clone(),
        };
        sides.push(Side { seat, name, color: theme::player(lineup, seat) });
    }
    sides
}

/// Fills `ui`. Returns the frame that was clicked.
pub(super) fn show(
    ui: &mut Ui,
    context: &ReviewContext<'_>,
    cursor: Option<Frame>,
) -> Option<Frame> {
    ui.label(theme::caption(&format!("Chance of winning, by {}", context.review.chapter_name)));
    let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::click());
    let plot = Rect::from_min_max(
        pos2(whole.left() + AXIS_WIDTH, whole.top() + MARKER_RADIUS),
        pos2(whole.right(), whole.bottom() - AXIS_HEIGHT),
    );
    let all = &context.review.chances;
    let known = &all[..all.partition_point(|it| it.frame <= context.horizon)];
    let span = context.horizon.0.max(1) as f32;
    let x_of = |frame: Frame| plot.left() + plot.width() * (frame.0 as f32 / span).min(1.0);
    let sides = sides(context);

    ui.painter().rect_filled(plot, 0, theme::BACKDROP);
    paint_bands(ui, plot, &sides, known, x_of);
    paint_axes(ui, plot, known, x_of);
    let points = context.review.turning_points.iter().filter(|it| it.frame <= context.horizon);
    for (index, point) in points.enumerate() {
        let x = x_of(point.frame).min(plot.right() - 1.0);
        ui.painter().vline(x, plot.y_range(), Stroke::new(1.0, theme::TEXT.gamma_multiply(0.5)));
        paint_marker(ui, pos2(x, plot.top()), index);
    }
    if let Some(cursor) = cursor {
        ui.painter().vline(x_of(cursor), plot.y_range(), Stroke::new(2.0, theme::TEXT));
    }

    let response = response.accessible_name("Chances");
    let x = response.hover_pos()?.x;
    let distance = |it: &&Chances| (x_of(it.frame) - x).abs() as u32;
    let nearest = known.iter().min_by_key(distance)?;
    ui.painter().vline(x_of(nearest.frame), plot.y_range(), Stroke::new(1.0, theme::ACCENT));
    let response = response.on_hover_ui_at_pointer(|ui| show_tooltip(ui, context, &sides, nearest));
    let share = ((x - plot.left()) / plot.width()).clamp(0.0, 1.0);
    response.clicked().then_some(Frame((share * span) as u32))
}

/// Stacks the bands from the bottom. The first is the brightest.
fn paint_bands(
    ui: &Ui,
    plot: Rect,
    sides: &[Side],
    known: &[Chances],
    x_of: impl Fn(Frame) -> f32,
) {
    let mut floor: Vec<_> = known.iter().map(|it| pos2(x_of(it.frame), plot.bottom())).collect();
    let mut labels = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        let below = floor.clone();
        let fill = theme::BACKDROP.lerp_to_gamma(side.color, if index == 0 { 0.75 } else { 0.45 });
        let mut mesh = Mesh::default();
        for (point, chances) in floor.iter_mut().zip(known) {
            let share = f32::from(side.chance(chances).0) / f32::from(Chance::CERTAIN.0);
            mesh.colored_vertex(*point, fill);
            point.y = (point.y - share * plot.height()).max(plot.top());
            mesh.colored_vertex(*point, fill);
            if let Some(first) = (mesh.vertices.len() as u32).checked_sub(4) {
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first + 1, first + 2, first + 3);
            }
        }
        ui.painter().add(mesh);
        labels.extend(label(ui, side, &below, &floor));
        if index > 0 {
            ui.painter().line(floor.clone(), Stroke::new(1.0, theme::BACKDROP));
        }
    }
    let own = known.iter().filter_map(|it| {
        let share = f32::from(sides.first()?.chance(it).0) / f32::from(Chance::CERTAIN.0);
        Some(pos2(x_of(it.frame), plot.bottom() - share.min(1.0) * plot.height()))
    });
    ui.painter().line(own.collect(), Stroke::new(1.5, theme::TEXT));
    ui.painter().extend(labels);
}

/// A side's name, where its band has most room for it. `None` if it fits nowhere.
fn label(ui: &Ui, side: &Side, floor: &[Pos2], ceiling: &[Pos2]) -> Option<Shape> {
    let text =
        ui.painter().layout_no_wrap(side.name.clone(), FontId::proportional(11.0), theme::TEXT);
    let room = |first: usize| {
        let left = floor[first].x + 4.0;
        let last = floor.iter().position(|it| it.x >= left + text.size().x + 4.0)?;
        let bottom = floor[first..=last].iter().map(|it| it.y).fold(f32::MAX, f32::min);
        let top = ceiling[first..=last].iter().map(|it| it.y).fold(f32::MIN, f32::max);
        Some((bottom - top, pos2(left, (top + bottom - text.size().y) / 2.0)))
    };
    let (height, corner) = (0..floor.len()).filter_map(room).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (height >= text.size().y - 2.0).then(|| Shape::galley(corner, text, theme::TEXT))
}

fn paint_axes(ui: &Ui, plot: Rect, known: &[Chances], x_of: impl Fn(Frame) -> f32) {
    let (painter, font) = (ui.painter(), FontId::proportional(11.0));
    for (label, y) in [("100%", plot.top()), ("50%", plot.center().y), ("0%", plot.bottom())] {
        let at = pos2(plot.left() - 4.0, y);
        painter.text(at, Align2::RIGHT_CENTER, label, font.clone(), theme::MUTED);
    }
    painter.hline(plot.x_range(), plot.center().y, (1.0, theme::TEXT.gamma_multiply(0.2)));
    let mut free_from = plot.left() + LABEL_PITCH / 2.0;
    let pitch = if known.len() > 12 { 5 } else { 1 };
    for chances in known.iter().filter(|it| it.chapter.is_multiple_of(pitch)) {
        let at = pos2(x_of(chances.frame), plot.bottom() + 2.0);
        if at.x >= free_from {
            painter.text(at, Align2::CENTER_TOP, chances.chapter, font.clone(), theme::MUTED);
            free_from = at.x + LABEL_PITCH;
        }
    }
}

/// The number of the turning point with this index, in a disc.
pub(super) fn paint_marker(ui: &Ui, centre: Pos2, index: usize) {
    ui.painter().circle(centre, MARKER_RADIUS, theme::CARD, Stroke::new(1.0, theme::MUTED));
    let font = FontId::proportional(10.5);
    ui.painter().text(centre, Align2::CENTER_CENTER, index + 1, font, theme::TEXT);
}

fn show_tooltip(ui: &mut Ui, context: &ReviewContext<'_>, sides: &[Side], chances: &Chances) {
    let clock = chances.frame.clock(context.tick_rate);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.strong(match chances.chapter {
        0 => "At the start".into(),
        chapter => {
            sentence(&format!("after {} {chapter}, at {clock}", context.review.chapter_name))
        }
    });
    let mut sides: Vec<_> = sides.iter().collect();
    sides.sort_by_key(|side| std::cmp::Reverse(side.chance(chances)));
    Grid::new("chances").min_row_height(14.0).spacing([12.0, 2.0]).show(ui, |ui| {
        for side in sides {
            ui.label(RichText::new(&side.name).color(side.color));
            ui.label(side.chance(chances).to_string());
            ui.end_row();
        }
    });
}
