//! Who plays in a match: their names, teams and colours.

use egui::Color32;
use gemlock_core::{Lineup, Seat, Setup};
use gemlock_viewer::theme;

#[derive(Clone)]
pub(crate) struct Roster {
    /// By seat, with control characters escaped.
    names: Vec<String>,
    lineup: Lineup,
    is_online: bool,
}

impl Roster {
    pub(crate) fn new(setup: &Setup) -> Self {
        Self {
            names: setup.players.iter().map(|player| gemlock_text::escape(&player.name)).collect(),
            lineup: setup.lineup.clone(),
            is_online: setup.peers().len() > 1,
        }
    }

    pub(crate) fn name(&self, seat: Seat) -> &str {
        self.names.get(seat.index()).map_or("", String::as_str)
    }

    /// The colour of the player's team if they have one, and otherwise that of their seat.
    pub(crate) fn color(&self, seat: Seat) -> Color32 {
        theme::player(&self.lineup, seat)
    }

    /// Whether the match is between several machines.
    pub(crate) fn is_online(&self) -> bool {
        self.is_online
    }

    /// Each team's name and players. A match without teams is one group with no name.
    pub(crate) fn groups(&self) -> Vec<(Option<String>, Vec<Seat>)> {
        if self.lineup.teams().is_empty() {
            return vec![(None, Seat::all(self.names.len()).collect())];
        }
        let group = |team: gemlock_core::Team| {
            let name = gemlock_text::escape(theme::title(&self.lineup.teams()[team.index()]));
            (Some(name), self.lineup.members(team).collect())
        };
        self.lineup.manned_teams().map(group).collect()
    }
}
