//! Hotkeys. They go by a key's physical position, so they work in any layout.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use egui::{Event, Key, Modifiers};
use gemlock_core::{Choice, Stick};

use crate::{Button, Gamepad, theme};

/// Something that has a hotkey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action {
    /// Its name in the settings file.
    pub id: &'static str,
    /// Its name as the player sees it.
    pub label: &'static str,
    /// Its key until the player picks another, by its position on a US keyboard: `Q`, `Ctrl+Shift+1`,
    /// or `Shift` alone for the left one.
    pub default: &'static str,
    /// The gamepad's button that does the same.
    pub button: Option<Button>,
}

impl Action {
    /// W, or up on the pad. [`Keys::direction`] reads it and the next three.
    pub const UP: Self = Self::new("up", "Up", "W").or(Button::PadUp);
    /// A, or left on the pad.
    pub const LEFT: Self = Self::new("left", "Left", "A").or(Button::PadLeft);
    /// S, or down on the pad.
    pub const DOWN: Self = Self::new("down", "Down", "S").or(Button::PadDown);
    /// D, or right on the pad.
    pub const RIGHT: Self = Self::new("right", "Right", "D").or(Button::PadRight);

    /// The action with that id, label and default key.
    pub const fn new(id: &'static str, label: &'static str, default: &'static str) -> Self {
        Self { id, label, default, button: None }
    }

    /// The action, with a gamepad's button besides its key.
    #[must_use]
    pub const fn or(self, button: Button) -> Self {
        Self { button: Some(button), ..self }
    }

    /// Its default key, if that names one.
    pub fn default_chord(&self) -> Option<Chord> {
        self.default.parse().ok()
    }
}

/// A key with its modifiers. On a Mac, Ctrl and Cmd are the same modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    key: Key,
    ctrl: bool,
    alt: bool,
    shift: bool,
}

/// The left and the right key of each modifier.
const SHIFT: [Key; 2] = [Key::ShiftLeft, Key::ShiftRight];
const CTRL: [Key; 2] = [Key::ControlLeft, Key::ControlRight];
const ALT: [Key; 2] = [Key::AltLeft, Key::AltRight];
const SUPER: [Key; 2] = [Key::SuperLeft, Key::SuperRight];

/// The hotkeys, and which of them were pressed in this rendered frame.
#[derive(Default)]
pub struct Keys {
    chords: BTreeMap<&'static str, Option<Chord>>,
    pressed: Vec<Chord>,
    down: BTreeSet<Key>,
    /// Whether something else has the keyboard in this rendered frame.
    is_muted: bool,
    /// For each physical key pressed so far, what the player's layout prints on it.
    caps: BTreeMap<Key, Key>,
    /// Whether labels name a Mac's modifiers.
    is_mac: bool,
    gamepad: Gamepad,
}

impl Keys {
    /// The actions with their default keys. One whose default names no key has none.
    pub fn new<'a>(actions: impl IntoIterator<Item = &'a Action>) -> Self {
        let chord = |action: &Action| (action.id, action.default_chord());
        Self { chords: actions.into_iter().map(chord).collect(), ..Self::default() }
    }

    /// Reads this rendered frame's input. Hotkeys are ignored while a text field has the focus.
    pub fn update(&mut self, context: &egui::Context) {
        let is_typing = context.text_edit_focused();
        self.pressed.clear();
        self.is_muted = false;
        self.is_mac = context.os().is_mac();
        context.input(|input| input.events.iter().for_each(|event| self.handle_event(event)));
        if is_typing {
            self.release();
        }
    }

    /// Takes this rendered frame's gamepad.
    pub fn set_gamepad(&mut self, gamepad: Gamepad) {
        self.gamepad = gamepad;
    }

    /// The gamepad. It rests while a dialog covers the game.
    pub fn gamepad(&self) -> Gamepad {
        if self.is_muted { Gamepad::default() } else { self.gamepad }
    }

    /// Where [`Action::UP`] and the other three directions point, or else the gamepad's left stick.
    pub fn direction(&self) -> Stick {
        let axis = |less, more| f32::from(self.held(more)) - f32::from(self.held(less));
        let keyed = Stick::from_f32([
            axis(&Action::LEFT, &Action::RIGHT),
            axis(&Action::UP, &Action::DOWN),
        ]);
        if keyed.is_centred() { self.gamepad().left_stick } else { keyed }
    }

    /// A copy that has the same key state, and bindings for `actions` only.
    pub fn only(&self, actions: &[Action]) -> Self {
        let mut chords = self.chords.clone();
        for (id, chord) in &mut chords {
            chord.take_if(|_| actions.iter().all(|action| action.id != *id));
        }
        Self {
            chords,
            pressed: self.pressed.clone(),
            down: self.down.clone(),
            caps: self.caps.clone(),
            ..*self
        }
    }

    /// Whether the action's key or button went down.
    pub fn pressed(&self, action: &Action) -> bool {
        self.trigger(action).is_some_and(|chord| self.pressed.contains(&chord))
            || action.button.is_some_and(|button| self.gamepad().pressed(button))
    }

    /// Whether the action's key is down, with any modifiers, or its button is.
    pub fn held(&self, action: &Action) -> bool {
        !self.is_muted && self.trigger(action).is_some_and(|chord| self.down.contains(&chord.key))
            || action.button.is_some_and(|button| self.gamepad().held(button))
    }

    /// The action's button as the player should read it, if it has one and there is a gamepad.
    pub fn button_label(&self, action: &Action) -> Option<String> {
        action
            .button
            .filter(|_| self.gamepad.is_connected)
            .map(|button| theme::title(button.name()))
    }

    /// The action's key as the player should read it. It is empty if there is none.
    pub fn label(&self, action: &Action) -> String {
        let printed = |chord: &Chord| Chord {
            key: *self.caps.get(&chord.key).unwrap_or(&chord.key),
            ..*chord
        };
        let name = self.chord(action).map(|chord| printed(&chord).to_string());
        let name =
            name.unwrap_or_default().replace("OpenBracket", "[").replace("CloseBracket", "]");
        // Cmd is the one to name, since macOS can take Ctrl and a digit for switching desktops.
        if self.is_mac { name.replace("Ctrl+", "Cmd+").replace("Alt+", "Option+") } else { name }
    }

    /// A name with its action's key after it, for a button or a tooltip.
    pub fn titled(&self, name: &str, action: &Action) -> String {
        match self.label(action) {
            key if key.is_empty() => name.to_owned(),
            key => format!("{name} ({key})"),
        }
    }

    /// Gives an action a key, or none.
    pub fn bind(&mut self, action: &Action, chord: Option<Chord>) {
        self.chords.insert(action.id, chord);
    }

    /// An action's key, if it has one.
    pub fn chord(&self, action: &Action) -> Option<Chord> {
        self.chords.get(action.id).copied().flatten()
    }

    /// The key that sets an action off. One that was never listed answers to its default.
    fn trigger(&self, action: &Action) -> Option<Chord> {
        self.chords.get(action.id).copied().unwrap_or_else(|| action.default_chord())
    }

    /// Whether one of these keys is an action's own.
    fn is_bound(&self, keys: &[Key]) -> bool {
        self.chords.values().flatten().any(|chord| keys.contains(&chord.key))
    }

    /// The first key that went down, whatever it is bound to.
    pub fn any_pressed(&self) -> Option<Chord> {
        self.pressed.first().copied()
    }

    /// Ignores all keys for the rest of this rendered frame.
    pub fn release(&mut self) {
        self.pressed.clear();
        self.is_muted = true;
    }

    fn handle_event(&mut self, event: &Event) {
        match *event {
            Event::Key { key: cap, physical_key, pressed, modifiers, .. } => {
                let key = physical_key.unwrap_or(cap);
                // egui detects a repeat by the logical key, which Shift can change while the key is down.
                let is_new = if pressed { self.down.insert(key) } else { !self.down.remove(&key) };
                let Modifiers { ctrl, command, alt, shift, .. } = modifiers;
                // AltGr is reported as no modifier, but only as the key in the place of the right Alt.
                let (ctrl, alt) = (ctrl || command, alt || self.down.contains(&Key::AltRight));
                if !(ctrl || alt || shift) {
                    self.caps.insert(key, cap);
                }
                // A modifier that an action has is a key like any other, so that a player can jump
                // while Shift makes them run.
                let [ctrl, alt, shift] = [(ctrl, CTRL), (alt, ALT), (shift, SHIFT)]
                    .map(|(is_down, keys)| is_down && !self.is_bound(&keys));
                let is_modifier = [SHIFT, CTRL, ALT, SUPER].as_flattened().contains(&key)
                    && !self.is_bound(&[key]);
                if pressed && is_new && !is_modifier {
                    self.pressed.push(Chord { key, ctrl, alt, shift });
                }
            }
            // A key that is released in another window sends us no event.
            Event::WindowFocused(false) => self.down.clear(),
            _ => {}
        }
    }
}

impl FromStr for Chord {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut words = text.split('+').map(str::trim).rev();
        let name = words.next().ok_or(())?;
        let key = match &*name.to_lowercase() {
            "shift" => Some(Key::ShiftLeft),
            "ctrl" => Some(Key::ControlLeft),
            "alt" => Some(Key::AltLeft),
            _ => Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name)),
        };
        let mut chord = Self {
            key: key.or(Key::from_name(name)).ok_or(())?,
            ctrl: false,
            alt: false,
            shift: false,
        };
        for word in words {
            *match &*word.to_lowercase() {
                "ctrl" | "cmd" => &mut chord.ctrl,
                "alt" | "option" => &mut chord.alt,
                "shift" => &mut chord.shift,
                _ => return Err(()),
            } = true;
        }
        Ok(chord)
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (is_down, name) in [(self.ctrl, "Ctrl+"), (self.alt, "Alt+"), (self.shift, "Shift+")] {
            formatter.write_str(if is_down { name } else { "" })?;
        }
        formatter.write_str(self.key.name())
    }
}
