//! Says what a gem or a stone on the hovered cell would do to the path, to resonance and to recipes.

use std::collections::BTreeSet;

use egui::Color32;
use gemlock_gemtd::Refusal;
use gemlock_gemtd::map::{Cell, Route};
use gemlock_viewer::theme;

use crate::context::SeatContext;
use crate::format::title;
use crate::palette;
use crate::state::{Place, Tool, UiState};

type Line = (String, Color32);

/// The label's lines, from the one nearest to the cell upwards.
pub(super) fn lines(
    cx: &SeatContext<'_>,
    state: &UiState,
    cell: Cell,
    route: Result<&Route, Refusal>,
) -> Vec<Line> {
    let length = state.path().length();
    let mut lines = vec![match route.map(|route| route.length().to_f32() - length) {
        Ok(gain) if gain < 0.05 => ("Same length".to_owned(), theme::MUTED),
        Ok(gain) => (format!("Path +{gain:.1} = {:.0}", length + gain), theme::GOOD),
        Err(Refusal::BlocksPath) => ("This would block the route".to_owned(), theme::DANGER),
        Err(_) => ("Creeps must pass here".to_owned(), theme::DANGER),
    }];
    if route.is_ok() && state.tool() == Tool::Default {
        lines.extend(resonance(cx, cell).map(|text| (text, palette::to_egui(palette::RESONANCE))));
        lines.extend(recipes(cx, state, cell));
    }
    lines
}

fn resonance(cx: &SeatContext<'_>, cell: Cell) -> Option<String> {
    let (rules, towers) = (cx.rules, &cx.board.towers);
    let radius = rules.resonance.as_ref()?.radius_cells.fx();
    let near = towers.iter().filter(|it| cell.centre().is_within(radius, it.cell.centre()));
    let Some(gem) = cx.next_gem(cell) else {
        let types: BTreeSet<_> = near.map(|tower| tower.gem.get()).collect();
        let count = gemlock_text::count(types.len() as u64, "type");
        return (!types.is_empty()).then(|| format!("{count} of gem to resonate with"));
    };
    let with_it = [&towers[..], &[gem]].concat();
    let gains = |tower: &&_| {
        let percent = |towers| gemlock_gemtd::state::Tower::resonance_percent(tower, rules, towers);
        percent(&with_it) > percent(towers)
    };
    let (own, helped) = (gem.resonance_percent(rules, towers), near.filter(gains).count() as u64);
    let neighbours = gemlock_text::count(helped, "neighbour");
    match (own, helped) {
        (0, 0) => None,
        (_, 0) => Some(format!("Resonance +{own}%")),
        (0, _) => Some(format!("Resonance for {neighbours}")),
        _ => Some(format!("Resonance +{own}%, and for {neighbours}")),
    }
}

fn recipes(cx: &SeatContext<'_>, state: &UiState, cell: Cell) -> Vec<Line> {
    let (plan, name) =
        (state.combinations().plan(), |recipe| title(cx.rules.specials.name(recipe)));
    let mut lines = Vec::new();
    if let Some(target) = plan.target().filter(|it| !plan.forfeits().contains(&it.recipe)) {
        let is_first = target.found.iter().flatten().all(|piece| piece.cell().is_none());
        if plan.guide().contains(&cell) || is_first && target.uses(Place::Coming(0)) {
            lines.push((format!("Part of {}", name(target.recipe)), theme::ACCENT));
        }
    }
    if !plan.forfeits().is_empty() {
        let names: Vec<_> = plan.forfeits().iter().map(|&recipe| name(recipe)).collect();
        lines.push((format!("Gives up {}", names.join(", ")), theme::WARNING));
    }
    lines
}
