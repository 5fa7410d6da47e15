//! The result screen.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use egui::{Align, Grid, Key, Label, Layout, RichText, Ui, vec2};
use gemlock_cli::terminal::escape;
use gemlock_cli::{Error, ReplayFile};
use gemlock_core::{Ending, Game, Outcome, Seat, Setup, Standing};
use gemlock_net::lobby::Order;
use gemlock_viewer::{Chronicle, Commentator, Graphs};

use super::dialog::Dialog;
use super::{Bout, Feed, Wish};
use crate::app::takes_key;
use crate::desk::Desk;
use crate::scores::Score;
use crate::{Interface, theme};

const WIDTH: f32 = 860.0;
const CHAT_WIDTH: f32 = 280.0;

/// What only the result of an online match has.
pub(crate) struct OnlineResult {
    pub(crate) is_certified: bool,
    /// Each seat's wins in the series, this match included.
    pub(crate) wins: Vec<u32>,
    pub(crate) wants_rematch: bool,
}

pub(super) struct Results<C: Commentator> {
    replay: Option<PathBuf>,
    remark: Option<String>,
    pub(super) online: Option<OnlineResult>,
    reading: Option<JoinHandle<Result<Chronicle<C>, Error>>>,
    chronicle: Result<Chronicle<C>, Error>,
    graphs: Graphs,
    /// The place among the best scores, once that has been looked up.
    record: Option<Option<usize>>,
}

impl<C: Commentator> Results<C> {
    pub(super) fn new(
        replay: Option<&Path>,
        remark: Option<String>,
        online: Option<OnlineResult>,
    ) -> Self {
        let read = |path: PathBuf| {
            let file = ReplayFile::open(&path)?;
            Ok(Chronicle::of(file.playback()?.with_budget(gemlock_core::Work::UNLIMITED)).0)
        };
        Self {
            replay: replay.map(Path::to_owned),
            remark,
            online,
            reading: replay.map(Path::to_owned).map(|path| thread::spawn(move || read(path))),
            chronicle: Err(Error::new("the match was not recorded")),
            graphs: Graphs::default(),
            record: None,
        }
    }

    fn show_graphs(&mut self, ui: &mut Ui, setup: &Setup, own: Option<Seat>) {
        if let Some(done) = self.reading.take_if(|thread| thread.is_finished()) {
            self.chronicle =
                done.join().unwrap_or_else(|_| Err(Error::new("its replay has crashed")));
        }
        let names: Vec<_> = setup.players.iter().map(|player| escape(&player.name)).collect();
        self.graphs.emphasis = own;
        match &self.chronicle {
            _ if self.reading.is_some() => drop(ui.weak("Reading the replay…")),
            Err(error) => drop(ui.weak(format!("There are no graphs: {error}"))),
            Ok(chronicle) => drop(self.graphs.show(ui, chronicle, &names)),
        }
    }
}

impl<I: Interface> Bout<I> {
    pub(super) fn show_result(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        feed: &Feed<'_, I::Game>,
    ) -> Option<Option<Wish>> {
        let Feed::Online(online) = feed else { return self.show_outcome(ui, desk, 0) };
        let columns = ui.horizontal_top(|ui| {
            let requests = online.lobby().rematch_requests;
            let outcome = ui.vertical(|ui| self.show_outcome(ui, desk, requests));
            let size = vec2(CHAT_WIDTH, outcome.response.rect.height());
            ui.add_space(12.0);
            ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
                ui.set_width(CHAT_WIDTH);
                ui.label(theme::caption("Chat"));
                if let Some(line) = self.chat.show(ui, true) {
                    online.order(Order::Chat(line));
                }
            });
            outcome.inner
        });
        columns.inner
    }

    fn show_outcome(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        rematch_requests: usize,
    ) -> Option<Option<Wish>> {
        let Self { setup, seat, mirror, results, is_scored, dialog, .. } = self;
        let (results, Outcome { ending, standings }) = (results.as_mut()?, mirror.world.outcome());
        let own = standings.iter().find(|standing| Some(standing.seat) == *seat);
        let counts =
            *is_scored && ending == Ending::Finished && I::SCORED_MODES.contains(&&*setup.mode);
        let record =
            *results.record.get_or_insert_with(|| enter(desk, setup, own.filter(|_| counts)?));

        ui.set_width(WIDTH);
        let (verdict, color) = match own {
            _ if ending == Ending::Crashed => {
                ("The game has crashed: its replay shows how".to_owned(), theme::DANGER)
            }
            _ if ending == Ending::Stopped => ("The match was stopped".to_owned(), theme::TEXT),
            Some(own) if own.won => ("Victory".to_owned(), theme::ACCENT),
            Some(own) if own.rank > 1 => {
                (format!("Place {} of {}", own.rank, standings.len()), theme::TEXT)
            }
            Some(_) => ("Defeat".to_owned(), theme::DANGER),
            None => ("The match is over".to_owned(), theme::TEXT),
        };
        ui.horizontal(|ui| {
            ui.label(RichText::new(verdict).size(32.0).color(color));
            let (mode, rules) = (theme::title(&setup.mode), escape(&setup.ruleset_name));
            ui.weak(format!("{mode} · {rules} rules · {}", mirror.frame.clock(I::Game::TICK_RATE)));
            match record {
                Some(1) => drop(ui.colored_label(theme::GOOD, "A new best score")),
                Some(place) => drop(
                    ui.colored_label(theme::GOOD, format!("Number {place} of your best scores")),
                ),
                None => {}
            }
        });
        if let Some(remark) = &results.remark {
            ui.colored_label(theme::WARNING, escape(remark));
        }
        if let Some(online) = &results.online {
            online.show_certificate(ui);
        }
        let series = results.online.as_ref().filter(|_| !mirror.world.game().is_cooperative());
        show_standings(ui, setup, &standings, series.map(|online| &online.wins[..]));
        ui.separator();
        ui.allocate_ui_with_layout(vec2(WIDTH, 280.0), Layout::top_down(Align::Min), |ui| {
            ui.set_min_height(280.0);
            results.show_graphs(ui, setup, *seat);
        });
        ui.horizontal(|ui| {
            let has_asked = results.online.as_ref().is_some_and(|online| online.wants_rematch);
            // While a line of chat is typed, its letters are no hotkeys.
            let has_keys = !ui.ctx().text_edit_focused();
            let rematch = theme::primary("Rematch").min_size(vec2(150.0, 34.0));
            let rematch = ui.add_enabled(!has_asked, rematch).on_hover_text("R").clicked()
                || !has_asked && has_keys && takes_key(ui, Key::R);
            let mut button = |name, key: Key, is_enabled| {
                let button = egui::Button::new(name).min_size(vec2(150.0, 34.0));
                let is_clicked =
                    ui.add_enabled(is_enabled, button).on_hover_text(key.name()).clicked();
                is_clicked || is_enabled && has_keys && key != Key::Escape && takes_key(ui, key)
            };
            let watches = button("Watch the replay", Key::W, results.replay.is_some());
            let (looks, leaves) =
                (button("Look around", Key::Escape, true), button("Main menu", Key::Q, true));
            if let Some(online) = &mut results.online {
                online.wants_rematch |= rematch;
                let count = format!("{rematch_requests} of {} want a rematch", setup.peers().len());
                ui.colored_label(
                    if rematch_requests > 0 { theme::GOOD } else { theme::MUTED },
                    count,
                );
            }
            let wish = (results.replay.clone().filter(|_| watches).map(Wish::Watch))
                .or(rematch.then_some(Wish::Rematch))
                .or(leaves.then_some(Wish::Leave));
            // An online result stays open until the others are ready for the rematch.
            let stays = results.online.is_some() && rematch;
            if stays {
                *dialog = Some(Dialog::Result);
            }
            (looks || wish.is_some()).then_some(wish)
        })
        .inner
    }
}

impl OnlineResult {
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
    Grid::new("standings").striped(true).min_col_width(82.0).min_row_height(18.0).show(ui, |ui| {
        for name in
            ["Place", "Player", "Score"].into_iter().chain(figures.clone().map(|name| &**name))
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
                ui.set_width(if series.is_some() { 220.0 } else { 260.0 });
                ui.add(Label::new(name.color(theme::seat(*seat))).truncate());
            });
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
    });
}

/// Enters a score, and returns its place if it is among the best.
fn enter(desk: &mut Desk, setup: &Setup, own: &Standing) -> Option<usize> {
    let mut scores = desk.scores();
    let place = scores.value.add(Score {
        game: setup.game.clone(),
        mode: setup.mode.clone(),
        rules: setup.ruleset_name.clone(),
        players: setup.players.len(),
        name: setup.players[own.seat.index()].name.clone(),
        score: own.score.try_into().unwrap_or(i64::MAX),
        won: own.won,
        played_at_s: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
    });
    desk.check(scores.save());
    place.filter(|_| scores.problem().is_none())
}
