//! Reads gamepads through gilrs.

use gemlock_core::Stick;
use gemlock_viewer::{Button, Gamepad, GamepadDriver};
use gilrs::{Axis, EventType, GamepadId, Gilrs};

/// A stick takes the game from another gamepad only if it is pushed this far, so that one which drifts
/// on the shelf does not.
const DELIBERATE_TILT: f32 = 0.5;

struct GilrsDriver {
    gilrs: Gilrs,
    /// The gamepad that was used last.
    active: Option<GamepadId>,
    state: Gamepad,
}

pub(crate) fn open() -> Result<Box<dyn GamepadDriver>, String> {
    let gilrs = Gilrs::new().map_err(|error| error.to_string())?;
    Ok(Box::new(GilrsDriver { gilrs, active: None, state: Gamepad::default() }))
}

impl GamepadDriver for GilrsDriver {
    fn poll(&mut self) -> Gamepad {
        self.state.begin_frame();
        while let Some(gilrs::Event { id, event, .. }) = self.gilrs.next_event() {
            let is_deliberate = match event {
                EventType::ButtonPressed(..) => true,
                EventType::AxisChanged(_, tilt, _) => tilt.abs() > DELIBERATE_TILT,
                _ => false,
            };
            if is_deliberate {
                self.choose(Some(id));
            }
            if let EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) =
                event
                && let Some(button) = translate(button).filter(|_| self.active == Some(id))
            {
                self.state.set_button(button, matches!(event, EventType::ButtonPressed(..)));
            }
        }
        let connected = self.active.filter(|&id| self.gilrs.connected_gamepad(id).is_some());
        self.choose(connected.or_else(|| Some(self.gilrs.gamepads().next()?.0)));
        if let Some(pad) = self.active.map(|id| self.gilrs.gamepad(id)) {
            // gilrs counts upwards, and the engine downwards.
            let stick = |x, y| Stick::from_f32([pad.value(x), -pad.value(y)]);
            let pull = |trigger| pad.button_data(trigger).map_or(0.0, |data| data.value());
            self.state.is_connected = true;
            self.state.left_stick = stick(Axis::LeftStickX, Axis::LeftStickY);
            self.state.right_stick = stick(Axis::RightStickX, Axis::RightStickY);
            self.state.triggers =
                [gilrs::Button::LeftTrigger2, gilrs::Button::RightTrigger2].map(pull);
        }
        self.state
    }
}

impl GilrsDriver {
    /// Lets go of all that the gamepad before held.
    fn choose(&mut self, gamepad: Option<GamepadId>) {
        if std::mem::replace(&mut self.active, gamepad) != gamepad {
            self.state = Gamepad::default();
        }
    }
}

fn translate(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button as Gilrs;
    Some(match button {
        Gilrs::South => Button::South,
        Gilrs::East => Button::East,
        Gilrs::West => Button::West,
        Gilrs::North => Button::North,
        Gilrs::LeftTrigger => Button::LeftBumper,
        Gilrs::RightTrigger => Button::RightBumper,
        Gilrs::LeftTrigger2 => Button::LeftTrigger,
        Gilrs::RightTrigger2 => Button::RightTrigger,
        Gilrs::LeftThumb => Button::LeftStick,
        Gilrs::RightThumb => Button::RightStick,
        Gilrs::Select => Button::Select,
        Gilrs::Start => Button::Start,
        Gilrs::DPadUp => Button::PadUp,
        Gilrs::DPadDown => Button::PadDown,
        Gilrs::DPadLeft => Button::PadLeft,
        Gilrs::DPadRight => Button::PadRight,
        Gilrs::C | Gilrs::Z | Gilrs::Mode | Gilrs::Unknown => return None,
    })
}
