//! Holds back key presses that egui would pass on without their modifier.

use winit::event::WindowEvent;
use winit::keyboard::{ModifiersState, PhysicalKey};

/// Two kinds of press would otherwise count as the plain key, which may spend gold. egui knows Super
/// only as a Mac's Cmd. And it takes Ctrl+C, V and X for the clipboard, so if Ctrl comes up first,
/// the letter's first repeat looks like a new press.
#[derive(Default)]
pub(super) struct KeyFilter {
    modifiers: ModifiersState,
    /// The key that went down last, with Ctrl and Super as they were then.
    last: Option<(PhysicalKey, ModifiersState)>,
}

impl KeyFilter {
    pub(super) fn admits(&mut self, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                return self.admits_press(event.physical_key, event.repeat);
            }
            _ => {}
        }
        true
    }

    fn admits_press(&mut self, key: PhysicalKey, is_repeat: bool) -> bool {
        let chord = (key, self.modifiers & (ModifiersState::CONTROL | ModifiersState::SUPER));
        if !is_repeat {
            self.last = Some(chord);
        }
        self.last == Some(chord) && (cfg!(target_os = "macos") || !self.modifiers.super_key())
    }
}

#[cfg(test)]
mod tests {
    use winit::keyboard::KeyCode;

    use super::*;

    #[test]
    fn a_key_repeats_only_as_the_chord_that_it_began_as() {
        let mut filter = KeyFilter::default();
        let mut admits = |modifiers: ModifiersState, is_repeat| {
            filter.admits(&WindowEvent::ModifiersChanged(modifiers.into()));
            filter.admits_press(KeyCode::KeyV.into(), is_repeat)
        };
        let plain = ModifiersState::empty();
        assert!(admits(ModifiersState::CONTROL, false) && admits(ModifiersState::CONTROL, true));
        assert!(!admits(plain, true));
        assert!(admits(plain, false) && admits(plain, true) && admits(ModifiersState::SHIFT, true));
        assert_eq!(admits(ModifiersState::SUPER, false), cfg!(target_os = "macos"));
        assert!(!admits(plain, true));
    }
}
