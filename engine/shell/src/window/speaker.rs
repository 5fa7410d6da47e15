//! Plays cues through kira, if there is a sound device.

#[cfg(all(target_os = "linux", not(feature = "sound")))]
mod pulse;

use std::collections::HashMap;
use std::panic;
use std::time::{Duration, Instant};

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame};

use crate::Sounds;
use gemlock_viewer::SAMPLE_RATE;

/// One cue plays at most this often, or hundreds of units would merge into a roar.
const MIN_CUE_INTERVAL: Duration = Duration::from_millis(70);

cfg_select! {
    all(target_os = "linux", not(feature = "sound")) => {
        type Output = pulse::PulseBackend;
        const NO_OUTPUT: &str = "There is no sound: neither PipeWire nor PulseAudio answers.";
    }
    _ => {
        type Output = kira::DefaultBackend;
        const NO_OUTPUT: &str = "No sound device was found.";
    }
}

/// On any other system, kira's default backend is one that plays nothing.
const HAS_OUTPUT: bool =
    cfg!(any(feature = "sound", target_os = "linux", target_os = "macos", windows));

pub(super) struct Speaker {
    manager: Result<AudioManager<Output>, String>,
    /// Each cue that has been played, and when it last was.
    cues: HashMap<&'static str, (StaticSoundData, Option<Instant>)>,
}

impl Speaker {
    pub(super) fn open() -> Self {
        let manager = if HAS_OUTPUT {
            // cpal panics on a Windows that has no audio subsystem.
            let opened = panic::catch_unwind(|| AudioManager::new(AudioManagerSettings::default()));
            opened.ok().and_then(Result::ok).ok_or_else(|| NO_OUTPUT.to_owned())
        } else {
            Err("This copy of the game was built without sound.".to_owned())
        };
        if let Err(problem) = &manager {
            tracing::warn!("{problem}");
        }
        Self { manager, cues: HashMap::new() }
    }

    pub(super) fn problem(&self) -> Option<String> {
        self.manager.as_ref().err().cloned()
    }

    pub(super) fn play(&mut self, sounds: &mut Sounds, volume_percent: u32) {
        for cue in sounds.take() {
            let Some(manager) = self.manager.as_mut().ok().filter(|_| volume_percent > 0) else {
                continue;
            };
            let (sound, last) = self.cues.entry(cue.name).or_insert_with(|| {
                let frames = cue.samples().into_iter().map(Frame::from_mono).collect();
                let settings = Default::default();
                (StaticSoundData { sample_rate: SAMPLE_RATE, frames, settings, slice: None }, None)
            });
            if last.is_none_or(|last| last.elapsed() >= MIN_CUE_INTERVAL) {
                *last = Some(Instant::now());
                // Squaring the slider's value makes its steps sound even.
                let volume = Decibels(40.0 * (volume_percent as f32 / 100.0).log10());
                // kira refuses only when a hundred sounds are playing, and then none is missed.
                let _ = manager.play(sound.volume(volume));
            }
        }
    }
}
