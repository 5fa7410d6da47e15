//! What the player has chosen, as `settings.toml` holds it.

use std::collections::BTreeMap;

use gemlock_core::BotLevel;
use gemlock_core::ruleset::Int;
use serde::{Deserialize, Serialize};

use crate::Effects;
use crate::stored::{Format, Named};
use gemlock_viewer::Chord;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    format: Format,
    /// Empty for the default.
    pub(crate) name: String,
    pub(crate) volume_percent: Int<0, 100>,
    /// Until it is chosen, it follows the graphics adapter.
    pub(crate) effects: Option<Named<Effects>>,
    pub(crate) interface_percent: Int<60, 100>,
    pub(crate) fullscreen: bool,
    pub(crate) hints: bool,
    /// Whether the viewer and the list of replays keep results and lengths to themselves.
    pub(crate) hide_results: bool,
    /// The level of the last local match's bots.
    pub(crate) bots: Named<BotLevel>,
    /// The URL of the player's own relay.
    pub(crate) relay: String,
    /// Where the switch stands that keeps the player's address from the other players.
    pub(crate) relay_only: bool,
    /// For each game, the hotkeys that differ from the defaults.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) keys: BTreeMap<String, BTreeMap<String, Binding>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: Format::default(),
            name: String::new(),
            volume_percent: Int::clamped(70),
            effects: None,
            interface_percent: Int::clamped(100),
            fullscreen: false,
            hints: true,
            hide_results: false,
            bots: Named(BotLevel::Easy),
            relay: String::new(),
            relay_only: false,
            keys: BTreeMap::new(),
        }
    }
}

/// An action's key. Empty text stands for none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Binding(pub(crate) Option<Chord>);

impl TryFrom<String> for Binding {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let chord = (!text.trim().is_empty()).then(|| text.parse()).transpose();
        chord.map(Self).map_err(|()| format!("expected a key such as Q or Ctrl+F2, not {text:?}"))
    }
}

impl From<Binding> for String {
    fn from(binding: Binding) -> Self {
        binding.0.map(|chord| chord.to_string()).unwrap_or_default()
    }
}
