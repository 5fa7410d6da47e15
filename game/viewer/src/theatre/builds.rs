//! Each player's build order, side by side.

use egui::{Label, RichText, ScrollArea, Sense, Ui};
use gemlock_core::{Frame, Game, Seat};

use super::Theatre;
use crate::{Focus, Interface, Role, theme};

const ROW: f32 = 16.0;
/// So many of a player's latest deeds are above the next one when the list follows the match.
const ROWS_BEHIND: usize = 8;

impl<I: Interface> Theatre<I> {
    pub(super) fn show_builds(&mut self, ui: &mut Ui) {
        let seats: Vec<_> = match self.interface.focus() {
            Focus::All => Seat::all(self.names.len()).collect(),
            Focus::Seat(seat) => vec![seat],
            Focus::Pair(left, right) => vec![left, right],
        };
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW;
        ui.columns(seats.len(), |columns| {
            for (ui, &seat) in columns.iter_mut().zip(&seats) {
                ui.add(Label::new(self.name(seat)).truncate());
                clicked = self.show_build(ui, seat).or(clicked);
            }
        });
        clicked.into_iter().for_each(|frame| self.seek(frame));
    }

    /// Returns the frame of the line that was clicked.
    fn show_build(&self, ui: &mut Ui, seat: Seat) -> Option<Frame> {
        let known = self.chronicle.during(Frame(0)..=self.horizon()).iter();
        let deeds: Vec<_> = known
            .filter(|it| {
                it.seat == Some(seat) && matches!(it.kind.role, Role::Feat | Role::Routine)
            })
            .collect();
        let (done, id) = (
            deeds.partition_point(|it| it.frame <= self.frame()),
            ui.scope_id().with(("build", seat.0)),
        );
        let mut list = ScrollArea::vertical().id_salt(id).auto_shrink(false);
        let followed =
            ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), done));
        if followed != done && !ui.ui_contains_pointer() {
            list = list.vertical_scroll_offset(done.saturating_sub(ROWS_BEHIND) as f32 * ROW);
        }
        let mut clicked = None;
        list.show_rows(ui, ROW, deeds.len(), |ui, shown| {
            for (index, deed) in deeds.iter().enumerate().take(shown.end).skip(shown.start) {
                let color =
                    if deed.kind.role == Role::Feat { deed.kind.color } else { theme::TEXT };
                let target = deed
                    .target
                    .and_then(|seat| self.names.get(seat.index()))
                    .map(|name| format!(" ➡ {name}"));
                let text = format!(
                    "{}  {}{}",
                    deed.frame.clock(I::Game::TICK_RATE),
                    deed.describe(),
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
                    clicked = Some(deed.frame);
                }
            }
        });
        clicked
    }
}
