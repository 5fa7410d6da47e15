//! On a Mac, a click with Ctrl held is a right click.

use egui::{Context, Event, Plugin, PointerButton, RawInput};

/// Turns that click into a secondary one. winit and most browsers report it as a primary click.
#[derive(Default)]
pub(crate) struct ControlClick {
    /// Whether the current press was turned into a secondary one. Its release must match, even if
    /// Ctrl has come up first.
    is_secondary: bool,
}

impl Plugin for ControlClick {
    fn debug_name(&self) -> &'static str {
        "ControlClick"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        for event in &mut input.events {
            if let Event::PointerButton { button, pressed, modifiers, .. } = event
                && *button == PointerButton::Primary
            {
                if *pressed {
                    self.is_secondary = modifiers.ctrl && context.os().is_mac();
                }
                if self.is_secondary {
                    *button = PointerButton::Secondary;
                }
            }
        }
    }
}
