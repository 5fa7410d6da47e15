//! The sound effect of each event.

use gemlock_frontier::Happening;
use gemlock_viewer::Timbre::{Bell, Noise, Reed, Sine};
use gemlock_viewer::{Cue, Note, cues};

cues! {
    pub(crate) REFUSED: [Note::slide(0, 130, (190.0, 140.0), Reed, 0.18)];
    FIRST: [Note::tone(0, 220, 523.0, Bell, 0.25)];
    SECOND: [Note::tone(0, 220, 659.0, Bell, 0.25)];
    THIRD: [Note::tone(0, 240, 784.0, Bell, 0.25), Note::tone(60, 260, 1047.0, Bell, 0.2)];
    BLAST: [Note::slide(0, 450, (900.0, 90.0), Noise, 0.5)];
    SPARKLE: [Note::slide(0, 260, (700.0, 1500.0), Bell, 0.2)];
    BLOW: [Note::slide(0, 220, (160.0, 60.0), Reed, 0.4), Note::tone(0, 120, 700.0, Noise, 0.3)];
    PARRY: [Note::tone(0, 300, 1250.0, Bell, 0.25)];
    POP: [Note::slide(0, 80, (320.0, 640.0), Sine, 0.3)];
    COINS: [Note::tone(0, 160, 1319.0, Bell, 0.2), Note::tone(80, 380, 1760.0, Bell, 0.2)];
    FANFARE: [Note::tone(0, 200, 392.0, Reed, 0.2), Note::tone(150, 200, 523.0, Reed, 0.2), Note::tone(300, 700, 784.0, Reed, 0.2)];
    DEFEAT: [Note::tone(0, 350, 294.0, Reed, 0.2), Note::slide(300, 800, (233.0, 196.0), Reed, 0.2)];
}

pub(crate) fn of(what: Happening) -> Option<&'static Cue> {
    Some(match what {
        Happening::Refused(_) => &REFUSED,
        Happening::Matched { combo: 1, .. } => &FIRST,
        Happening::Matched { combo: 2, .. } | Happening::Merged { .. } => &SECOND,
        Happening::Matched { .. } => &THIRD,
        Happening::Triggered { .. } => &BLAST,
        Happening::Placed { .. } | Happening::Collected { .. } => &SPARKLE,
        Happening::Attacked { damage: 0 } => &PARRY,
        Happening::Attacked { .. } => &BLOW,
        Happening::Generated { .. } => &POP,
        Happening::Delivered(_) | Happening::Expanded => &COINS,
        Happening::Won { .. } | Happening::Built { .. } => &FANFARE,
        Happening::Lost(_) => &DEFEAT,
        _ => return None,
    })
}
