//! Walks a newcomer through the first round.

use egui::{Align2, Area, Id, Rect, RichText, Ui, vec2};
use gemlock_gemtd::state::Phase;
use gemlock_viewer::{Keys, theme};

use crate::actions;
use crate::context::SeatContext;
use crate::state::UiState;

/// Shows the current hint, and shrinks `free_area` by it. Returns whether hints should end.
pub(super) fn show(
    ui: &Ui,
    free_area: &mut Rect,
    keys: &Keys,
    cx: &SeatContext<'_>,
    state: &UiState,
) -> bool {
    let Some((title, text)) = current_hint(keys, cx, state) else {
        return cx.board.player.round == 2;
    };
    let area = Area::new(Id::unique("hint")).pivot(Align2::LEFT_BOTTOM).movable(false);
    let shown = area.fixed_pos(free_area.left_bottom() + vec2(12.0, -12.0)).show(ui.ctx(), |ui| {
        theme::card().stroke((1.0, theme::ACCENT)).show(ui, |ui| {
            ui.set_width(290.0);
            ui.label(RichText::new(title).size(17.0).color(theme::ACCENT));
            ui.label(text);
            ui.small_button("No more hints").clicked()
        })
    });
    free_area.max.y = shown.response.rect.min.y;
    shown.inner.inner
}

/// The hint's title and text.
fn current_hint(
    keys: &Keys,
    cx: &SeatContext<'_>,
    state: &UiState,
) -> Option<(&'static str, String)> {
    let (board, key) = (cx.board, |action| keys.label(action));
    let (round, lumber) = (board.player.round, board.player.lumber);
    Some(match board.phase() {
        Phase::Build if round == 2 && lumber == cx.rules.lumber(2) => ("That is the game", format!(
            "Each round brings new gems. Fold the road again and again past your best towers. \
             The Maze tab can {} a plan, and {} opens the recipes.",
            if cx.allows_suggestions() { "suggest" } else { "draw" }, key(&actions::TABS[1]))),
        _ if round > 1 => return None,
        Phase::Build if cx.is_drafting_openly() && board.towers.is_empty() => ("Place a gem", "Creeps walk \
            the road from S, through the numbers, to E. Click where they pass most often. The right panel \
            shows this round's gems in order, and what they can make.".into()),
        Phase::Build if cx.is_drafting_openly() => ("A shape, or a longer maze", format!(
            "{lumber} more to place. Gold marks show where the next gem continues a recipe, and the green \
             line the detour that creeps would take.")),
        Phase::Build if board.towers.is_empty() && lumber > 0 => ("Place a gem", "Creeps walk the road from S, \
            through the numbers, to E. Click next to the crossing in the middle, which they pass twice.".into()),
        Phase::Build if lumber > 0 => ("Gems are towers, and walls", format!(
            "{lumber} more to place. Each is a surprise. Keep them together, and put some on the road: \
             the green line shows the detour that creeps would take.")),
        Phase::Build if cx.check_stone().is_ok() => ("Lay your stones", format!(
            "Your hero adds free walls in each round. Press {}, and click where they lengthen the road.",
            key(&actions::LAY_STONE))),
        Phase::Build if !state.combinations().offers().is_empty() => ("Combine", format!(
            "The gems in gold rings can become one stronger tower. Point at the offer on the right \
             to see the result, and click it or press {}.", key(&actions::COMBINE))),
        Phase::Build if cx.must_keep() => ("Keep one", format!(
            "Click your best gem and press {}. The others turn to stone.", key(&actions::KEEP))),
        Phase::Build if state.selection().is_empty() => ("Look at a tower", "Click one to see its range \
            and its upgrades. Kills pay the gold for those.".into()),
        Phase::Build => ("Start the wave", format!(
            "Buy an upgrade if you can, then press {} or click Ready.", key(&actions::READY))),
        _ if cx.is_versus() => ("Attack, too", "Your towers fight by themselves. Meanwhile spend essence \
            on a Swarm, at the bottom right: it joins a rival's next wave, and raises your income.".into()),
        _ => ("Watch the wave", "Your towers fight by themselves. A creep that reaches E costs lives. \
            The wheel zooms, and the right button drags the view.".into()),
    })
}
