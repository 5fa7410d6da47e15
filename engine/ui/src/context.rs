//! What all screens share: the platform, the games, the settings, the keys and the sounds.

use std::fmt::Display;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use gemlock_core::{Game, Mode, Setup, Wish};
use gemlock_renderer::Scene;
use gemlock_runtime::online::{SeatCounts, rule_notes};
use gemlock_runtime::{Document, Error, GameEntry, GameTable, Platform, Storage};
use gemlock_viewer::{
    Action, Campaign, Chord, Effects, Gamepad, Interface, Keys, Sounds, Tutorial,
};

use crate::hotkeys;
use crate::scores::{FIRST_ERA, ScoresFile};
use crate::settings::{Binding, Settings};

/// The state that outlasts a screen. Its public part is what a window reads and sets.
pub struct AppContext {
    /// The sounds that have yet to be played.
    pub sounds: Sounds,
    /// The gamepad in this rendered frame.
    pub gamepad: Gamepad,
    /// The effects that suit the graphics adapter, unless the player chooses others.
    pub default_effects: Effects,
    /// Why there is no sound, if so.
    pub sound_problem: Option<String>,
    /// Where the log is written, if anywhere.
    pub log_file: Option<PathBuf>,
    /// Whether the window reports files that are dropped on it.
    pub takes_dropped_files: bool,
    /// The program ends if this is still set once the screen has been shown. A match clears it, and
    /// asks first.
    pub wants_to_quit: bool,
    pub(crate) platform: Rc<dyn Platform>,
    pub(crate) storage: Arc<dyn Storage>,
    pub(crate) games: GameTable<Presentation>,
    /// The game that the menus and the hotkeys are of.
    pub(crate) game: GameEntry<Presentation>,
    pub(crate) settings: Document<Settings>,
    pub(crate) keys: Keys,
    /// The campaign file that the command line has chosen, and the name of its game.
    pub(crate) campaign_file: Option<(&'static str, CampaignFile)>,
    /// The era of the scores of the match that was started last.
    era: u16,
    /// An error message that the player has yet to dismiss.
    pub(crate) alert: Option<String>,
}

/// Where a campaign is saved.
#[derive(Clone, Debug)]
pub enum CampaignFile {
    /// In the game's own folder.
    Usual,
    /// In this file.
    At(PathBuf),
    /// Nowhere: it starts from nothing.
    None,
}

/// The constants and plain functions of a game's [`Interface`].
#[derive(Clone, Copy)]
pub(crate) struct Presentation {
    pub(crate) title: &'static str,
    pub(crate) scored_modes: &'static [&'static str],
    pub(crate) campaign: Option<Campaign>,
    pub(crate) tutorial: Option<Tutorial>,
    /// See [`era_of`].
    pub(crate) era_of: fn(u16) -> u16,
    pub(crate) seat_counts: fn(Mode) -> SeatCounts,
    pub(crate) rule_notes: fn(&Setup) -> Vec<String>,
    pub(crate) actions: &'static [Action],
    pub(crate) blurb: fn(&str) -> &'static str,
    pub(crate) poster: fn(&mut Scene, f64),
}

impl Presentation {
    pub(crate) fn of<I: Interface>() -> Self {
        Self {
            title: I::TITLE,
            scored_modes: I::SCORED_MODES,
            campaign: I::CAMPAIGN,
            tutorial: I::TUTORIAL,
            era_of: era_of::<I::Game>,
            seat_counts: SeatCounts::of::<I::Game>,
            rule_notes: rule_notes::<I::Game>,
            actions: I::ACTIONS,
            blurb: I::blurb,
            poster: I::poster,
        }
    }

    /// Whether a ruleset of this name serves only the tutorial.
    pub(crate) fn is_tutorial(&self, ruleset: &str) -> bool {
        self.tutorial.is_some_and(|tutorial| tutorial.ruleset == ruleset)
    }
}

/// The rules revision that brought the built-in rulesets which were current in `revision`.
fn era_of<G: Game>(revision: u16) -> u16 {
    let last_revision = |(name, _): &(&str, _)| name.rsplit_once('-')?.1.parse::<u16>().ok();
    let ended = G::PAST_RULESETS.iter().filter_map(last_revision).filter(|&last| last < revision);
    ended.max().map_or(FIRST_ERA, |last| last + 1)
}

impl AppContext {
    pub(crate) fn new(
        platform: Rc<dyn Platform>,
        games: GameTable<Presentation>,
        game: Option<&str>,
    ) -> Result<Self, Error> {
        let (storage, game) = (platform.storage(), *games.find(game)?);
        let settings = Document::open(storage.clone(), platform.folder().join("settings.toml"));
        let mut context = Self {
            sounds: Sounds::default(),
            gamepad: Gamepad::default(),
            default_effects: Effects::High,
            sound_problem: None,
            log_file: None,
            takes_dropped_files: true,
            wants_to_quit: false,
            alert: None,
            platform,
            storage,
            games,
            game,
            settings,
            keys: Keys::default(),
            campaign_file: None,
            era: FIRST_ERA,
        };
        if let Some(problem) = context.settings.problem() {
            context.alert(problem);
        }
        context.select_game(game);
        Ok(context)
    }

    /// The volume that the player has chosen.
    pub fn volume_percent(&self) -> u32 {
        self.settings.value.volume_percent.get()
    }

    /// The size of the panels that the player has chosen.
    pub fn interface_percent(&self) -> u32 {
        self.settings.value.interface_percent.get()
    }

    /// Whether the player wants the window to fill the screen.
    pub fn is_fullscreen(&self) -> bool {
        self.settings.value.fullscreen
    }

    /// Makes a game the current one, and loads its hotkeys.
    pub(crate) fn select_game(&mut self, game: GameEntry<Presentation>) {
        self.game = game;
        self.keys = hotkeys::defaults(game.front.actions);
        if let Some(mistake) = hotkeys::mistake(game.front.actions) {
            self.alert(mistake);
        }
        let own = self.settings.value.keys.get(game.name).cloned().unwrap_or_default();
        for (id, Binding(chord)) in own {
            match self.actions().find(|action| action.id.eq_ignore_ascii_case(&id)) {
                Some(action) => drop(self.assign(action, chord)),
                None => self.alert(format_args!("settings.toml: there is no action {id:?}")),
            }
        }
    }

    pub(crate) fn actions(&self) -> impl Iterator<Item = &'static Action> + Clone + use<> {
        self.game.front.actions.iter().chain(hotkeys::ALL)
    }

    /// Binds a key to an action and stores that. Returns the action that had the key before.
    pub(crate) fn rebind(
        &mut self,
        action: &Action,
        chord: Option<Chord>,
    ) -> Option<&'static Action> {
        let loser = self.assign(action, chord);
        let own = self.settings.value.keys.entry(self.game.name.to_owned()).or_default();
        for action in loser.into_iter().chain([action]) {
            own.retain(|id, _| !id.eq_ignore_ascii_case(action.id));
            own.insert(action.id.to_owned(), Binding(self.keys.chord(action)));
        }
        loser
    }

    fn assign(&mut self, action: &Action, chord: Option<Chord>) -> Option<&'static Action> {
        let has_it = |other: &&Action| chord.is_some() && self.keys.chord(other) == chord;
        let loser = self.actions().filter(|other| *other != action).find(has_it);
        if let Some(loser) = loser {
            self.keys.bind(loser, None);
        }
        self.keys.bind(action, chord);
        loser
    }

    pub(crate) fn effects(&self) -> Effects {
        self.settings.value.effects.map_or(self.default_effects, |chosen| chosen.0)
    }

    /// The name that the player has chosen.
    pub(crate) fn player_name(&self) -> Option<&str> {
        let name = self.settings.value.name.trim();
        let name = &name[..name.floor_char_boundary(Setup::MAX_NAME_BYTES)];
        Some(name).filter(|name| !gemlock_text::name::is_blank(name))
    }

    /// What the player picked last in the current game, as far as the game still offers it.
    pub(crate) fn last_picks(&self) -> Wish {
        let stored = self.settings.value.picks.get(self.game.name);
        self.game.picks.iter().fold(Wish::default(), |wish, slot| {
            let last = stored.and_then(|stored| stored.get(slot.name()));
            let mut options = slot.options(self.game.revision).iter();
            match last.and_then(|last| options.find(|it| it.eq_ignore_ascii_case(last.trim()))) {
                Some(option) => wish.with_pick(slot.name(), option),
                None => wish,
            }
        })
    }

    /// Stores the picks of a wish for the next match. Its team is not kept.
    pub(crate) fn remember_picks(&mut self, wish: &Wish) {
        let text = wish.to_string();
        for (slot, option) in text.split(' ').filter_map(|word| word.split_once('=')) {
            if self.game.picks.iter().any(|known| known.name() == slot) {
                let own = self.settings.value.picks.entry(self.game.name.to_owned()).or_default();
                own.insert(slot.to_owned(), option.to_owned());
            }
        }
    }

    /// A random seed that is short enough to pass on.
    pub(crate) fn random_seed(&self) -> Result<u64, Error> {
        let [a, b, c, d, ..] = self.platform.random()?;
        Ok(u32::from_le_bytes([a, b, c, d]).into())
    }

    /// The current game's own folder.
    pub(crate) fn game_folder(&self) -> PathBuf {
        self.platform.folder().join(self.game.name)
    }

    pub(crate) fn scores_path(&self) -> PathBuf {
        self.platform.folder().join("scores.toml")
    }

    /// Notes the match that starts, so that its score goes among those made under the same numbers.
    pub(crate) fn on_match_start(&mut self, setup: &Setup) {
        self.era = (self.game.front.era_of)(setup.revision);
    }

    /// Reads the best scores afresh, since another window may have added to them. A score that is
    /// added to them goes to the era of the match that was started last.
    pub(crate) fn scores(&mut self) -> ScoresFile {
        let mut scores = ScoresFile::open(self.storage.clone(), self.scores_path());
        scores.value.adding_to = self.era;
        if let Some(problem) = scores.problem() {
            self.alert(problem);
        }
        scores
    }

    /// Shows an error message until the player dismisses it.
    pub(crate) fn alert(&mut self, problem: impl Display) {
        tracing::warn!("{}", gemlock_text::escape(&problem));
        self.alert = Some(problem.to_string());
    }

    /// The value, or `None` after an alert about the error.
    pub(crate) fn check<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|problem| self.alert(problem)).ok()
    }
}
