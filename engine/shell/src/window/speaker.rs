//! Plays cues and samples through kira, if there is a sound device.

#[cfg(all(target_os = "linux", not(feature = "sound")))]
mod pulse;

use std::collections::HashMap;
use std::panic;
use std::time::{Duration, Instant};

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame, Panning};

use crate::Sounds;
use gemlock_viewer::{Playing, SAMPLE_RATE, Sound};

/// One sound plays at most this often, or hundreds of units would merge into a roar.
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
    /// Each sound that has been played, unless it could not be decoded, and when it last was.
    loaded: HashMap<&'static str, (Option<StaticSoundData>, Option<Instant>)>,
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
        Self { manager, loaded: HashMap::new() }
    }

    pub(super) fn problem(&self) -> Option<String> {
        self.manager.as_ref().err().cloned()
    }

    pub(super) fn play(&mut self, sounds: &mut Sounds, volume_percent: u32) {
        for Playing { sound, gain, pan, .. } in sounds.take() {
            let Some(manager) = self.manager.as_mut().ok().filter(|_| volume_percent > 0) else {
                continue;
            };
            let warn = |problem: &String| {
                let text = format!("the sound {} cannot be played: {problem}", sound.name());
                tracing::warn!("{text}");
                gemlock_cli::terminal::warn(text);
            };
            let load = || (load(sound).inspect_err(warn).ok(), None);
            let (Some(data), last) = self.loaded.entry(sound.name()).or_insert_with(load) else {
                continue;
            };
            if gain > 0.0 && last.is_none_or(|last| last.elapsed() >= MIN_CUE_INTERVAL) {
                *last = Some(Instant::now());
                // Squaring the slider's value makes its steps sound even.
                let amplitude = gain * (volume_percent as f32 / 100.0).powi(2);
                let data = data.volume(Decibels(20.0 * amplitude.log10())).panning(Panning(pan));
                // kira refuses only when a hundred sounds are playing, and then none is missed.
                let _ = manager.play(data);
            }
        }
    }
}

fn load(sound: Sound) -> Result<StaticSoundData, String> {
    match sound {
        Sound::Cue(cue) => {
            let (frames, settings) =
                (cue.samples().into_iter().map(Frame::from_mono).collect(), Default::default());
            Ok(StaticSoundData { sample_rate: SAMPLE_RATE, frames, settings, slice: None })
        }
        #[cfg(feature = "samples")]
        Sound::Sample(sample) => StaticSoundData::from_cursor(std::io::Cursor::new(sample.file))
            .map_err(|error| error.to_string()),
        #[cfg(not(feature = "samples"))]
        Sound::Sample(_) => Err("gemlock-shell was built without its feature `samples`".into()),
    }
}

#[cfg(all(test, feature = "samples"))]
mod tests {
    use gemlock_viewer::Sample;

    use super::*;

    const WAV: &[u8] =
        b"RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x40\x1f\0\0\0\x7d\0\0\x04\0\x10\0\
        data\x08\0\0\0\0\x40\0\xc0\0\x20\0\0";

    fn decode(file: &'static [u8]) -> Result<StaticSoundData, String> {
        load(Sound::Sample(Box::leak(Box::new(Sample { name: "test", file }))))
    }

    #[test]
    fn a_sample_keeps_its_rate_and_channels_and_a_damaged_one_is_an_error() {
        let data = decode(WAV).unwrap();
        assert_eq!(data.sample_rate, 8000);
        assert_eq!(*data.frames, [Frame::new(0.5, -0.5), Frame::new(0.25, 0.0)]);
        assert!((0..44).all(|length| decode(&WAV[..length]).is_err()));
    }
}
