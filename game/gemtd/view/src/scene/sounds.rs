//! The sound of each event.

use gemlock_gemtd::{Happening, Quality};
use gemlock_viewer::Timbre::{Bell, Noise, Reed, Sine};
use gemlock_viewer::{Cue, Note, cues};

cues! {
    pub(crate) REFUSED: [Note::tone(0, 90, 147.0, Reed, 0.25), Note::tone(100, 140, 131.0, Reed, 0.25)];
    pub(crate) TICK: [Note::tone(0, 60, 1175.0, Sine, 0.25)];
    pub(crate) LESSON_DONE: [Note::tone(250, 200, 1047.0, Sine, 0.2), Note::tone(380, 500, 1568.0, Sine, 0.2)];
    BUILT: [Note::slide(0, 70, (900.0, 200.0), Noise, 0.25), Note::tone(10, 350, 1047.0, Bell, 0.3)];
    BUILT_FINE: [Note::slide(0, 70, (900.0, 200.0), Noise, 0.25), Note::tone(10, 350, 1319.0, Bell, 0.3), Note::tone(90, 600, 1976.0, Bell, 0.25)];
    COMBINED: [Note::tone(0, 300, 784.0, Bell, 0.3), Note::tone(80, 300, 988.0, Bell, 0.3), Note::tone(160, 600, 1319.0, Bell, 0.3)];
    CRAFTED: [
        Note::tone(0, 900, 262.0, Sine, 0.25), Note::tone(0, 300, 784.0, Bell, 0.25), Note::tone(90, 300, 1047.0, Bell, 0.25),
        Note::tone(180, 400, 1319.0, Bell, 0.25), Note::tone(270, 1000, 1568.0, Bell, 0.3),
    ];
    UPGRADED: [Note::slide(0, 160, (523.0, 1047.0), Sine, 0.22), Note::tone(110, 250, 1568.0, Bell, 0.15)];
    ACTIVATED: [Note::slide(0, 350, (200.0, 2500.0), Noise, 0.2), Note::slide(0, 300, (330.0, 660.0), Sine, 0.15)];
    DISABLED: [Note::slide(0, 300, (1500.0, 100.0), Noise, 0.3)];
    WAVE: [Note::tone(0, 350, 196.0, Reed, 0.3), Note::tone(260, 900, 294.0, Reed, 0.3), Note::tone(260, 900, 147.0, Reed, 0.2)];
    HIT: [Note::slide(0, 35, (2500.0, 700.0), Noise, 0.04)];
    KILLED: [Note::slide(0, 70, (420.0, 140.0), Sine, 0.16), Note::tone(30, 120, 2093.0, Bell, 0.06)];
    LEAKED: [Note::slide(0, 400, (220.0, 98.0), Reed, 0.35), Note::slide(0, 200, (400.0, 60.0), Noise, 0.3)];
    ROBBED: [Note::tone(0, 120, 1568.0, Bell, 0.2), Note::tone(90, 200, 1109.0, Bell, 0.2)];
    ALARM: [Note::slide(0, 220, (392.0, 587.0), Reed, 0.25), Note::slide(240, 300, (392.0, 587.0), Reed, 0.25)];
    CLEARED: [Note::tone(0, 250, 523.0, Reed, 0.16), Note::tone(140, 250, 659.0, Reed, 0.16), Note::tone(280, 700, 784.0, Reed, 0.2)];
    LEVELLED: [Note::tone(0, 300, 880.0, Bell, 0.25), Note::tone(120, 800, 1760.0, Bell, 0.25)];
    METEOR: [Note::slide(0, 800, (700.0, 40.0), Noise, 0.6), Note::slide(0, 500, (110.0, 40.0), Sine, 0.5)];
    SENT: [Note::slide(0, 220, (300.0, 3000.0), Noise, 0.18), Note::slide(0, 200, (165.0, 247.0), Reed, 0.18)];
    HEXED: [Note::slide(0, 700, (622.0, 440.0), Sine, 0.2), Note::slide(0, 700, (659.0, 415.0), Sine, 0.2)];
    DISPELLED: [Note::slide(0, 450, (440.0, 1760.0), Sine, 0.22), Note::slide(0, 350, (600.0, 4000.0), Noise, 0.12), Note::tone(300, 500, 2093.0, Bell, 0.2)];
    DEFLECTED: [Note::tone(0, 350, 1760.0, Bell, 0.25), Note::tone(0, 350, 2489.0, Bell, 0.15)];
    RECUT: [Note::slide(0, 90, (5000.0, 2500.0), Noise, 0.2), Note::tone(90, 200, 1397.0, Bell, 0.25), Note::tone(190, 500, 1865.0, Bell, 0.25)];
    STONE_LAID: [Note::slide(0, 140, (500.0, 80.0), Noise, 0.35), Note::slide(0, 120, (140.0, 70.0), Sine, 0.35)];
    ALLY_LEAKED: [Note::slide(0, 300, (165.0, 98.0), Reed, 0.18)];
    FELL: [Note::tone(0, 500, 220.0, Reed, 0.3), Note::tone(380, 500, 175.0, Reed, 0.3), Note::tone(760, 1300, 131.0, Reed, 0.35)];
}

/// Combat sounds play for the board in view. All others play only for the local player's board.
pub(super) fn cue_for(what: Happening, is_own: bool, is_in_view: bool) -> Option<&'static Cue> {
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
        Happening::Dispelled => &DISPELLED,
        Happening::Deflected { .. } => &DEFLECTED,
        Happening::Recut { .. } => &RECUT,
        Happening::StoneLaid { .. } => &STONE_LAID,
        Happening::AllyLeaked { .. } => &ALLY_LEAKED,
        Happening::Fell => &FELL,
        _ => return None,
    })
}
