//! Spreads input events over several rendered frames, where one frame would lose some of them.

use std::collections::VecDeque;

use egui::{Event, Key};

/// egui keeps one state per button in each frame, so a slider misses a tap that begins and ends in
/// one, and a button the second of two clicks. Hotkeys would also lose their order.
#[derive(Default)]
pub(super) struct InputBacklog {
    events: VecDeque<Event>,
    /// The key that went down last, while it is down. Its repeats may share a frame.
    repeating: Option<Key>,
}

impl InputBacklog {
    /// Takes the new events, and returns those up to the first click or new key. A key's text comes
    /// right after it, and stays with it.
    pub(super) fn pass(&mut self, new: Vec<Event>) -> Vec<Event> {
        self.events.extend(new);
        let is_deed = |event: &Event| match *event {
            Event::Key { key, pressed, .. } => {
                std::mem::replace(&mut self.repeating, pressed.then_some(key)) != Some(key)
                    && pressed
            }
            _ => matches!(event, Event::PointerButton { .. }),
        };
        let end = self.events.iter().position(is_deed).map_or(self.events.len(), |first| first + 1);
        let has_text = matches!(self.events.get(end), Some(Event::Text(_)));
        self.events.drain(..end + usize::from(has_text)).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use egui::{Modifiers, PointerButton, Pos2};

    use super::*;

    #[test]
    fn a_tap_and_a_key_take_three_frames_and_repeats_take_one() {
        let (pos, button, modifiers) = (Pos2::ZERO, PointerButton::Primary, Modifiers::NONE);
        let tap = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let key =
            Event::Key { key: Key::Q, physical_key: None, pressed: true, repeat: false, modifiers };
        let all = [Event::PointerMoved(pos), tap(true), tap(false), key, Event::Text("q".into())];
        let mut backlog = InputBacklog::default();
        assert_eq!(backlog.pass(all.to_vec()), all[..2]);
        assert_eq!(backlog.pass(Vec::new()), all[2..3]);
        assert_eq!(backlog.pass(Vec::new()), all[3..]);
        assert_eq!(backlog.pass(vec![all[3].clone(); 9]).len(), 9);
        assert!(backlog.is_empty());
    }
}
