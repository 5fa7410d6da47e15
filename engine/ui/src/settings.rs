//! What the player has chosen, as `settings.toml` holds it.

use std::collections::BTreeMap;

use gemlock_core::BotLevel;
use gemlock_core::ruleset::Int;
use gemlock_net::InputDelay;
use gemlock_runtime::{ByName, FormatVersion};
use gemlock_viewer::{Chord, Effects};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    format: FormatVersion,
    /// The player's name, or empty for the default.
    pub(crate) name: String,
    pub(crate) volume_percent: Int<0, 100>,
    /// The level of effects. With `None`, the graphics adapter decides it.
    pub(crate) effects: Option<ByName<Effects>>,
    pub(crate) interface_percent: Int<60, 100>,
    pub(crate) fullscreen: bool,
    pub(crate) hints: bool,
    /// Whether the viewer and the list of replays hide results and lengths.
    pub(crate) hide_results: bool,
    /// The level of the last local match's bots.
    pub(crate) bots: ByName<BotLevel>,
    /// The URL of the player's own relay.
    pub(crate) relay: String,
    /// Whether to send everything through the relay, which hides the player's address from the others.
    pub(crate) relay_only: bool,
    /// The default is left out, so that the file stays one that older builds read.
    #[serde(skip_serializing_if = "is_auto")]
    pub(crate) input_delay: InputDelay,
    /// For each game and slot, the option that the player picked last.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) picks: BTreeMap<String, BTreeMap<String, String>>,
    /// For each game, the hotkeys that differ from the defaults.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) keys: BTreeMap<String, BTreeMap<String, Binding>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FormatVersion::default(),
            name: String::new(),
            volume_percent: Int::clamped(70),
            effects: None,
            interface_percent: Int::clamped(100),
            fullscreen: false,
            hints: true,
            hide_results: false,
            bots: ByName(BotLevel::Easy),
            relay: String::new(),
            relay_only: false,
            input_delay: InputDelay::Auto,
            picks: BTreeMap::new(),
            keys: BTreeMap::new(),
        }
    }
}

fn is_auto(delay: &InputDelay) -> bool {
    *delay == InputDelay::Auto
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_input_delay_is_read_as_people_type_it_and_is_stored() {
        let read = |value: &str| toml::from_str::<Settings>(&format!("input_delay = {value}"));
        assert_eq!(read("'Auto'").unwrap().input_delay, InputDelay::Auto);
        for value in ["3", "'3'"] {
            let stored = toml::to_string(&read(value).unwrap()).unwrap();
            assert!(stored.contains("input_delay = 3\n"), "{stored}");
        }
        assert!(read("16").is_err_and(|error| error.to_string().contains("0 to 15 frames")));
    }
}
