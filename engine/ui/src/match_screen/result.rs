//! The result of a match: the verdict, the standings, the analysis and, online, the chat.

use std::path::{Path, PathBuf};

use egui::{Align, Frame, Grid, Key, Label, Layout, Margin, RichText, Ui, vec2};
use gemlock_core::{Ending, Game, Outcome, Seat, Setup, Standing};
use gemlock_runtime::{MatchStatus, Preview};
use gemlock_text::escape;
use gemlock_viewer::{Commentator, theme};

use super::MatchExit;
use super::analysis::Analysis;
use crate::context::AppContext;
use crate::scores::Score;
use crate::screen::ReplayLink;
use crate::widgets::{Chat, describe_entrant, takes_key};

const WIDTH: f32 = 860.0;
const CHAT_WIDTH: f32 = 280.0;

/// What only the result of an online match has.
pub(crate) struct OnlineResult {
    is_certified: bool,
    /// Each seat's wins in the series, this match included.
    wins: Vec<u32>,
    wants_rematch: bool,
}

/// What the player has done in the result dialog.
pub(super) enum ResultChoice {
    Chat(String),
    LookAround,
    Exit(MatchExit),
}

pub(super) struct ResultDialog<C: Commentator> {
    replay: Option<PathBuf>,
    remark: Option<String>,
    online: Option<OnlineResult>,
    analysis: Analysis<C>,
    /// Whether the player's score has yet to be entered among the best.
    has_score_to_enter: bool,
    best_score_place: Option<usize>,
}

impl<C: Commentator> ResultDialog<C> {
    pub(super) fn new(
        context: &AppContext,
        preview: &Preview<C::Game>,
        replay: Option<&Path>,
        remark: Option<String>,
        online: Option<OnlineResult>,
        is_scored: bool,
    ) -> Self {
        Self {
            replay: replay.map(Path::to_owned),
            remark,
            online,
            analysis: Analysis::new(context, preview, replay),
            has_score_to_enter: is_scored,
            best_score_place: None,
        }
    }

    pub(super) fn set_certified(&mut self, is_certified: bool) {
        if let Some(online) = &mut self.online {
            online.is_certified = is_certified;
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        preview: &Preview<C::Game>,
        status: &MatchStatus,
        chat: &mut Chat,
    ) -> Option<ResultChoice> {
        let mut show_main = |ui: &mut Ui| {
            self.show_outcome(ui, context, preview);
            let choice = self.analysis.show(ui, ui.min_rect().width(), preview.setup());
            let link = self.replay.clone().filter(|_| choice.is_some());
            let exit = link.map(|path| MatchExit::Watch(ReplayLink { path, choice }));
            let buttons =
                ui.horizontal(|ui| self.show_buttons(ui, preview.setup(), status.rematch_requests));
            buttons.inner.or(exit.map(ResultChoice::Exit))
        };
        if !status.is_online {
            return show_main(ui);
        }
        let columns = ui.horizontal_top(|ui| {
            let main = ui.vertical(show_main);
            let size = vec2(CHAT_WIDTH, main.response.rect.height());
            ui.add_space(12.0);
            let line = ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
                ui.set_width(CHAT_WIDTH);
                ui.label(theme::caption("Chat"));
                chat.show(ui, true)
            });
            line.inner.map(ResultChoice::Chat).or(main.inner)
        });
        columns.inner
    }

    fn show_outcome(&mut self, ui: &mut Ui, context: &mut AppContext, preview: &Preview<C::Game>) {
        let (setup, Outcome { ending, standings }) = (preview.setup(), preview.world().outcome());
        let own = standings.iter().find(|standing| Some(standing.seat) == preview.seat());
        if std::mem::take(&mut self.has_score_to_enter)
            && ending == Ending::Finished
            && let Some(own) = own
        {
            self.best_score_place = enter_score(context, setup, own);
        }

        ui.set_width(WIDTH);
        let teams = setup.lineup.manned_teams().count();
        let is_draw = standings.len() > 1
            && !preview.world().game().is_cooperative()
            && standings.iter().all(|standing| standing.rank == 1 && !standing.won);
        let (verdict, color) = match own {
            _ if ending == Ending::Crashed => {
                ("The game has crashed: its replay shows how".to_owned(), theme::DANGER)
            }
            _ if ending == Ending::Stopped => ("The match was stopped".to_owned(), theme::TEXT),
            Some(own) if own.won => ("Victory".to_owned(), theme::ACCENT),
            Some(_) if is_draw => ("Draw".to_owned(), theme::TEXT),
            Some(own) if own.rank > 1 && teams != 2 => {
                let sides = if teams > 0 { teams } else { standings.len() };
                (format!("Place {} of {sides}", own.rank), theme::TEXT)
            }
            Some(_) => ("Defeat".to_owned(), theme::DANGER),
            None => ("The match is over".to_owned(), theme::TEXT),
        };
        ui.horizontal(|ui| {
            ui.label(RichText::new(verdict).size(32.0).color(color));
            let (mode, rules) = (theme::title(&setup.mode), escape(&setup.ruleset_name));
            ui.weak(format!(
                "{mode} · {rules} rules · {}",
                preview.match_frame().clock(C::Game::TICK_RATE)
            ));
            match self.best_score_place {
                Some(1) => drop(ui.colored_label(theme::GOOD, "A new best score")),
                Some(place) => drop(
                    ui.colored_label(theme::GOOD, format!("Number {place} of your best scores")),
                ),
                None => {}
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.analysis.show_tabs(ui));
        });
        if let Some(remark) = &self.remark {
            ui.colored_label(theme::WARNING, escape(remark));
        }
        if let Some(online) = &self.online {
            online.show_certificate(ui);
        }
        let series = self.online.as_ref().filter(|_| !preview.world().game().is_cooperative());
        show_standings(ui, setup, &standings, series.map(|online| &online.wins[..]));
        ui.separator();
    }

    fn show_buttons(
        &mut self,
        ui: &mut Ui,
        setup: &Setup,
        rematch_requests: usize,
    ) -> Option<ResultChoice> {
        let has_asked = self.online.as_ref().is_some_and(|online| online.wants_rematch);
        // While a line of chat is typed, its letters are no hotkeys.
        let has_keys = !ui.ctx().text_edit_focused();
        let rematch = theme::primary("Rematch").min_size(vec2(150.0, 34.0));
        let rematch = ui.add_enabled(!has_asked, rematch).on_hover_text("R").clicked()
            || !has_asked && has_keys && takes_key(ui, Key::R);
        let mut button = |name, key: Key, is_enabled| {
            let button = egui::Button::new(name).min_size(vec2(150.0, 34.0));
            let is_clicked = ui.add_enabled(is_enabled, button).on_hover_text(key.name()).clicked();
            is_clicked || is_enabled && has_keys && key != Key::Escape && takes_key(ui, key)
        };
        let watches = button("Watch the replay", Key::W, self.replay.is_some());
        let (looks, leaves) =
            (button("Look around", Key::Escape, true), button("Main menu", Key::Q, true));
        if let Some(online) = &mut self.online {
            online.wants_rematch |= rematch;
            let count = format!("{rematch_requests} of {} want a rematch", setup.peers().len());
            ui.colored_label(if rematch_requests > 0 { theme::GOOD } else { theme::MUTED }, count);
        }
        let exit = (self.replay.clone().filter(|_| watches).map(|it| MatchExit::Watch(it.into())))
            .or(rematch.then_some(MatchExit::Rematch))
            .or(leaves.then_some(MatchExit::Leave));
        exit.map(ResultChoice::Exit).or(looks.then_some(ResultChoice::LookAround))
    }
}

impl OnlineResult {
    pub(crate) fn new(is_certified: bool, wins: Vec<u32>) -> Self {
        Self { is_certified, wins, wants_rematch: false }
    }

    fn show_certificate(&self, ui: &mut Ui) {
        match self.is_certified {
            true => ui.colored_label(theme::GOOD, "Certified: enough players have signed this result"),
            false => ui.colored_label(
                theme::WARNING,
                "Not certified: too few players have signed this result, and the others may have another",
            ),
        };
    }
}

fn show_standings(ui: &mut Ui, setup: &Setup, standings: &[Standing], series: Option<&[u32]>) {
    let figures = standings.first().into_iter().flat_map(|first| first.figures.keys());
    let lineup = &setup.lineup;
    let entrant_heading = match lineup.teams() {
        [] => (!lineup.is_empty()).then_some("Pick"),
        _ if lineup.entrant(Seat(0)).picks().next().is_none() => Some("Team"),
        _ => Some("Team and pick"),
    };
    // An online result shares the window's width with the chat.
    let (column_width, name_width) = if series.is_some() { (52.0, 180.0) } else { (82.0, 260.0) };
    Grid::new("standings").striped(true).min_col_width(column_width).min_row_height(18.0).show(
        ui,
        |ui| {
            for name in ["Place", "Player"]
                .into_iter()
                .chain(entrant_heading)
                .chain(["Score"])
                .chain(figures.clone().map(|name| &**name))
            {
                ui.label(theme::caption(&theme::title(name)));
            }
            if series.is_some() {
                ui.label(theme::caption("Series"));
            }
            ui.end_row();
            for Standing { seat, rank, score, figures: values, .. } in standings {
                ui.label(rank.to_string());
                let name = RichText::new(escape(&setup.players[seat.index()].name));
                ui.vertical(|ui| {
                    ui.set_width(name_width);
                    ui.add(Label::new(name.color(theme::player(lineup, *seat))).truncate());
                });
                if entrant_heading.is_some() {
                    let padded = Frame::new().inner_margin(Margin { right: 16, ..Margin::ZERO });
                    padded.show(ui, |ui| ui.label(describe_entrant(lineup, *seat)));
                }
                ui.label(theme::grouped(*score));
                for value in figures.clone().map(|name| values.get(name).copied().unwrap_or(0)) {
                    let sign = if value < 0 { "-" } else { "" };
                    ui.label(format!("{sign}{}", theme::grouped(value.unsigned_abs())));
                }
                if let Some(wins) = series {
                    ui.label(gemlock_text::count(wins[seat.index()], "win"));
                }
                ui.end_row();
            }
        },
    );
}

/// Enters a score, and returns its place if it is among the best.
fn enter_score(context: &mut AppContext, setup: &Setup, own: &Standing) -> Option<usize> {
    let mut scores = context.scores();
    let place = scores.value.add(Score {
        game: setup.game.clone(),
        mode: setup.mode.clone(),
        rules: setup.ruleset_name.clone(),
        players: setup.players.len(),
        name: setup.players[own.seat.index()].name.clone(),
        score: own.score.try_into().unwrap_or(i64::MAX),
        won: own.won,
        played_at_s: context.platform.unix_time().as_secs(),
    });
    context.check(scores.save());
    place.filter(|_| scores.problem().is_none())
}
