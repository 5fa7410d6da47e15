//! Sound effects: recordings, or a few notes that are synthesised when they are first played.

use std::f32::consts::TAU;

/// The sample rate of every cue, in Hz.
pub const SAMPLE_RATE: u32 = 44_100;

/// Every note fades in over this long, or it would click.
const ATTACK_S: f32 = 0.004;

/// A sound effect made of notes.
#[derive(Debug, PartialEq)]
pub struct Cue {
    /// A name that no other cue has.
    pub name: &'static str,
    /// Its notes, which may overlap.
    pub notes: &'static [Note],
}

/// Declares a [`Cue`] for each `NAME: [notes];`.
#[macro_export]
macro_rules! cues {
    ($($visibility:vis $name:ident: $notes:expr;)*) => {$(
        $visibility const $name: $crate::Cue = $crate::Cue { name: concat!(module_path!(), stringify!($name)), notes: &$notes };
    )*};
}

/// A tone that fades out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    /// When it starts in its cue.
    pub at_ms: u16,
    /// How long it lasts.
    pub length_ms: u16,
    /// Its pitch at its start and at its end.
    pub hz: (f32, f32),
    /// What it sounds like.
    pub timbre: Timbre,
    /// Its loudness, up to 1.
    pub gain: f32,
}

/// What a note sounds like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timbre {
    /// A pure tone.
    Sine,
    /// Struck glass.
    Bell,
    /// A horn or a buzzer.
    Reed,
    /// A hiss or a rumble, low-pass filtered at its pitch.
    Noise,
}

/// A recorded sound effect.
#[derive(Debug, PartialEq, Eq)]
pub struct Sample {
    /// A name that no other sample has.
    pub name: &'static str,
    /// A WAV or Ogg Vorbis file, in mono or stereo and at any rate.
    pub file: &'static [u8],
}

/// The [`Sample`] in a file, whose path is relative to the source file. It is built into the program.
#[macro_export]
macro_rules! sample {
    ($path:literal) => {
        $crate::Sample { name: concat!(module_path!(), "/", $path), file: include_bytes!($path) }
    };
}

/// Either kind of sound effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sound {
    /// Notes.
    Cue(&'static Cue),
    /// A recording.
    Sample(&'static Sample),
}

impl Sound {
    /// The cue's or the sample's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cue(cue) => cue.name,
            Self::Sample(sample) => sample.name,
        }
    }
}

impl From<&'static Cue> for Sound {
    fn from(cue: &'static Cue) -> Self {
        Self::Cue(cue)
    }
}

impl From<&'static Sample> for Sound {
    fn from(sample: &'static Sample) -> Self {
        Self::Sample(sample)
    }
}

/// A sound that should start now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playing {
    /// The sound.
    pub sound: Sound,
    /// Its loudness, from 0 to 1.
    pub gain: f32,
    /// Where it comes from: from -1 for the left to 1 for the right.
    pub pan: f32,
}

/// The sounds that should start now.
#[derive(Debug, Default)]
pub struct Sounds(Vec<Playing>);

impl Sounds {
    /// Queues a cue, unless it is already queued.
    pub fn play(&mut self, cue: &'static Cue) {
        self.play_at(cue, 1.0, 0.0);
    }

    /// Queues a cue or a sample, at a `gain` from 0 to 1 and a `pan` from -1 for the left to 1 for the
    /// right. Of several of one sound, the loudest is kept.
    pub fn play_at(&mut self, sound: impl Into<Sound>, gain: f32, pan: f32) {
        let within = |value: f32, least| if value.is_nan() { 0.0 } else { value.clamp(least, 1.0) };
        let new = Playing { sound: sound.into(), gain: within(gain, 0.0), pan: within(pan, -1.0) };
        match self.0.iter_mut().find(|queued| queued.sound.name() == new.sound.name()) {
            Some(queued) if queued.gain < new.gain => *queued = new,
            Some(_) => {}
            None => self.0.push(new),
        }
    }

    /// Removes and returns the queued sounds.
    pub fn take(&mut self) -> impl Iterator<Item = Playing> {
        self.0.drain(..)
    }
}

impl Cue {
    /// Synthesises the cue: mono samples at [`SAMPLE_RATE`], from -1 to 1.
    pub fn samples(&self) -> Vec<f32> {
        let index = |ms: u16| usize::from(ms) * SAMPLE_RATE as usize / 1000;
        let end = |note: &Note| index(note.at_ms) + index(note.length_ms);
        let mut samples = vec![0.0; self.notes.iter().map(end).max().unwrap_or(0)];
        for note in self.notes {
            note.add_to(&mut samples[index(note.at_ms)..end(note)]);
        }
        samples.iter().map(|sample| sample.tanh()).collect()
    }
}

impl Note {
    /// A note whose pitch slides.
    pub const fn slide(
        at_ms: u16,
        length_ms: u16,
        hz: (f32, f32),
        timbre: Timbre,
        gain: f32,
    ) -> Self {
        Self { at_ms, length_ms, hz, timbre, gain }
    }

    /// A note of a steady pitch.
    pub const fn tone(at_ms: u16, length_ms: u16, hz: f32, timbre: Timbre, gain: f32) -> Self {
        Self::slide(at_ms, length_ms, (hz, hz), timbre, gain)
    }

    fn add_to(&self, samples: &mut [f32]) {
        let (count, mut phase, mut hiss) = (samples.len() as f32, 0.0, 0.0);
        let mut rng = gemlock_core::Rng::new(1, 1);
        for (index, sample) in samples.iter_mut().enumerate() {
            let share = index as f32 / count;
            let step = TAU * (self.hz.0 + (self.hz.1 - self.hz.0) * share) / SAMPLE_RATE as f32;
            phase += step;
            let partial = |multiple: f32| (phase * multiple).sin();
            let wave = match self.timbre {
                Timbre::Sine => partial(1.0),
                Timbre::Bell => {
                    0.7 * partial(1.0) + (1.0 - share) * (0.25 * partial(2.76) + 0.1 * partial(5.4))
                }
                Timbre::Reed => 0.6 * partial(1.0) + 0.3 * partial(2.0) + 0.2 * partial(3.0),
                Timbre::Noise => {
                    hiss += step.min(1.0) * (rng.below(2001) as f32 / 1000.0 - 1.0 - hiss);
                    hiss / step.min(1.0).sqrt()
                }
            };
            let attack = (index as f32 / (ATTACK_S * SAMPLE_RATE as f32)).min(1.0);
            *sample += self.gain * attack * (1.0 - share).powi(2) * wave;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_has_its_pitch_and_starts_and_ends_in_silence() {
        const NOTE: Note = Note {
            at_ms: 100,
            length_ms: 500,
            hz: (440.0, 440.0),
            timbre: Timbre::Sine,
            gain: 0.5,
        };
        let samples = Cue { name: "a", notes: &[NOTE] }.samples();
        assert_eq!(samples.len(), 26_460);
        assert_eq!(samples.windows(2).filter(|pair| pair[0] > 0.0 && pair[1] <= 0.0).count(), 220);
        assert!(
            samples[..=4410].iter().chain(&samples[26_400..]).all(|sample| sample.abs() < 0.001)
        );
        assert!(samples.iter().any(|&sample| sample > 0.4));
    }
}
