//! What a duel adds: the rivals' progress, and all boards side by side.

use gemlock_core::Seat;
use gemlock_frontier::state::Phase;
use gemlock_frontier::{Frontier, TICK_RATE};
use gemlock_renderer::{Align, Color, Rect, vec2};
use gemlock_viewer::{Focus, Showing, theme};

use super::{Act, Canvas, MIDDLE, Mind, RIGHT, Table, board, centred, strip};
use crate::words;

/// The right panel of one player's screen.
pub(super) fn draw_race(canvas: &mut Canvas<'_>, table: &Table<'_>) {
    canvas.text(
        &table.mind.names[table.seat.index()],
        vec2(20.0, 30.0),
        canvas.heading(22.0).max_width(600.0),
    );
    for seat in Seat::all(table.mind.names.len()) {
        let row = strip(RIGHT, 116.0 + 56.0 * f32::from(seat.0), 48.0);
        canvas.spot(row, Some(Act::Watch(Focus::Seat(seat))));
        draw_standing(canvas, &Table::new(table.showing, table.mind, seat), row);
    }
    canvas.button(strip(RIGHT, 584.0, 36.0), "All boards", Act::Watch(Focus::All), None);
    draw_verdict(canvas, table, MIDDLE);
}

pub(super) fn draw_all(canvas: &mut Canvas<'_>, mind: &Mind, showing: &Showing<'_, Frontier>) {
    let is_shown =
        |seat: &Seat| !matches!(mind.focus, Focus::Pair(a, b) if a != *seat && b != *seat);
    let seats: Vec<_> = Seat::all(mind.names.len()).filter(is_shown).collect();
    let rows = if seats.len() > 3 { 2 } else { 1 };
    let columns = seats.len().div_ceil(rows).max(1);
    let size = vec2(1264.0 / columns as f32, 660.0 / rows as f32);
    for (index, &seat) in seats.iter().enumerate() {
        let (table, corner) = (
            Table::new(showing, mind, seat),
            vec2(8.0, 52.0) + size * vec2((index % columns) as f32, (index / columns) as f32),
        );
        let card = Rect { min: corner, max: corner + size }.inset(6.0);
        canvas.panel(card);
        draw_standing(canvas, &table, strip(card, 8.0, 48.0));
        board::draw(
            canvas,
            &table,
            Rect { min: card.min + vec2(0.0, 46.0), ..card }.inset(12.0),
            false,
        );
        draw_verdict(canvas, &table, card);
        canvas.spot(card, Some(Act::Watch(Focus::Seat(seat))));
    }
    let left = Table::new(showing, mind, Seat(0)).lord.level.ends_at - showing.world.frame();
    canvas.text(
        format_args!("The mine collapses in {}", gemlock_core::Frame(left).clock(TICK_RATE)),
        vec2(20.0, 30.0),
        canvas.heading(22.0),
    );
}

fn draw_standing(canvas: &mut Canvas<'_>, table: &Table<'_>, row: Rect) {
    let (dug, goal) = (table.lord.level.progress, table.game.level_of(table.lord).goal.get());

    let presence = table.showing.presences.get(table.seat.index()).copied().unwrap_or_default();
    let state =
        if presence.is_away { " (away)" } else { presence.trouble.map_or("", |_| " (slow)") };
    let name = format!("{}{state}", table.mind.names[table.seat.index()]);
    canvas.text(
        name,
        row.min + vec2(0.0, 12.0),
        canvas.plain(16.0).bold().max_width(row.size().x - 80.0),
    );
    canvas.text(
        format_args!("{dug} / {goal}"),
        vec2(row.max.x, row.min.y + 12.0),
        canvas.plain(16.0).align(Align::Right),
    );
    canvas.meter(
        Rect::new(row.min.x, row.min.y + 27.0, row.size().x, 11.0),
        dug as f32 / goal as f32,
        theme::paint(theme::seat(table.seat)),
    );
}

fn draw_verdict(canvas: &mut Canvas<'_>, table: &Table<'_>, over: Rect) {
    let level = &table.lord.level;
    let text = match level.phase.get() {
        Phase::Dealing => {
            (level.until - table.showing.world.frame()).div_ceil(TICK_RATE).to_string()
        }
        Phase::Won => "Through!".into(),
        Phase::Lost => words::loss(level.loss.get()).into(),
        _ => return,
    };
    centred(
        canvas,
        text,
        over,
        over.size().y / 2.0,
        canvas.heading(over.size().x / 13.0).halo(Color::BLACK),
    );
}
