//! The player's gamepad, whatever platform reads it.

use gemlock_core::{Choice, Stick};

/// A gamepad's button. The four on the right are named by their places, since each maker prints other
/// letters on them. Start belongs to the window, and opens its menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
#[allow(missing_docs, reason = "the names say where they are")]
pub enum Button {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
    Select,
    Start,
    PadUp,
    PadDown,
    PadLeft,
    PadRight,
}

/// The gamepad in one rendered frame. Without one, everything rests.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gamepad {
    /// Whether there is one.
    pub is_connected: bool,
    /// The left stick, without its dead zone.
    pub left_stick: Stick,
    /// The right stick, without its dead zone.
    pub right_stick: Stick,
    /// How far the left and the right trigger are pulled, from 0 to 1.
    pub triggers: [f32; 2],
    down: u16,
    pressed: u16,
}

impl Gamepad {
    /// Whether a button is down.
    pub fn held(&self, button: Button) -> bool {
        self.down >> button.index() & 1 == 1
    }

    /// Whether a button went down since the last rendered frame, even if it is up again.
    pub fn pressed(&self, button: Button) -> bool {
        self.pressed >> button.index() & 1 == 1
    }

    /// For a [`GamepadDriver`]: a button has gone down, or come up.
    pub fn set_button(&mut self, button: Button, is_down: bool) {
        let bit = u16::from(is_down) << button.index();
        self.pressed |= bit & !self.down;
        self.down = self.down & !(1 << button.index()) | bit;
    }

    /// For a [`GamepadDriver`]: a new rendered frame begins, in which nothing has been pressed yet.
    pub fn begin_frame(&mut self) {
        self.pressed = 0;
    }
}

/// Reads a platform's gamepads.
pub trait GamepadDriver {
    /// The gamepad that was used last. It is called once in each rendered frame.
    fn poll(&mut self) -> Gamepad;
}
