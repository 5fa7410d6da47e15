//! What all screens share: the user's files, the keys and the sounds.

use std::fmt::Display;
use std::path::PathBuf;

use gemlock_cli::Error;
use gemlock_transport::Participant;

use crate::scores::Scores;
use crate::settings::{Binding, Settings};
use crate::stored::Stored;
use crate::titles::Title;
use crate::{Action, Effects, Keys, Sounds, Titles, hotkeys};
use gemlock_viewer::Chord;

pub(crate) struct Desk {
    pub(crate) folder: PathBuf,
    pub(crate) titles: Titles,
    /// The game that the menus and the hotkeys are of.
    pub(crate) title: Title,
    pub(crate) settings: Stored<Settings>,
    pub(crate) keys: Keys,
    pub(crate) sounds: Sounds,
    /// The game whose campaign the command line has put elsewhere, and where.
    pub(crate) profile: Option<(&'static str, crate::plan::Profile)>,
    /// What suits the graphics adapter.
    pub(crate) default_effects: Effects,
    /// Why nothing can be heard, if so.
    pub(crate) silence: Option<String>,
    /// A problem that the player has yet to read.
    pub(crate) alert: Option<String>,
    /// Whether the window hears of files that are dropped on it.
    pub(crate) takes_dropped_files: bool,
    /// The program ends if this is still set once the screen has been shown. A match clears it, and
    /// asks first.
    pub(crate) wants_to_quit: bool,
}

impl Desk {
    pub(crate) fn new(folder: PathBuf, titles: Titles, title: Title) -> Self {
        let settings = Stored::open(folder.join("settings.toml"));
        let mut desk = Self {
            alert: settings.problem(),
            folder,
            titles,
            title,
            settings,
            keys: Keys::default(),
            sounds: Sounds::default(),
            profile: None,
            default_effects: Effects::High,
            silence: None,
            takes_dropped_files: true,
            wants_to_quit: false,
        };
        desk.choose(title);
        desk
    }

    /// Turns to a game, and takes up its hotkeys.
    pub(crate) fn choose(&mut self, title: Title) {
        self.title = title;
        self.keys = Keys::new(self.actions());
        let own = self.settings.value.keys.get(title.name).cloned().unwrap_or_default();
        for (id, Binding(chord)) in own {
            match self.actions().find(|action| action.id.eq_ignore_ascii_case(&id)) {
                Some(action) => drop(self.assign(action, chord)),
                None => self.complain(format_args!("settings.toml: there is no action {id:?}")),
            }
        }
    }

    pub(crate) fn actions(&self) -> impl Iterator<Item = &'static Action> + Clone + use<> {
        self.title.actions.iter().chain(hotkeys::ALL)
    }

    /// Gives an action a key for good. Returns the action that lost it.
    pub(crate) fn rebind(
        &mut self,
        action: &Action,
        chord: Option<Chord>,
    ) -> Option<&'static Action> {
        let loser = self.assign(action, chord);
        let own = self.settings.value.keys.entry(self.title.name.to_owned()).or_default();
        for action in loser.into_iter().chain([action]) {
            own.retain(|id, _| !id.eq_ignore_ascii_case(action.id));
            own.insert(action.id.to_owned(), Binding(self.keys.chord(action)));
        }
        loser
    }

    fn assign(&mut self, action: &Action, chord: Option<Chord>) -> Option<&'static Action> {
        let has_it = |other: &&Action| chord.is_some() && self.keys.chord(other) == chord;
        let loser = self.actions().filter(|other| *other != action).find(has_it);
        loser.inspect(|loser| self.keys.bind(loser, None));
        self.keys.bind(action, chord);
        loser
    }

    pub(crate) fn effects(&self) -> Effects {
        self.settings.value.effects.map_or(self.default_effects, |chosen| chosen.0)
    }

    /// The name that the player has chosen.
    pub(crate) fn name(&self) -> Option<&str> {
        let name = self.settings.value.name.trim();
        let name = &name[..name.floor_char_boundary(gemlock_core::Setup::MAX_NAME_BYTES)];
        Some(name).filter(|name| !gemlock_text::name::is_blank(name))
    }

    pub(crate) fn participant(&self) -> Result<Participant, Error> {
        let mut me = gemlock_cli::participant(&self.folder, self.name(), None)?;
        me.claims_manually = true;
        Ok(me)
    }

    /// The chosen game's own folder.
    pub(crate) fn game_folder(&self) -> PathBuf {
        self.folder.join(self.title.name)
    }

    /// Read afresh each time, since another window may have added to them.
    pub(crate) fn scores(&mut self) -> Stored<Scores> {
        let scores = Stored::open(self.folder.join("scores.toml"));
        scores.problem().into_iter().for_each(|problem| self.complain(problem));
        scores
    }

    pub(crate) fn complain(&mut self, problem: impl Display) {
        self.alert = Some(problem.to_string());
    }

    /// The value, or an alert about the error.
    pub(crate) fn check<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|problem| self.complain(problem)).ok()
    }
}
