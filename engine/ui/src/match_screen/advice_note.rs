//! The coach's advice, over a match that was taken over to try it.

use egui::{Align2, Area, Frame, Id, Rect, Ui, vec2};
use gemlock_core::review::Advice;
use gemlock_text::escape;

const WIDTH: f32 = 280.0;

/// Shows the advice in the bottom left corner of `area`, or wherever the player drags it. Returns
/// whether the player has dismissed it.
pub(super) fn show(ui: &Ui, area: Rect, advice: &Advice) -> bool {
    let note = Area::new(Id::unique("advice note"))
        .pivot(Align2::LEFT_BOTTOM)
        .default_pos(area.left_bottom() + vec2(8.0, -8.0))
        .movable(true);
    let contents = |ui: &mut Ui| {
        ui.set_width(WIDTH);
        ui.label(escape(&advice.text));
        ui.button("Hide the advice").clicked()
    };
    note.show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, contents).inner).inner
}
