//! What events sound like.

use gemlock_gemtd::{Happening, Quality};
use gemlock_viewer::Timbre::{self, Bell, Noise, Reed, Sine};
use gemlock_viewer::{Cue, Note};

const fn slide(at_ms: u16, length_ms: u16, hz: (f32, f32), timbre: Timbre, gain: f32) -> Note {
    Note { at_ms, length_ms, hz, timbre, gain }
}

const fn tone(at_ms: u16, length_ms: u16, hz: f32, timbre: Timbre, gain: f32) -> Note {
    slide(at_ms, length_ms, (hz, hz), timbre, gain)
}

macro_rules! cues {
    ($($visibility:vis $name:ident: $notes:expr;)*) => {$(
        $visibility const $name: Cue = Cue { name: stringify!($name), notes: &$notes };
    )*};
}

cues! {
    pub(crate) REFUSED: [tone(0, 90, 147.0, Reed, 0.25), tone(100, 140, 131.0, Reed, 0.25)];
    pub(crate) TICK: [tone(0, 60, 1175.0, Sine, 0.25)];
    BUILT: [slide(0, 70, (900.0, 200.0), Noise, 0.25), tone(10, 350, 1047.0, Bell, 0.3)];
    BUILT_FINE: [slide(0, 70, (900.0, 200.0), Noise, 0.25), tone(10, 350, 1319.0, Bell, 0.3), tone(90, 600, 1976.0, Bell, 0.25)];
    COMBINED: [tone(0, 300, 784.0, Bell, 0.3), tone(80, 300, 988.0, Bell, 0.3), tone(160, 600, 1319.0, Bell, 0.3)];
    CRAFTED: [
        tone(0, 900, 262.0, Sine, 0.25), tone(0, 300, 784.0, Bell, 0.25), tone(90, 300, 1047.0, Bell, 0.25),
        tone(180, 400, 1319.0, Bell, 0.25), tone(270, 1000, 1568.0, Bell, 0.3),
    ];
    UPGRADED: [slide(0, 160, (523.0, 1047.0), Sine, 0.22), tone(110, 250, 1568.0, Bell, 0.15)];
    ACTIVATED: [slide(0, 350, (200.0, 2500.0), Noise, 0.2), slide(0, 300, (330.0, 660.0), Sine, 0.15)];
    DISABLED: [slide(0, 300, (1500.0, 100.0), Noise, 0.3)];
    WAVE: [tone(0, 350, 196.0, Reed, 0.3), tone(260, 900, 294.0, Reed, 0.3), tone(260, 900, 147.0, Reed, 0.2)];
    HIT: [slide(0, 35, (2500.0, 700.0), Noise, 0.04)];
    KILLED: [slide(0, 70, (420.0, 140.0), Sine, 0.16), tone(30, 120, 2093.0, Bell, 0.06)];
    LEAKED: [slide(0, 400, (220.0, 98.0), Reed, 0.35), slide(0, 200, (400.0, 60.0), Noise, 0.3)];
    ROBBED: [tone(0, 120, 1568.0, Bell, 0.2), tone(90, 200, 1109.0, Bell, 0.2)];
    ALARM: [slide(0, 220, (392.0, 587.0), Reed, 0.25), slide(240, 300, (392.0, 587.0), Reed, 0.25)];
    CLEARED: [tone(0, 250, 523.0, Reed, 0.16), tone(140, 250, 659.0, Reed, 0.16), tone(280, 700, 784.0, Reed, 0.2)];
    LEVELLED: [tone(0, 300, 880.0, Bell, 0.25), tone(120, 800, 1760.0, Bell, 0.25)];
    METEOR: [slide(0, 800, (700.0, 40.0), Noise, 0.6), slide(0, 500, (110.0, 40.0), Sine, 0.5)];
    SENT: [slide(0, 220, (300.0, 3000.0), Noise, 0.18), slide(0, 200, (165.0, 247.0), Reed, 0.18)];
    HEXED: [slide(0, 700, (622.0, 440.0), Sine, 0.2), slide(0, 700, (659.0, 415.0), Sine, 0.2)];
    FELL: [tone(0, 500, 220.0, Reed, 0.3), tone(380, 500, 175.0, Reed, 0.3), tone(760, 1300, 131.0, Reed, 0.35)];
}

/// The fight is heard on the board that is in view, and the player's own news from anywhere.
pub(super) fn of(what: Happening, is_own: bool, is_in_view: bool) -> Option<&'static Cue> {
    Some(match what {
        Happening::Hit { .. } if is_in_view => &HIT,
        Happening::Killed { .. } if is_in_view => &KILLED,
        Happening::Activated { .. } if is_in_view => &ACTIVATED,
        Happening::Meteor { .. } if is_in_view => &METEOR,
        _ if !is_own => return None,
        Happening::Built { quality, .. } if quality >= Quality::Normal => &BUILT_FINE,
        Happening::Built { .. } => &BUILT,
        Happening::Combined { .. } => &COMBINED,
        Happening::Crafted { .. } => &CRAFTED,
        Happening::Upgraded { .. } => &UPGRADED,
        Happening::Disabled { .. } => &DISABLED,
        Happening::WaveStarted { .. } => &WAVE,
        Happening::Leaked { .. } => &LEAKED,
        Happening::Robbed { .. } => &ROBBED,
        Happening::Enraged => &ALARM,
        Happening::Cleared { .. } => &CLEARED,
        Happening::LevelledUp { .. } => &LEVELLED,
        Happening::Sent(_) => &SENT,
        Happening::Hexed { .. } => &HEXED,
        Happening::Fell => &FELL,
        _ => return None,
    })
}
