//! The main menu. Its pages are in the files beside this one.

mod connect;
mod new_match;
mod replays;
mod scores;

use std::path::PathBuf;
use std::time::Duration;

use egui::{Align2, Area, Button, Id, Key, RichText, Ui, vec2};
use gemlock_runtime::ReplayFile;
use gemlock_runtime::local::MatchSave;
use gemlock_runtime::online::Invite;
use gemlock_viewer::theme;

use self::connect::{HostPage, JoinPage, WatchPage};
use self::new_match::NewMatchPage;
use self::replays::{ReplayAction, ReplaysPage};
use crate::context::AppContext;
use crate::scores::Scores;
use crate::screen::{Route, Screen};
use crate::widgets::{NARROW, SettingsPage, page, takes_escape, takes_key};

const COLUMN: f32 = 340.0;

pub(crate) struct Menu {
    page: Option<Page>,
    /// The replay of the last unfinished local match.
    unfinished: Option<PathBuf>,
    /// The invite of an online match that may still run.
    ticket: Option<Invite>,
}

enum Page {
    NewMatch(NewMatchPage),
    /// With the replay of a match to resume.
    Host(HostPage, Option<PathBuf>),
    Join(JoinPage),
    Watch(WatchPage),
    Replays(ReplaysPage),
    Scores(Scores),
    Settings(SettingsPage),
}

impl Menu {
    pub(crate) fn new(context: &AppContext) -> Self {
        Self {
            page: None,
            unfinished: MatchSave::latest_unfinished(&*context.storage, context.platform.folder()),
            ticket: context.platform.unfinished_match(),
        }
    }

    fn show_home(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route> {
        ui.label(theme::caption("Gemlock").size(14.0).color(theme::ACCENT));
        ui.add(egui::Label::new(RichText::new(context.game.front.title).size(52.0)).extend());
        let games = context.games.all().to_vec();
        if games.len() > 1 {
            let current =
                games.iter().position(|title| title.name == context.game.name).unwrap_or(0);
            ui.horizontal(|ui| {
                for (index, &title) in games.iter().enumerate() {
                    let is_next = index == (current + 1) % games.len() && takes_key(ui, Key::G);
                    if ui
                        .selectable_label(index == current, title.front.title)
                        .on_hover_text("G: the next game")
                        .clicked()
                        || is_next
                    {
                        context.select_game(title);
                    }
                }
            });
        }
        ui.add_space(14.0);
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
        if let Some(replay) = &self.unfinished
            && entry(
                ui,
                if is_plain { "Continue" } else { "Continue another match" },
                "The match that you left last, or took over.",
                Key::C,
                is_plain,
            )
        {
            next = open_replay(context, replay).map(Route::Continue);
        }
        let mut modes = context.game.modes.to_vec();
        modes.sort_by_key(|mode| mode.max_players);
        for (mode, key) in
            modes.into_iter().zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5])
        {
            if entry(
                ui,
                &theme::title(mode.name),
                Some((context.game.front.blurb)(mode.name))
                    .filter(|it| !it.is_empty())
                    .unwrap_or("Play on this machine."),
                key,
                false,
            ) {
                match context.game.front.campaign.filter(|campaign| campaign.mode == mode.name) {
                    Some(_) => next = NewMatchPage::new(mode).start(context),
                    None => self.page = Some(Page::NewMatch(NewMatchPage::new(mode))),
                }
            }
        }
        type Open = fn(&mut AppContext) -> Page;
        let pages: [(_, _, Open); _] = [
            ("Host a match", Key::H, |_| Page::Host(HostPage::default(), None)),
            ("Join a match", Key::J, |_| Page::Join(JoinPage::default())),
            ("Watch live", Key::W, |_| Page::Watch(WatchPage::default())),
            ("Replays", Key::R, |context| Page::Replays(ReplaysPage::new(context))),
            ("Best scores", Key::T, |context| Page::Scores(context.scores().value.clone())),
            ("Settings", Key::S, |_| Page::Settings(SettingsPage::default())),
        ];
        ui.add_space(8.0);
        let has_multiplayer = context.game.modes.iter().any(|mode| mode.max_players > 1);
        for (name, key, open) in pages {
            let is_online = matches!(key, Key::H | Key::J | Key::W);
            let is_offered = (!is_online || context.platform.has_network())
                && (key != Key::H || has_multiplayer)
                && (key != Key::T || !context.game.front.scored_modes.is_empty());
            if is_offered && entry(ui, name, "", key, false) {
                self.page = Some(open(context));
            }
        }
        entry(ui, "Quit", "", Key::Q, false).then_some(Route::Quit).or(next)
    }
}

impl Screen for Menu {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route> {
        let (name, Some(open)) = (self.name(), &mut self.page) else {
            let area = Area::new(Id::unique("home")).anchor(Align2::LEFT_CENTER, vec2(90.0, 0.0));
            return area.show(ui.ctx(), |ui| self.show_home(ui, context)).inner;
        };
        let width = match open {
            Page::NewMatch(_) | Page::Host(..) | Page::Join(_) | Page::Watch(_) => NARROW,
            _ => 760.0,
        };
        let mut goes_back = false;
        let opened = page(ui, &name, width, |ui| {
            let mut start = None;
            match open {
                Page::NewMatch(page) => start = Some(page.show(ui, context)),
                Page::Watch(page) => start = Some(page.show(ui)),
                Page::Host(page, _) => start = Some(page.show(ui, context)),
                Page::Join(page) => start = Some(page.show(ui, context)),
                Page::Replays(page) => match page.show(ui, context) {
                    Some((ReplayAction::Watch, path)) => return Some(Route::watch_file(path)),
                    Some((ReplayAction::Continue, path)) => {
                        return open_replay(context, &path).map(Route::Continue);
                    }
                    Some((ReplayAction::ResumeOnline, path)) => {
                        *open = Page::Host(
                            HostPage::default(),
                            Some(open_replay(context, &path).map(|_| path)?),
                        );
                    }
                    None => {}
                },
                Page::Scores(all) => scores::show(ui, context, all),
                Page::Settings(page) => page.show(ui, context),
            }
            ui.add_space(6.0);
            let starts = ui.horizontal(|ui| {
                let is_clicked = |name| ui.add_sized([150.0, 34.0], theme::primary(name)).clicked();
                let starts = start.is_some_and(is_clicked) || takes_key(ui, Key::Enter);
                goes_back = ui.add_sized([100.0, 34.0], Button::new("Back")).clicked();
                starts
            });
            match open {
                Page::NewMatch(page) if starts.inner => page.start(context),
                Page::Host(page, resumed) if starts.inner => {
                    page.start(context, resumed.as_deref())
                }
                Page::Watch(page) if starts.inner => page.start(context),
                Page::Join(page) if starts.inner => page.start(context),
                _ => None,
            }
        });
        if goes_back || takes_escape(ui) {
            self.page = None;
        }
        opened
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn name(&self) -> String {
        match &self.page {
            None => "Menu".into(),
            Some(Page::NewMatch(page)) => format!("New {} match", theme::title(page.mode.name)),
            Some(Page::Host(_, None)) => "Host a match".into(),
            Some(Page::Host(_, Some(_))) => "Resume a match".into(),
            Some(Page::Watch(_)) => "Watch live".into(),
            Some(Page::Join(_)) => "Join a match".into(),
            Some(Page::Replays(_)) => "Replays".into(),
            Some(Page::Scores(_)) => "Best scores".into(),
            Some(Page::Settings(_)) => "Settings".into(),
        }
    }
}

fn entry(ui: &mut Ui, name: &str, blurb: &str, key: Key, is_primary: bool) -> bool {
    let (ink, faint) =
        if is_primary { (theme::BACKDROP, theme::EDGE) } else { (theme::TEXT, theme::MUTED) };
    let is_large = !blurb.is_empty();
    let text = RichText::new(name).size(if is_large { 20.0 } else { 15.0 }).color(ink);
    let button = Button::new(text).right_text(RichText::new(key.name()).small().color(faint));
    let button = if is_primary { button.fill(theme::ACCENT) } else { button };
    let size = vec2(COLUMN, if is_large { 44.0 } else { 32.0 });
    let response = ui.add(button.min_size(size)).accessible_name(name);
    let response = if is_large { response.on_hover_text(blurb) } else { response };
    let is_pressed = takes_key(ui, key);
    if is_pressed {
        // The key must not type itself into the page that it opens.
        ui.input_mut(|input| input.events.clear());
    }
    response.clicked() || is_pressed
}

fn open_replay(context: &mut AppContext, path: &std::path::Path) -> Option<ReplayFile> {
    context.check(ReplayFile::open(&*context.storage, path))
}

/// A time since the Unix epoch in words, such as `3 days ago`.
fn age(context: &AppContext, time: Duration) -> String {
    let seconds = context.platform.unix_time().saturating_sub(time).as_secs();
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|&(unit, _)| seconds >= unit) {
        Some((unit, name)) => format!("{} ago", gemlock_text::count(seconds / unit, name)),
        None => "just now".into(),
    }
}
