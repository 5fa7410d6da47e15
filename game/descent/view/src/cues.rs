//! The sound effect of each event.

use gemlock_descent::Event;
use gemlock_viewer::Timbre::{Bell, Noise, Reed, Sine};
use gemlock_viewer::{Cue, Note, cues};

cues! {
    REFUSED: [Note::tone(0, 110, 130.0, Reed, 0.15)];
    ARRIVAL: [Note::slide(0, 2200, (62.0, 41.0), Reed, 0.3), Note::slide(0, 1800, (300.0, 60.0), Noise, 0.2)];
    GROWL: [Note::slide(0, 500, (70.0, 105.0), Reed, 0.22), Note::tone(0, 400, 260.0, Noise, 0.15)];
    SHOT: [Note::slide(0, 110, (2600.0, 300.0), Noise, 0.22)];
    SLASH: [Note::slide(0, 120, (1200.0, 4000.0), Noise, 0.1)];
    WOUND: [Note::slide(0, 180, (130.0, 50.0), Sine, 0.55)];
    PARRY: [Note::tone(0, 220, 1480.0, Bell, 0.16)];
    BURST: [Note::slide(0, 380, (1100.0, 80.0), Noise, 0.4)];
    CLICK: [Note::tone(0, 90, 880.0, Bell, 0.14)];
    DEATH: [Note::tone(0, 2400, 110.0, Bell, 0.45), Note::tone(0, 2400, 116.5, Bell, 0.3)];
    SUCCESS: [Note::tone(0, 900, 294.0, Bell, 0.2), Note::tone(220, 1200, 440.0, Bell, 0.2)];
}

pub(crate) fn of(event: Event) -> Option<&'static Cue> {
    Some(match event {
        Event::Refused(_) | Event::LeftLying(..) => &REFUSED,
        Event::Arrived { .. } | Event::WentDark => &ARRIVAL,
        Event::Noticed { .. } => &GROWL,
        Event::Attacked { is_ranged: true, .. } => &SHOT,
        Event::Attacked { .. } => &SLASH,
        Event::Hurt { is_operative: true, .. } => &WOUND,
        Event::Averted { .. } => &PARRY,
        Event::Reacted { .. } => &BURST,
        Event::Took(_) | Event::Used(_) | Event::Learned => &CLICK,
        Event::Fell(_) => &DEATH,
        Event::Rescued(_) | Event::Ended { is_wipe: false, .. } => &SUCCESS,
        _ => return None,
    })
}
