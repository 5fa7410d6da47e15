//! Each player's build order, side by side.

use egui::{Label, RichText, ScrollArea, Sense, Ui};
use gemlock_core::{Frame, Game, Seat};

use super::PanelContext;
use crate::{Commentator, Focus, Role, theme};

const ROW_HEIGHT: f32 = 16.0;
/// While the list scrolls with the match, this many past lines stay visible above the next one.
const ROWS_BEHIND: usize = 8;

/// Returns the frame of the line that was clicked.
pub(super) fn show<C: Commentator>(ui: &mut Ui, panels: &PanelContext<'_, C>) -> Option<Frame> {
    let seats: Vec<_> = match panels.focus {
        Focus::All => Seat::all(panels.names.len()).collect(),
        Focus::Seat(seat) => vec![seat],
        Focus::Pair(left, right) => vec![left, right],
    };
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ui.columns(seats.len(), |columns| {
        for (ui, &seat) in columns.iter_mut().zip(&seats) {
            ui.add(Label::new(panels.name(seat)).truncate());
            clicked = show_build(ui, panels, seat).or(clicked);
        }
    });
    clicked
}

fn show_build<C: Commentator>(
    ui: &mut Ui,
    panels: &PanelContext<'_, C>,
    seat: Seat,
) -> Option<Frame> {
    let known = panels.player.summary().during(Frame(0)..=panels.horizon()).iter();
    let lines: Vec<_> = known
        .filter(|it| it.seat == Some(seat) && matches!(it.kind.role, Role::Feat | Role::Routine))
        .collect();
    let (done, id) = (
        lines.partition_point(|it| it.frame <= panels.player.frame()),
        ui.scope_id().with(("build", seat.0)),
    );
    let mut list = ScrollArea::vertical().id_salt(id).auto_shrink(false);
    let followed = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), done));
    if followed != done && !ui.ui_contains_pointer() {
        list = list.vertical_scroll_offset(done.saturating_sub(ROWS_BEHIND) as f32 * ROW_HEIGHT);
    }
    let mut clicked = None;
    list.show_rows(ui, ROW_HEIGHT, lines.len(), |ui, shown| {
        for (index, line) in lines.iter().enumerate().take(shown.end).skip(shown.start) {
            let color = if line.kind.role == Role::Feat { line.kind.color } else { theme::TEXT };
            let target = line
                .target
                .and_then(|seat| panels.names.get(seat.index()))
                .map(|name| format!(" ➡ {name}"));
            let text = format!(
                "{}  {}{}",
                line.frame.clock(C::Game::TICK_RATE),
                line.describe(),
                target.unwrap_or_default()
            );
            let text = RichText::new(text).size(12.0).color(if index < done {
                color
            } else {
                color.gamma_multiply(0.4)
            });
            if ui
                .horizontal(|ui| ui.add(Label::new(text).truncate().sense(Sense::click())))
                .inner
                .clicked()
            {
                clicked = Some(line.frame);
            }
        }
    });
    clicked
}
