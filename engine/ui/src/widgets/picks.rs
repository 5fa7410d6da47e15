//! The controls for a seat's team and picks.

use egui::{ComboBox, Ui};
use gemlock_core::{Lineup, Seat, Wish};
use gemlock_text::escape;
use gemlock_viewer::theme;

use crate::context::AppContext;

/// More options than this go in a list that drops down.
const MAX_BUTTONS: usize = 4;

/// A seat's team and picks in words, such as `Red · Medic, Shotgun`.
pub(crate) fn describe_entrant(lineup: &Lineup, seat: Seat) -> String {
    let picks: Vec<_> =
        lineup.entrant(seat).picks().map(|(_, option)| theme::title(option)).collect();
    let picks = Some(picks.join(", ")).filter(|picks| !picks.is_empty());
    let parts: Vec<_> = lineup.team_name(seat).map(theme::title).into_iter().chain(picks).collect();
    escape(parts.join(" · "))
}

/// A caption and the options, for the team and for each slot. In a grid, each takes a row. Returns what
/// was clicked.
pub(crate) fn choose_picks(
    ui: &mut Ui,
    context: &AppContext,
    lineup: &Lineup,
    seat: Seat,
) -> Option<Wish> {
    let mut change = choose_team(ui, context, lineup, seat);
    for slot in context.game.picks {
        let (name, options) = (slot.name(), slot.options(context.game.revision));
        let option = choose(ui, context, (seat, name), options, lineup.entrant(seat).option(name));
        change = change.or(option.map(|option| Wish::default().with_pick(name, option)));
    }
    change
}

/// The team's part of [`choose_picks`].
pub(crate) fn choose_team(
    ui: &mut Ui,
    context: &AppContext,
    lineup: &Lineup,
    seat: Seat,
) -> Option<Wish> {
    let teams: Vec<_> = lineup.teams().iter().map(String::as_str).collect();
    let team = choose(ui, context, (seat, "team"), &teams, lineup.team_name(seat));
    team.map(|team| Wish::default().with_team(team))
}

fn choose<'a>(
    ui: &mut Ui,
    context: &AppContext,
    (seat, name): (Seat, &str),
    options: &[&'a str],
    current: Option<&str>,
) -> Option<&'a str> {
    let current = current?;
    let mut clicked = None;
    let mut list = |ui: &mut Ui| {
        for &option in options {
            let button = ui.selectable_label(option == current, escape(theme::title(option)));
            let button = match (context.game.front.blurb)(option) {
                "" => button,
                blurb => button.on_hover_text(blurb),
            };
            clicked = clicked.or(button.clicked().then_some(option));
        }
    };
    let is_in_grid = !ui.layout().main_wrap();
    let title = theme::title(name);
    ui.label(if is_in_grid { title.into() } else { theme::caption(&title) });
    if options.len() <= MAX_BUTTONS {
        ui.horizontal(list);
    } else {
        let title = escape(theme::title(current));
        ComboBox::from_id_salt((seat, name)).selected_text(title).show_ui(ui, &mut list);
    }
    if is_in_grid {
        ui.end_row();
    }
    clicked
}
