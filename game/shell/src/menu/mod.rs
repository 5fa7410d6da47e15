//! The main menu. Its pages are in the files beside this one.

mod connect;
mod new_match;
mod preferences;
mod replays;
mod scores;

use std::path::PathBuf;
use std::time::SystemTime;

use egui::{Align2, Area, Button, Id, Key, RichText, Ui, vec2};
use gemlock_cli::{ReplayFile, Source};
use gemlock_transport::{Home, Invite};

use self::connect::{Hosting, Joining, Spectating};
use self::new_match::NewMatch;
pub(crate) use self::new_match::choose_rules;
pub(crate) use self::preferences::Preferences;
use self::replays::{Choice, Replays};
use crate::app::{Next, Opened, Screen, takes_escape, takes_key};
use crate::desk::Desk;
use crate::scores::Scores;
use crate::{local, theme, watching};

const COLUMN: f32 = 340.0;

/// A page of this width leaves the poster in sight.
pub(crate) const NARROW: f32 = 430.0;

#[derive(Default)]
pub(crate) struct Menu {
    page: Option<Page>,
    /// The replay of the last unfinished local match.
    unfinished: Option<PathBuf>,
    /// The invite of an online match that may still run.
    ticket: Option<Invite>,
}

enum Page {
    NewMatch(NewMatch),
    /// With the replay of a match to resume.
    Host(Hosting, Option<Box<ReplayFile>>),
    Join(Joining),
    Watch(Spectating),
    Replays(Replays),
    Scores(Scores),
    Settings(Preferences),
}

impl Menu {
    pub(crate) fn new(desk: &Desk) -> Self {
        let ticket = Home::open(&desk.folder).and_then(|home| home.ticket()).ok().flatten();
        Self {
            page: None,
            unfinished: local::latest_unfinished(&desk.folder),
            ticket: ticket.map(|ticket| ticket.invite().clone()),
        }
    }

    fn show_home(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Next> {
        ui.label(theme::caption("Gemlock").size(14.0).color(theme::ACCENT));
        ui.add(egui::Label::new(RichText::new(desk.title.title).size(52.0)).extend());
        let titles = desk.titles.all().to_vec();
        if titles.len() > 1 {
            let current =
                titles.iter().position(|title| title.name == desk.title.name).unwrap_or(0);
            ui.horizontal(|ui| {
                for (index, &title) in titles.iter().enumerate() {
                    let is_next = index == (current + 1) % titles.len() && takes_key(ui, Key::G);
                    if ui
                        .selectable_label(index == current, title.title)
                        .on_hover_text("G: the next game")
                        .clicked()
                        || is_next
                    {
                        desk.choose(title);
                    }
                }
            });
        }
        ui.add_space(14.0);
        let mut next = None;
        if let Some(invite) = &self.ticket
            && entry(ui, "Rejoin your match", "It may still be running.", Key::B, true)
        {
            next = Some(connect::join(desk, invite.clone()));
        }
        if self.ticket.is_some() && entry(ui, "Forget that match", "", Key::F, false) {
            Home::open(&desk.folder).iter().for_each(Home::discard_ticket);
            self.ticket = None;
        }
        // Beside a campaign, which goes on by itself, this must not look like the way into it.
        let is_plain = desk.title.campaign.is_none();
        if let Some(replay) = &self.unfinished
            && entry(
                ui,
                if is_plain { "Continue" } else { "Continue another match" },
                "The match that you left last, or took over.",
                Key::C,
                is_plain,
            )
        {
            next = Some(ReplayFile::open(replay).and_then(|file| resume(desk, file)));
        }
        let mut modes = desk.title.modes.to_vec();
        modes.sort_by_key(|mode| mode.max_players);
        for (mode, key) in
            modes.into_iter().zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5])
        {
            if entry(ui, &theme::title(mode.name), (desk.title.blurb)(mode.name), key, false) {
                match desk.title.campaign.filter(|campaign| campaign.mode == mode.name) {
                    Some(_) => next = Some(NewMatch::new(mode).start(desk)),
                    None => self.page = Some(Page::NewMatch(NewMatch::new(mode))),
                }
            }
        }
        type Open = fn(&mut Desk) -> Page;
        let pages: [(_, _, Open); _] = [
            ("Host a match", Key::H, |_| Page::Host(Hosting::default(), None)),
            ("Join a match", Key::J, |_| Page::Join(Joining::default())),
            ("Watch live", Key::W, |_| Page::Watch(Spectating::default())),
            ("Replays", Key::R, |desk| Page::Replays(Replays::new(desk))),
            ("Best scores", Key::T, |desk| Page::Scores(desk.scores().value.clone())),
            ("Settings", Key::S, |_| Page::Settings(Preferences::default())),
        ];
        ui.add_space(8.0);
        let has_company = desk.title.modes.iter().any(|mode| mode.max_players > 1);
        for (name, key, open) in pages {
            let is_offered = (key != Key::H || has_company)
                && (key != Key::T || !desk.title.scored_modes.is_empty());
            if is_offered && entry(ui, name, "", key, false) {
                self.page = Some(open(desk));
            }
        }
        entry(ui, "Quit", "", Key::Q, false).then_some(Next::Quit).or(next.map(Next::Open))
    }
}

impl Screen for Menu {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Next> {
        let (name, Some(open)) = (self.name(), &mut self.page) else {
            let area = Area::new(Id::unique("home")).anchor(Align2::LEFT_CENTER, vec2(90.0, 0.0));
            return area.show(ui.ctx(), |ui| self.show_home(ui, desk)).inner;
        };
        let width = match open {
            Page::NewMatch(_) | Page::Host(..) | Page::Join(_) | Page::Watch(_) => NARROW,
            _ => 760.0,
        };
        let mut goes_back = false;
        let opened = page(ui, &name, width, |ui| {
            let mut start = None;
            match open {
                Page::NewMatch(page) => start = Some(page.show(ui, desk)),
                Page::Watch(page) => start = Some(page.show(ui)),
                Page::Host(page, _) => start = Some(page.show(ui, desk)),
                Page::Join(page) => start = Some(page.show(ui, desk)),
                Page::Replays(page) => match page.show(ui, desk) {
                    Some((Choice::Watch, path)) => {
                        return Some(watching::open(desk, Source::File(path), None));
                    }
                    Some((Choice::Continue, path)) => {
                        return Some(ReplayFile::open(&path).and_then(|file| resume(desk, file)));
                    }
                    Some((Choice::Resume, path)) => {
                        *open = Page::Host(
                            Hosting::default(),
                            Some(Box::new(desk.check(ReplayFile::open(&path))?)),
                        );
                    }
                    None => {}
                },
                Page::Scores(all) => scores::show(ui, desk, all),
                Page::Settings(page) => page.show(ui, desk),
            }
            ui.add_space(6.0);
            let starts = ui.horizontal(|ui| {
                let is_clicked = |name| ui.add_sized([150.0, 34.0], theme::primary(name)).clicked();
                let starts = start.is_some_and(is_clicked) || takes_key(ui, Key::Enter);
                goes_back = ui.add_sized([100.0, 34.0], Button::new("Back")).clicked();
                starts
            });
            match open {
                Page::NewMatch(page) if starts.inner => Some(page.start(desk)),
                Page::Host(page, resumed) if starts.inner => {
                    Some(page.start(desk, resumed.as_deref()))
                }
                Page::Watch(page) if starts.inner => Some(page.start(desk)),
                Page::Join(page) if starts.inner => Some(page.start(desk)),
                _ => None,
            }
        });
        if goes_back || takes_escape(ui) {
            self.page = None;
        }
        opened.map(Next::Open)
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

/// A titled card.
pub(crate) fn page<T>(ui: &Ui, title: &str, width: f32, show: impl FnOnce(&mut Ui) -> T) -> T {
    let (align, x) =
        if width == NARROW { (Align2::LEFT_CENTER, 70.0) } else { (Align2::CENTER_CENTER, 0.0) };
    let area = Area::new(Id::unique((title, width as u32))).anchor(align, [x, 0.0]);
    let card = |ui: &mut Ui| {
        ui.set_width(width);
        ui.label(RichText::new(title).size(28.0));
        ui.add_space(4.0);
        show(ui)
    };
    area.show(ui.ctx(), |ui| theme::card().inner_margin(20).show(ui, card).inner).inner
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

fn resume(desk: &mut Desk, file: ReplayFile) -> Opened {
    desk.choose(desk.titles.named(Some(&file.replay().setup().game))?);
    (desk.title.resume)(desk, file)
}

/// Such as `3 days ago`.
fn age(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or_default().as_secs();
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    units
        .into_iter()
        .find(|&(unit, _)| seconds >= unit)
        .map_or("just now".into(), |(unit, name)| {
            format!("{} ago", gemlock_cli::terminal::count(seconds / unit, name))
        })
}
