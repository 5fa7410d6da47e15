//! The main menu. Its pages are in the files beside this one.

mod connect;
mod home;
mod new_match;
mod record;
mod replays;
mod scores;

use std::path::PathBuf;
use std::time::Duration;

use egui::{Button, Key, Ui};
use gemlock_runtime::ReplayFile;
use gemlock_viewer::theme;

use self::connect::{HostPage, JoinPage, WatchPage};
use self::home::{HomePage, Target};
use self::new_match::NewMatchPage;
use self::replays::{ReplayAction, ReplaysPage};
use crate::context::AppContext;
use crate::scores::Scores;
use crate::screen::{Route, Screen};
use crate::widgets::{NARROW, SettingsPage, page, takes_escape, takes_key};

pub(crate) struct Menu {
    home: HomePage,
    /// The page that is open in place of the first.
    page: Option<Page>,
}

enum Page {
    NewMatch(Box<NewMatchPage>),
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
        Self { home: HomePage::new(context), page: None }
    }
}

impl Screen for Menu {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route> {
        let (name, Some(open)) = (self.name(), &mut self.page) else {
            match self.home.show(ui, context)? {
                Target::Route(route) => return Some(route),
                Target::Page(page) => self.page = Some(page),
            }
            return None;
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
