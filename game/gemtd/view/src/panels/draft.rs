//! An open draft: the round's gems in order, and what they allow.

use egui::{Align2, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::Tower;
use gemlock_gemtd::{Combination, Stats};
use gemlock_viewer::theme;

use super::{Card, PanelIo, column_width, recipes, section, tower_heading};
use crate::context::SeatContext;
use crate::format::title;
use crate::state::{Intent, Place, RecipeProgress, Selection, Tool, needs_shape};
use crate::{descriptions, icons};

const ROW_HEIGHT: f32 = 44.0;

/// A gem's card has room for its names from this width on.
const NAMED_WIDTH: f32 = 54.0;

/// The round's gems in the order of placing, while any is still to come.
pub(super) fn show_queue(ui: &mut Ui, cx: &SeatContext<'_>) {
    let SeatContext { board, rules, .. } = *cx;
    if !cx.is_drafting_openly() {
        return;
    }
    let coming = board.coming_gems(cx.game);
    let coming = coming.map(|(gem, quality)| Tower::gem(Cell::default(), gem, quality, 0));
    let gems: Vec<_> = board.fresh_gems().map(|(_, gem)| *gem).chain(coming).collect();
    let (placed, size) = (board.fresh_gems().count(), vec2(column_width(ui, gems.len()), 58.0));
    ui.horizontal(|ui| {
        for (turn, gem) in gems.iter().enumerate() {
            let name = descriptions::tower_name(rules, gem);
            let when = if turn == placed { "Next".into() } else { format!("No. {}", turn + 1) };
            let card =
                Card::new(ui, &format!("{when}: {name}"), size, turn >= placed, turn == placed);
            card.image(Align2::CENTER_TOP, [0.0, 3.0], &icons::tower(ui, rules, gem, 26.0));
            let (mark, color) = match turn.cmp(&placed) {
                std::cmp::Ordering::Less => ("✔".into(), theme::GOOD),
                std::cmp::Ordering::Equal => ((turn + 1).to_string(), theme::ACCENT),
                std::cmp::Ordering::Greater => ((turn + 1).to_string(), theme::MUTED),
            };
            card.text(Align2::LEFT_TOP, [3.0, 2.0], mark, 11.0, color);
            if size.x >= NAMED_WIDTH {
                let [quality, kind] = [gem.quality.get().name(), gem.gem.get().name()].map(title);
                card.text(Align2::CENTER_BOTTOM, [0.0, -15.0], quality, 10.0, theme::MUTED);
                card.text(Align2::CENTER_BOTTOM, [0.0, -3.0], kind, 10.0, theme::TEXT);
            }
            card.tooltip(|ui| {
                let stats = Stats::of(rules, gem, &board.hero);
                tower_heading(ui, rules, gem, &stats);
                ui.weak(descriptions::summary(&stats));
            });
        }
    });
}

/// What the round's gems can make and the offers do not show yet.
pub(super) fn show_possible(ui: &mut Ui, io: &mut PanelIo<'_>) {
    let PanelIo { cx, state, .. } = *io;
    let (plan, offers) = (state.combinations().plan(), state.combinations().offers());
    let is_placing = cx.is_drafting_openly();
    let is_offered = |recipe| offers.iter().any(|it| it.combination == Combination::Recipe(recipe));
    let recipes: Vec<_> = plan.recipes().iter().filter(|it| !is_offered(it.recipe)).collect();
    let alike_sets = if is_placing { plan.alike_sets(cx.rules) } else { Vec::new() };
    if is_placing || !recipes.is_empty() {
        section(ui, if is_placing { "These gems allow" } else { "Within reach" });
    }
    if is_placing && recipes.is_empty() && alike_sets.is_empty() {
        ui.weak(match plan.raisable_pair(cx.rules) {
            Some(gem) => {
                format!("Raise the lesser {}'s quality to make a pair.", title(gem.name()))
            }
            None => "Nothing combines. Use them to lengthen the maze.".into(),
        });
    }
    for set in alike_sets {
        let result = Tower::gem(Cell::default(), set.gem, set.result, 0);
        let name = descriptions::tower_name(cx.rules, &result);
        let size = vec2(ui.available_width(), 32.0);
        let card = Card::new(ui, &format!("Allows {name}"), size, true, false);
        card.image(Align2::LEFT_CENTER, [7.0, 0.0], &icons::tower(ui, cx.rules, &result, 26.0));
        card.clipped_text([44.0, 0.0], &name, 14.0, theme::TEXT, 150.0);
        let how = format!("{} alike, anywhere", set.count);
        card.text(Align2::RIGHT_CENTER, [-7.0, 0.0], how, 12.0, theme::MUTED);
        card.tooltip(|ui| {
            tower_heading(ui, cx.rules, &result, &Stats::of(cx.rules, &result, &cx.board.hero));
        });
    }
    for progress in recipes {
        let is_target = is_placing && plan.target().is_some_and(|it| it.recipe == progress.recipe);
        let response = show_recipe(ui, cx, progress, is_target);
        if response.clicked() && is_placing {
            io.emit(Intent::LayRecipe(progress.recipe));
        } else if response.clicked() {
            select_what_it_lacks(io, progress);
        }
    }
}

/// Selects the gem that a recipe needs recut, and opens the recut; or else one that it needs raised.
fn select_what_it_lacks(io: &mut PanelIo<'_>, progress: &RecipeProgress) {
    let parts = io.cx.rules.specials[progress.recipe].parts.iter();
    let pairs = parts.zip(progress.found.iter().flatten());
    let wrong = pairs.clone().find(|(part, piece)| piece.gem != part.gem);
    let lacking = wrong.or(pairs.clone().find(|(part, piece)| piece.quality < part.quality));
    io.emit(Intent::Select(Selection::of(lacking.and_then(|(_, piece)| piece.cell()))));
    if wrong.is_some() && io.state.tool() != Tool::Recut {
        io.emit(Intent::ToggleTool(Tool::Recut));
    }
}

/// A recipe with its shape, and which of the round's gems are its parts.
fn show_recipe(
    ui: &mut Ui,
    cx: &SeatContext<'_>,
    progress: &RecipeProgress,
    is_target: bool,
) -> egui::Response {
    let SeatContext { rules, board, .. } = *cx;
    let (special, name) =
        (&rules.specials[progress.recipe], title(rules.specials.name(progress.recipe)));
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let card = Card::new(ui, &format!("Allows {name}"), size, true, is_target);
    let (sample, _) = recipes::sample(cx, progress.recipe);
    card.image(Align2::LEFT_CENTER, [4.0, 0.0], &icons::tower(ui, rules, &sample, 32.0));
    let color = if is_target { theme::ACCENT } else { theme::TEXT };
    let name_width = card.text(Align2::LEFT_TOP, [44.0, 3.0], name, 14.0, color).width();

    let (placed, mut x, mut needs) = (board.fresh_gems().count(), 43.0, Vec::new());
    for (part, piece) in special.parts.iter().zip(progress.found.iter().flatten()) {
        card.image(Align2::LEFT_CENTER, [x, 10.0], &icons::gem(ui, piece.gem, 18.0));
        let (mark, color) = match piece.place {
            Place::Built(_) => ("✔".into(), theme::GOOD),
            Place::Coming(turn) => ((placed + turn + 1).to_string(), theme::TEXT),
        };
        card.text(Align2::LEFT_CENTER, [x + 19.0, 11.0], mark, 11.5, color);
        x += 36.0;
        if piece.gem != part.gem {
            needs.insert(0, format!("recut {} to {}", piece.gem, part.gem));
        }
        if piece.quality < part.quality {
            needs.push(format!("raise {} to {}", part.gem, part.quality));
        }
    }
    let brief = match &needs[..] {
        [first, _, ..] => format!("{first} +{}", needs.len() - 1),
        _ => needs.concat(),
    };
    let needs = needs.join(", ");
    let left = 44.0 + name_width + 8.0;
    card.clipped_text([left, -10.0], &brief, 11.0, theme::WARNING, size.x - left - 4.0);
    if needs_shape(rules) {
        let shape = icons::pattern(ui, special.shape, special.parts.len(), 21.0);
        card.image(Align2::RIGHT_CENTER, [-5.0, 10.0], &shape);
        card.text(Align2::RIGHT_CENTER, [-31.0, 11.0], special.shape, 11.5, theme::MUTED);
    }
    card.tooltip(|ui| {
        recipes::describe(ui, cx, progress.recipe);
        if !needs.is_empty() {
            ui.colored_label(theme::WARNING, format!("To make it, {needs}."));
        }
        if cx.can_build() {
            ui.weak("Click it, and the board marks where its next part can go.");
        } else if cx.is_own {
            ui.weak("Click it to select the gem that must change.");
        }
    })
}
