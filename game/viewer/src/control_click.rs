//! On a Mac, a click with Ctrl held is a right click.

use egui::{Context, Event, Plugin, PointerButton, RawInput};

/// winit and most browsers report such a click as one of the left button, which would build.
#[derive(Default)]
pub(crate) struct ControlClick {
    /// Whether the left button went down as the right. Ctrl may come up before it does.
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
