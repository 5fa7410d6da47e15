//! The first page: the games, the ways to play, and the other pages.

use std::path::PathBuf;

use egui::{Align2, Area, Button, Id, Key, RichText, Ui, vec2};
use gemlock_core::BotLevel;
use gemlock_runtime::local::MatchSave;
use gemlock_runtime::online::Invite;
use gemlock_runtime::{MatchOptions, replay_folder};
use gemlock_viewer::{Tutorial, theme};

use super::connect::{self, HostPage, JoinPage, WatchPage};
use super::new_match::NewMatchPage;
use super::replays::ReplaysPage;
use super::{Page, open_replay, record};
use crate::context::{AppContext, CampaignFile};
use crate::scores::{Record, ScoresFile};
use crate::screen::{NewMatch, Route};
use crate::widgets::{SettingsPage, takes_key};

const COLUMN: f32 = 340.0;
/// Two small entries share a row.
const HALF_COLUMN: f32 = 166.0;

const TUTORIAL_BLURB: &str = "New here? Learn the game in one guided match.";

pub(super) struct HomePage {
    /// The replay of the last unfinished local match.
    unfinished: Option<PathBuf>,
    /// The invite of an online match that may still run.
    ticket: Option<Invite>,
    record: Record,
    /// The games of which the user has no replay, record or score.
    unplayed: Vec<&'static str>,
}

/// Where an entry leads.
#[allow(clippy::large_enum_variant, reason = "one is made for each click")]
pub(super) enum Target {
    Page(Page),
    Route(Route),
}

impl HomePage {
    pub(super) fn new(context: &AppContext) -> Self {
        let (storage, folder) = (&context.storage, context.platform.folder());
        // A damaged file is reported when a match or the page of best scores needs it.
        let scores = ScoresFile::open(storage.clone(), context.scores_path());
        let replays = storage.files_in(&replay_folder(folder));
        let is_unplayed = |game: &&str| {
            let prefix = format!("{game}-");
            let mut names = replays.iter().filter_map(|path| path.file_name()?.to_str());
            !scores.value.mentions(game) && !names.any(|name| name.starts_with(&prefix))
        };
        Self {
            unfinished: MatchSave::latest_unfinished(&**storage, folder),
            ticket: context.platform.unfinished_match(),
            record: scores.value.record.clone(),
            unplayed: context.games.all().iter().map(|it| it.name).filter(is_unplayed).collect(),
        }
    }

    pub(super) fn show(&mut self, ui: &Ui, context: &mut AppContext) -> Option<Target> {
        record::show(ui, context, &self.record);
        let area = Area::new(Id::unique("home")).anchor(Align2::LEFT_CENTER, vec2(90.0, 0.0));
        let column = |ui: &mut Ui| {
            show_games(ui, context);
            ui.add_space(14.0);
            let unfinished = self.show_unfinished(ui, context).map(Target::Route);
            let is_newcomer = self.unplayed.contains(&context.game.name);
            let mut tutorial = None;
            if let Some(offered) = context.game.front.tutorial.filter(|_| is_newcomer) {
                tutorial = entry(ui, "Tutorial", TUTORIAL_BLURB, Key::L, true).then_some(offered);
                ui.label(TUTORIAL_BLURB);
                ui.add_space(4.0);
            }
            let mode = show_modes(ui, context);
            ui.add_space(8.0);
            let page = ui.scope(|ui| {
                ui.set_width(COLUMN + 1.0);
                ui.horizontal_wrapped(|ui| show_pages(ui, context, is_newcomer)).inner
            });
            unfinished.or(tutorial.map(start_tutorial)).or(mode).or(page.inner)
        };
        area.show(ui.ctx(), column).inner
    }

    fn show_unfinished(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route> {
        let mut next = None;
        if let Some(invite) = &self.ticket
            && entry(ui, "Rejoin your match", "It may still be running.", Key::B, true)
        {
            next = Some(connect::join(context, invite.clone()));
        }
        if self.ticket.is_some() && entry(ui, "Forget that match", "", Key::F, false) {
            context.platform.forget_unfinished_match();
            self.ticket = None;
        }
        // A campaign is continued through its mode's button, so this one must not look like that.
        let is_plain = context.game.front.campaign.is_none();
        let name = if is_plain { "Continue" } else { "Continue another match" };
        if let Some(replay) = &self.unfinished
            && entry(ui, name, "The match that you left last, or took over.", Key::C, is_plain)
        {
            next = open_replay(context, replay).map(Route::Continue);
        }
        next
    }
}

fn show_games(ui: &mut Ui, context: &mut AppContext) {
    ui.label(theme::caption("Gemlock").size(14.0).color(theme::ACCENT));
    ui.add(egui::Label::new(RichText::new(context.game.front.title).size(52.0)).extend());
    let games = context.games.all().to_vec();
    if games.len() == 1 {
        return;
    }
    let current = games.iter().position(|game| game.name == context.game.name).unwrap_or(0);
    ui.horizontal(|ui| {
        for (index, &game) in games.iter().enumerate() {
            let is_next = index == (current + 1) % games.len() && takes_key(ui, Key::G);
            let tab = ui.selectable_label(index == current, game.front.title);
            if tab.on_hover_text("G: the next game").clicked() || is_next {
                context.select_game(game);
            }
        }
    });
}

fn show_modes(ui: &mut Ui, context: &mut AppContext) -> Option<Target> {
    let (mut modes, mut next) = (context.game.modes.to_vec(), None);
    modes.sort_by_key(|mode| mode.max_players);
    for (mode, key) in
        modes.into_iter().zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5])
    {
        let blurb = match (context.game.front.blurb)(mode.name) {
            "" => "Play on this machine.",
            blurb => blurb,
        };
        if entry(ui, &theme::title(mode.name), blurb, key, false) {
            let page = NewMatchPage::new(context, mode);
            next = match context.game.front.campaign.filter(|campaign| campaign.mode == mode.name) {
                Some(_) => page.start(context).map(Target::Route),
                None => Some(Target::Page(Page::NewMatch(Box::new(page)))),
            };
        }
    }
    next
}

/// The small entries. A newcomer has the tutorial at the top instead.
fn show_pages(ui: &mut Ui, context: &mut AppContext, is_newcomer: bool) -> Option<Target> {
    type Open = fn(&mut AppContext) -> Page;
    let (front, is_online) = (context.game.front, context.platform.has_network());
    let can_host = is_online && context.game.modes.iter().any(|mode| mode.max_players > 1);
    let has_scores = !front.scored_modes.is_empty();
    let pages: [(_, _, _, Open); _] = [
        ("Host a match", Key::H, can_host, |_| Page::Host(HostPage::default(), None)),
        ("Join a match", Key::J, is_online, |_| Page::Join(JoinPage::default())),
        ("Watch live", Key::W, is_online, |_| Page::Watch(WatchPage::default())),
        ("Replays", Key::R, true, |context| Page::Replays(ReplaysPage::new(context))),
        ("Best scores", Key::T, has_scores, |context| Page::Scores(context.scores().value.clone())),
        ("Settings", Key::S, true, |_| Page::Settings(SettingsPage::default())),
    ];
    let mut next = None;
    for (name, key, is_offered, open) in pages {
        if is_offered && entry(ui, name, "", key, false) {
            next = Some(Target::Page(open(context)));
        }
    }
    if let Some(tutorial) = front.tutorial.filter(|_| !is_newcomer)
        && entry(ui, "Tutorial", "", Key::L, false)
    {
        next = Some(start_tutorial(tutorial));
    }
    entry(ui, "Quit", "", Key::Q, false).then_some(Target::Route(Route::Quit)).or(next)
}

fn start_tutorial(Tutorial { mode, ruleset, players, seed }: Tutorial) -> Target {
    let options = MatchOptions {
        mode: Some(mode.to_owned()),
        players: Some(players.into()),
        rules: Some(ruleset.into()),
        picks: Vec::new(),
    };
    let (bots, campaign_file) = (BotLevel::Easy, CampaignFile::Usual);
    Target::Route(Route::Play(NewMatch { options, seed: Some(seed), bots, campaign_file }))
}

/// A button with a key of its own. One with a blurb is large.
fn entry(ui: &mut Ui, name: &str, blurb: &str, key: Key, is_primary: bool) -> bool {
    let (ink, faint) =
        if is_primary { (theme::BACKDROP, theme::EDGE) } else { (theme::TEXT, theme::MUTED) };
    let is_large = !blurb.is_empty();
    let text = RichText::new(name).size(if is_large { 20.0 } else { 15.0 }).color(ink);
    let button = Button::new(text).right_text(RichText::new(key.name()).small().color(faint));
    let button = if is_primary { button.fill(theme::ACCENT) } else { button };
    let size = if is_large { vec2(COLUMN, 44.0) } else { vec2(HALF_COLUMN, 32.0) };
    let button = button.min_size(size).wrap_mode(egui::TextWrapMode::Extend);
    let response = ui.add(button).accessible_name(name);
    let response = if is_large { response.on_hover_text(blurb) } else { response };
    let is_pressed = takes_key(ui, key);
    if is_pressed {
        // The key must not type itself into the page that it opens.
        ui.input_mut(|input| input.events.clear());
    }
    response.clicked() || is_pressed
}
