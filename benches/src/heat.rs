//! Times the competitors on one script, in turns, and checks that they have done the same work.

use std::collections::BTreeMap;

use gemlock_core::Game;

use crate::competitors::{Careful, Cloned, Floor, Ggrs, Hashed, Stock};
use crate::{Competitor, Script, Tick, Workload, median};

/// The competitors take turns of this many frames. So each runs with warm caches, and other load on the
/// machine affects all alike.
const TURN_FRAMES: usize = 20;

/// Competitors, each with its name in JSON.
pub(crate) type Field<G> = Vec<(&'static str, Box<dyn Competitor<G>>)>;

/// Gemlock, the floor, and the three ways to use ggrs.
pub(crate) fn field<G: Cloned>(workload: &Workload<G>, script: &Script) -> Field<G> {
    let careful = |hashed| Careful::new(workload.world(), hashed);
    vec![
        ("gemlock", Box::new(workload.timeline(script))),
        ("floor", Box::new(Floor(careful(Hashed::EverySave)))),
        ("lean", Box::new(Ggrs::new(careful(Hashed::Confirmed), script))),
        ("careful", Box::new(Ggrs::new(careful(Hashed::EverySave), script))),
        ("stock", Box::new(Ggrs::new(Stock::new(workload.world()), script))),
    ]
}

/// The median time of a frame in µs, by the competitor's name.
pub(crate) type Times = BTreeMap<&'static str, f64>;

/// Plays the script once in each pass, with a new field each time.
pub(crate) fn time<G: Game>(
    workload: &Workload<G>,
    script: &Script,
    passes: usize,
    make: impl Fn() -> Field<G>,
) -> Times {
    let (mut straight, frames) = (workload.world(), script.timed().len());
    script.timed().iter().for_each(|inputs| straight.step(inputs));
    let certain = straight.image();
    let mut tick = Tick::IDLE;
    script.write_tick(frames - 1, &mut tick);
    tick.inputs[1..].iter().for_each(|inputs| straight.step(inputs));

    let mut samples = BTreeMap::<_, Vec<_>>::new();
    for pass in 0..passes {
        let mut field = make();
        let first = pass % field.len();
        field.rotate_left(first);

        for turn in (0..frames).step_by(TURN_FRAMES) {
            // Whoever plays these frames first trains the branch predictor for the rest.
            field.rotate_left(1);
            for (name, competitor) in &mut field {
                let samples = samples.entry(*name).or_default();
                for frame in turn..frames.min(turn + TURN_FRAMES) {
                    script.write_tick(frame, &mut tick);
                    samples.push(competitor.frame(&tick).as_secs_f64() * 1e6);
                }
            }
        }
        for world in field.iter().map(|(_, competitor)| competitor.world()) {
            let is_ahead = world.frame() == straight.frame();
            let expected = if is_ahead { straight.image() } else { certain.clone() };
            assert!(world.image() == expected, "a peer has another state");
        }
    }
    samples.into_iter().map(|(name, samples)| (name, median(samples))).collect()
}
